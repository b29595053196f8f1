/* The model API for free-standing devices and transformers. */
#include "switching/devices.h"
#include "base/text.h"
#include <math.h>

/* Two ideal devices in a loop would leave its current open. */
static const double LEAST_RESISTANCE = 1e-6;

enum { NAMES_SHOWN = 16 };

ortis_devices *ortis_model_devices(ortis_model *model)
{
    if (ortis_model_usable(model) && !model->devices)
        model->devices = ortis_try_alloc(model->scope, 1, sizeof(ortis_devices));
    return ortis_model_usable(model) ? model->devices : NULL;
}

ortis_signal ortis_model_device(ortis_model *model, ortis_node anode, ortis_node cathode, double resistance,
                                double forward_voltage, ortis_signal closed, ortis_signal armed)
{
    ortis_devices *all = ortis_model_devices(model);
    bool sound = isfinite(resistance) && resistance >= 0 && isfinite(forward_voltage) && forward_voltage >= 0;
    if (!all || !ortis_model_are_nodes(model, anode, cathode) ||
        !ortis_model_require(model, sound, "a device's resistance and forward voltage must not be negative"))
        return (ortis_signal){ORTIS_ZERO};
    ortis_device device = {.anode = anode.id,
                           .cathode = cathode.id,
                           .resistance = fmax(resistance, LEAST_RESISTANCE),
                           .drop = forward_voltage,
                           .closed = ortis_model_typed(model, closed, ORTIS_BIT),
                           .armed = ortis_model_typed(model, armed, ORTIS_BIT),
                           .component = model->signals->component};
    ortis_leaf current = {ORTIS_LEAF_DEVICE, (uint32_t)all->devices.count, 0};
    (void)ORTIS_TRY_PUSH(model->scope, all->devices, device);
    return (ortis_signal){ortis_model_leaf(model, current, ORTIS_REAL)};
}

void ortis_model_transformer(ortis_model *model, ortis_node p1, ortis_node n1, ortis_node p2, ortis_node n2,
                             double ratio)
{
    ortis_devices *all = ortis_model_devices(model);
    if (all && ortis_model_are_nodes(model, p1, n1) && ortis_model_are_nodes(model, p2, n2) &&
        ortis_model_require(model, isfinite(ratio) && ratio != 0, "a turns ratio must be finite and not 0"))
        (void)ORTIS_TRY_PUSH(
            model->scope, all->transformers,
            (ortis_transformer){p1.id, n1.id, p2.id, n2.id, ratio, model->signals->component});
}

uint32_t ortis_model_add_element(ortis_model *model, ortis_element element)
{
    ortis_leaf value = {ORTIS_LEAF_SOLVED, (uint32_t)model->devices->elements.count, 0};
    element.component = model->signals->component;
    (void)ORTIS_TRY_PUSH(model->scope, model->devices->elements, element);
    return ortis_model_leaf(model, value, ORTIS_REAL);
}

size_t ortis_element_modes(const ortis_model *model, const ortis_element *element)
{
    return 3U - ortis_is_false(model->signals, element->low.present) -
           ortis_is_false(model->signals, element->high.present);
}

void ortis_refuse_modes(const ortis_model *model, const ortis_indices *devices)
{
    ortis_scope *scope = model->scope;
    const ortis_device *all = model->devices->devices.at;
    uint32_t *meetings = ORTIS_NEW(scope, uint32_t, model->nodes.count), hub = ORTIS_GROUND;
    const char *names = "";
    for (size_t k = 0; k < devices->count; k++) {
        const ortis_device *device = &all[devices->at[k]];
        const uint32_t ends[] = {device->anode, device->cathode};
        for (int side = 0; side < 2; side++)
            if (ends[side] != ORTIS_GROUND && ++meetings[ends[side]] > meetings[hub])
                hub = ends[side];
        if (k < NAMES_SHOWN)
            names = ortis_format(scope, "%s%s%.30s", names, k ? ", " : "",
                                 ortis_model_label(model, device->component));
    }
    ortis_fail(scope, ORTIS_ERROR_LIMIT, ortis_model_label(model, all[devices->at[0]].component),
               "the %zu devices %s%s must be decided together, in too many modes; the limit is %d. A "
               "capacitor at node %s, where most of them meet, or an inductor between it and some of them "
               "would split them. Where capacitors lie between them, so would a shorter step",
               devices->count, names, devices->count > NAMES_SHOWN ? " and more" : "", ORTIS_MAX_MODES,
               model->nodes.at[hub].name);
}
