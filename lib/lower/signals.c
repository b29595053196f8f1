/* Lowers signals: operations, inputs and memories. */
#include "base/text.h"
#include "lower/lowering.h"
#include <string.h>

enum { IN_PROGRESS = ORTIS_NONE - 1 };

uint32_t ortis_lower_state(ortis_lowering *l, const char *name, const char *unit, double initial,
                           ortis_pending source)
{
    ortis_type type = l->model->signals->values.at[source.signal].type;
    /* A component may have several devices or sources between the same two nodes. */
    const char *given = name;
    for (size_t repeat = 1, fresh = l->ir->states.count;
         ortis_map_add(l->scope, &l->state_names, name, strlen(name), fresh) != fresh; repeat++)
        name = ortis_format(l->scope, "%s[%zu]", given, repeat);
    source.state = ortis_ir_add_state(l->ir, name, unit, type, initial);
    ORTIS_PUSH(l->scope, l->pending, source);
    return source.state;
}

static uint32_t lower_input(ortis_lowering *l, uint32_t signal, const ortis_leaf *leaf, ortis_instant instant)
{
    const ortis_port *port = &l->model->inputs.at[leaf->a];
    bool is_gate = l->model->signals->values.at[signal].type == ORTIS_BIT;
    if (instant == ORTIS_AT_END) {
        uint32_t given =
            leaf->b == ORTIS_NONE ? l->inputs[leaf->a] : ortis_lower_signal(l, leaf->b, ORTIS_AT_START);
        bool timed = is_gate && l->ir->values.at[given].type == ORTIS_REAL;
        return timed ? ortis_lower_timed_gate(l, port->name, given) : given;
    }
    uint32_t now = ortis_lower_signal(l, signal, ORTIS_AT_END);
    if (instant == ORTIS_AT_START || is_gate)
        return now;
    uint32_t before = ortis_lower_state(l, ortis_format(l->scope, "%s.previous", port->name), port->unit, 0,
                                        (ortis_pending){.signal = signal, .instant = ORTIS_AT_END});
    return ortis_ir_sum2(l->ir, 0.5, before, 0.5, now);
}

static uint32_t lower_device_current(ortis_lowering *l, uint32_t signal, uint32_t index,
                                     ortis_instant instant)
{
    const ortis_device *device = &l->model->devices->devices.at[index];
    if (instant == ORTIS_AT_END)
        return ortis_lower_signal(l, device->current, instant);
    if (instant == ORTIS_AT_MIDDLE)
        return ortis_lower_signal(l, signal, ORTIS_AT_START);
    const char *name =
        ortis_format(l->scope, "%s.device(%s,%s).previous", ortis_model_label(l->model, device->component),
                     l->model->nodes.at[device->anode].name, l->model->nodes.at[device->cathode].name);
    return ortis_lower_state(l, name, "A", 0, (ortis_pending){.signal = signal, .instant = ORTIS_AT_END});
}

static uint32_t lower_leaf(ortis_lowering *l, uint32_t signal, const ortis_leaf *leaf, ortis_instant instant)
{
    switch (leaf->kind) {
    case ORTIS_LEAF_INPUT:
        return lower_input(l, signal, leaf, instant);
    case ORTIS_LEAF_MEMORY:
        if (l->memories[leaf->a] == ORTIS_NONE) {
            const ortis_model_store *store = &l->model->memories.at[leaf->a];
            l->memories[leaf->a] =
                ortis_lower_state(l, store->name, "", store->initial,
                                  (ortis_pending){.signal = store->next, .instant = ORTIS_AT_END});
        }
        return l->memories[leaf->a];
    case ORTIS_LEAF_BLOCKING:
        return ortis_lower_blocking(l, leaf->a);
    case ORTIS_LEAF_SOLVED:
        return ortis_lower_solved(l, leaf);
    case ORTIS_LEAF_DEVICE:
        return lower_device_current(l, signal, leaf->a, instant);
    default:
        return ortis_lower_quantity(l, signal, instant);
    }
}

