/* The model API for the linear network and the cells. */
#include "base/text.h"
#include "model/model.h"
#include <math.h>

bool ortis_model_are_nodes(ortis_model *model, ortis_node p, ortis_node n)
{
    return model && ortis_model_require(model, p.id < model->nodes.count && n.id < model->nodes.count,
                                        "uses a node that the model did not give it");
}

static ortis_model_branch *find_branch(ortis_model *model, ortis_branch branch)
{
    bool valid = model && branch.id < model->branches.count;
    return ortis_model_require(model, valid, "uses a branch that the model did not give it") && valid
               ? &model->branches.at[branch.id]
               : NULL;
}

static bool is_inductor(ortis_model *model, ortis_branch branch, const char *complaint)
{
    const ortis_model_branch *found = find_branch(model, branch);
    return found && ortis_model_require(model, found->kind == ORTIS_INDUCTIVE, complaint);
}

ortis_node ortis_model_ground(const ortis_model *model)
{
    (void)model;
    return (ortis_node){ORTIS_GROUND};
}

ortis_node ortis_model_node(ortis_model *model, const char *name)
{
    if (!ortis_model_require(model, ortis_is_name(name), "an inner node's name is not letters and digits"))
        return (ortis_node){ORTIS_GROUND};
    ortis_model_junction node = {.name = ortis_try_format(model->scope, "%s.%s", model->prefix, name),
                                 .component = model->signals->component};
    /* States are named after nodes, so a name that comes again gets a number. */
    uint32_t first =
        node.name ? ortis_map_try_add_name(model->scope, &model->node_names, node.name, model->nodes.count)
                  : ORTIS_NONE;
    if (first < model->nodes.count)
        node.name = ortis_try_format(model->scope, "%s[%u]", node.name, ++model->nodes.at[first].repeats);
    return (ortis_node){ORTIS_TRY_PUSH(model->scope, model->nodes, node) ? (uint32_t)model->nodes.count - 1
                                                                         : ORTIS_GROUND};
}

/* Beyond this range, the network's currents would be lost beside its voltages. */
static void check_size(ortis_model *model, const char *what, double value, const char *unit)
{
    const double largest = 1e24, smallest = 1e-24;
    if (!(value >= smallest && value <= largest))
        ortis_model_refuse(model, "%s is %g %s, must be positive and from %g to %g", what, value, unit,
                           smallest, largest);
}

static ortis_branch add_branch(ortis_model *model, ortis_node p, ortis_node n, ortis_model_branch branch)
{
    if (!ortis_model_are_nodes(model, p, n))
        return (ortis_branch){ORTIS_NONE};
    if (branch.resistance != 0)
        check_size(model, "a resistance", branch.resistance, "ohm");
    if (branch.kind != ORTIS_RESISTIVE) {
        bool inductive = branch.kind == ORTIS_INDUCTIVE;
        check_size(model, inductive ? "an inductance" : "a capacitance", branch.storage,
                   inductive ? "H" : "F");
        ortis_model_time_step(model);
    }
    branch.p = p.id;
    branch.n = n.id;
    branch.component = model->signals->component;
    bool added = ORTIS_TRY_PUSH(model->scope, model->branches, branch);
    return (ortis_branch){added ? (uint32_t)model->branches.count - 1 : ORTIS_NONE};
}

ortis_branch ortis_model_resistor(ortis_model *model, ortis_node p, ortis_node n, double resistance)
{
    return add_branch(model, p, n, (ortis_model_branch){.resistance = resistance});
}

ortis_branch ortis_model_capacitor(ortis_model *model, ortis_node p, ortis_node n, double capacitance)
{
    return add_branch(model, p, n, (ortis_model_branch){.kind = ORTIS_CAPACITIVE, .storage = capacitance});
}

ortis_branch ortis_model_inductor(ortis_model *model, ortis_node p, ortis_node n, double inductance,
                                  double resistance)
{
    return add_branch(
        model, p, n,
        (ortis_model_branch){.kind = ORTIS_INDUCTIVE, .resistance = resistance, .storage = inductance});
}

ortis_branch ortis_model_voltage_source(ortis_model *model, ortis_node p, ortis_node n, ortis_signal voltage,
                                        double resistance)
{
    uint32_t emf = ortis_model_scale(model, -1, voltage).id;
    return add_branch(model, p, n, (ortis_model_branch){.resistance = resistance, .emf = emf});
}

void ortis_model_current_source(ortis_model *model, ortis_node p, ortis_node n, ortis_signal current)
{
    if (!ortis_model_are_nodes(model, p, n))
        return;
    ortis_model_flow flow = {p.id, n.id, ortis_model_real(model, current), model->signals->component};
    (void)ORTIS_TRY_PUSH(model->scope, model->flows, flow);
}

void ortis_model_couple(ortis_model *model, ortis_branch first, ortis_branch second, double inductance)
{
    const char *complaint = "a mutual inductance must be finite, and between two different inductors";
    if (is_inductor(model, first, complaint) && is_inductor(model, second, complaint) &&
        ortis_model_require(model, first.id != second.id && isfinite(inductance), complaint))
        (void)ORTIS_TRY_PUSH(model->scope, model->couplings,
                             (ortis_model_coupling){first.id, second.id, inductance});
}

void ortis_model_initial(ortis_model *model, ortis_branch branch, double value)
{
    ortis_model_branch *found = find_branch(model, branch);
    if (found &&
        ortis_model_require(model, found->kind != ORTIS_RESISTIVE && isfinite(value),
                            "an initial value must be finite, and belong to an inductor or a capacitor"))
        found->initial = value;
}

void ortis_model_cell(ortis_model *model, ortis_branch inductor, ortis_signal low, ortis_signal high)
{
    if (!is_inductor(model, inductor, "a cell must be in series with an inductor"))
        return;
    ortis_model_clamp cell = {inductor.id, ortis_model_real(model, low), ortis_model_real(model, high)};
    (void)ORTIS_TRY_PUSH(model->scope, model->cells, cell);
}

ortis_signal ortis_model_voltage(ortis_model *model, ortis_node p, ortis_node n)
{
    if (!ortis_model_are_nodes(model, p, n) || p.id == n.id)
        return (ortis_signal){ORTIS_ZERO};
    return (ortis_signal){ortis_model_leaf(model, (ortis_leaf){ORTIS_LEAF_VOLTAGE, p.id, n.id}, ORTIS_REAL)};
}

ortis_signal ortis_model_current(ortis_model *model, ortis_branch branch)
{
    if (!find_branch(model, branch))
        return (ortis_signal){ORTIS_ZERO};
    return (ortis_signal){
        ortis_model_leaf(model, (ortis_leaf){ORTIS_LEAF_CURRENT, branch.id, 0}, ORTIS_REAL)};
}