static void refuse_loop(const ortis_lowering *l, uint32_t signal)
{
    const char *names = "", *first = NULL;
    bool inside = false;
    for (size_t k = 0; k < l->trail.count; k++) {
        const ortis_leaf *leaf = ortis_model_leaf_of(l->model, l->trail.at[k]);
        inside = inside || l->trail.at[k] == signal;
        if (!inside || !leaf || leaf->kind != ORTIS_LEAF_INPUT || (k && l->trail.at[k - 1] == l->trail.at[k]))
            continue;
        const char *label = ortis_model_label(l->model, l->model->inputs.at[leaf->a].component);
        names = ortis_format(l->scope, "%s%s%s", label, first ? ", " : "", names);
        first = label;
    }
    ortis_fail(l->scope, ORTIS_ERROR_CIRCUIT, first, "the signals of %s form a loop with no state in it",
               names);
}

uint32_t ortis_lower_signal(ortis_lowering *l, uint32_t signal, ortis_instant instant)
{
    uint32_t *lowered = l->signals[instant], outer = l->ir->component;
    const ortis_value *value = &l->model->signals->values.at[signal];
    const ortis_leaf *leaf = ortis_model_leaf_of(l->model, signal);
    if (lowered[signal] == IN_PROGRESS)
        refuse_loop(l, signal);
    if (lowered[signal] != ORTIS_NONE)
        return lowered[signal];
    if (l->trail.count > (size_t)2 * ORTIS_MAX_NESTING)
        ortis_fail(l->scope, ORTIS_ERROR_LIMIT, ortis_model_label(l->model, value->component),
                   "a chain of signals with no state in it is more than %d long", ORTIS_MAX_NESTING);

    lowered[signal] = IN_PROGRESS;
    ORTIS_PUSH(l->scope, l->trail, signal);
    l->ir->component = value->component;
    for (uint32_t k = 0; k < value->arity; k++)
        ortis_lower_signal(l, value->operands[k], instant);
    lowered[signal] = leaf ? lower_leaf(l, signal, leaf, instant)
                           : ortis_ir_remake(l->ir, l->model->signals, signal, lowered);
    ortis_check(l->scope);
    l->trail.count--;
    l->ir->component = outer;
    return lowered[signal];
}

ortis_ir *ortis_lower(const ortis_network *network, const ortis_step_map *map)
{
    const ortis_model *model = network->model;
    ortis_scope *scope = model->scope;
    ortis_ir *ir = ortis_ir_create(scope, model->signals->name, model->signals->time_step);
    ortis_lowering l = {.network = network, .model = model, .map = map, .scope = scope, .ir = ir};
    for (size_t k = 0; k < model->signals->components.count; k++)
        ORTIS_PUSH(scope, ir->components, model->signals->components.at[k]);
    for (int instant = 0; instant < ORTIS_INSTANTS; instant++)
        l.signals[instant] = ortis_alloc_indices(scope, model->signals->values.count);
    l.memories = ortis_alloc_indices(scope, model->memories.count);
    l.inputs = ortis_alloc_indices(scope, model->inputs.count);
    for (size_t k = 0; k < model->inputs.count; k++)
        if (ortis_model_leaf_of(model, model->inputs.at[k].value)->b == ORTIS_NONE)
            l.inputs[k] = ortis_ir_add_input(ir, &model->inputs.at[k]);

    ortis_lower_prepare_elements(&l);
    ortis_lower_network(&l);
    for (size_t k = 0; k < model->outputs.count; k++)
        ortis_ir_add_output(ir, &model->outputs.at[k],
                            ortis_lower_signal(&l, model->outputs.at[k].value, ORTIS_AT_END));
    for (size_t k = 0; k < l.pending.count; k++) {
        ortis_pending source = l.pending.at[k];
        ir->component = ir->values.at[source.state].component;
        uint32_t next = source.extrapolated ? ortis_lower_extrapolation(&l, source.signal)
                                            : ortis_lower_signal(&l, source.signal, source.instant);
        ortis_ir_set_next(ir, source.state, next);
    }
    ortis_ir_verify(scope, ir);
    return ir;
}
