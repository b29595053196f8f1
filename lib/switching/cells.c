/* Turns each set of cells in series into one element. */
#include "switching/cells.h"
#include "switching/sums.h"
#include <math.h>

typedef struct built_cell {
    uint32_t branch;
    ortis_bounds emf;
} built_cell;

/* `leader` is the branch of the first cell in series with it, or ORTIS_NONE for that cell itself. */
static built_cell build_cell(ortis_expansion *x, const ortis_cell *cell, uint32_t leader)
{
    x->cell = cell;
    x->resistance = INFINITY;
    for (size_t k = 0; k < cell->paths.count; k++) {
        const ortis_path *path = &cell->paths.at[k];
        if (ortis_path_direction(x->plan, cell, path))
            x->resistance =
                fmin(x->resistance, path->twin == ORTIS_NONE ? path->resistance : path->joint_resistance);
    }
    ortis_branch branch =
        ortis_model_resistor(x->model, (ortis_node){cell->p}, (ortis_node){cell->n}, x->resistance);
    ortis_signal current =
        ortis_model_current(x->model, leader == ORTIS_NONE ? branch : (ortis_branch){leader});
    x->current = ortis_model_scale(x->model, cell->ratio, current).id;
    ortis_check(x->ir->scope);
    return (built_cell){branch.id, cell->upper == ORTIS_NONE ? ortis_expand_routes(x) : ortis_expand_leg(x)};
}

/* Nested sums would be a chain of adders before the clamp, so they are merged. */
static ortis_bound add_bounds(const ortis_expansion *x, ortis_bound a, double weight, ortis_bound b)
{
    ortis_terms terms = {0};
    ORTIS_PUSH(x->ir->scope, terms, (ortis_term){a.value, 1});
    ORTIS_PUSH(x->ir->scope, terms, (ortis_term){b.value, weight});
    ortis_bound sum = {ortis_flat_sum(x->ir, &terms), ortis_both(x, a.present, b.present)};
    ortis_free(terms.at);
    return sum;
}

/* Cells in series are one element, whose bounds are the sums of theirs. Each but the first then takes the emf
 * nearest to 0 that its own bounds and those of the cells before it allow. */
static void build_series(ortis_expansion *x, const ortis_indices *members)
{
    ortis_scope *scope = x->ir->scope;
    built_cell *built = ORTIS_NEW(scope, built_cell, members->count);
    ortis_element *before = ORTIS_NEW(scope, ortis_element, members->count);
    ortis_bound zero = {ORTIS_ZERO, x->yes};
    ortis_element element = {
        .low = zero, .high = zero, .pinned = x->no, .block = ORTIS_NONE, .cells = members->count};
    for (size_t k = 0; k < members->count; k++) {
        const ortis_cell *cell = &x->plan->cells.at[members->at[k]];
        built[k] = build_cell(x, cell, k ? built[0].branch : ORTIS_NONE);
        before[k] = element;
        element.low =
            add_bounds(x, element.low, cell->ratio, cell->ratio > 0 ? built[k].emf.low : built[k].emf.high);
        element.high =
            add_bounds(x, element.high, cell->ratio, cell->ratio > 0 ? built[k].emf.high : built[k].emf.low);
        for (size_t d = 0; d < cell->devices.count; d++)
            ORTIS_PUSH(scope, element.devices, cell->devices.at[d]);
        if (k)
            ORTIS_PUSH(scope, element.followers, (ortis_follower){built[k].branch, cell->ratio});
    }
    element.response = ortis_model_current(x->model, (ortis_branch){built[0].branch}).id;
    uint32_t left = ortis_model_add_element(x->model, element);
    x->model->branches.at[built[0].branch].emf = left;

    for (size_t k = members->count; k-- > 1;) {
        double ratio = x->plan->cells.at[members->at[k]].ratio;
        ortis_bound whole = {left, x->yes};
        uint32_t share =
            ortis_bounded(x->ir, ORTIS_OP_MAX, ORTIS_ZERO, add_bounds(x, whole, -1, before[k].high));
        share = ortis_bounded(x->ir, ORTIS_OP_MIN, share, add_bounds(x, whole, -1, before[k].low));
        uint32_t emf = ortis_ir_sum(x->ir, 0, &(ortis_term){share, 1 / ratio}, 1);
        emf = ortis_bounded(x->ir, ORTIS_OP_MIN, ortis_bounded(x->ir, ORTIS_OP_MAX, emf, built[k].emf.low),
                            built[k].emf.high);
        x->model->branches.at[built[k].branch].emf = emf;
        left = ortis_ir_sum2(x->ir, 1, left, -ratio, emf);
    }
}

/* In halves, so that many cells make no long chain. */
static uint32_t any_of(const ortis_expansion *x, const uint32_t *bits, size_t count)
{
    if (count < 2)
        return count ? bits[0] : x->no;
    uint32_t first = any_of(x, bits, count / 2);
    return ortis_either(x, first, any_of(x, bits + count / 2, count - count / 2));
}

/* The output devices_unsettled stays raised. */
static void raise_flag(ortis_expansion *x)
{
    uint32_t fault = any_of(x, x->faults.at, x->faults.count);
    if (fault == x->no)
        return;
    x->model->prefix = "devices";
    ortis_signal raised = ortis_model_memory(x->model, "unsettled", ORTIS_BIT, false);
    ortis_signal now = {ortis_either(x, raised.id, fault)};
    ortis_model_remember(x->model, raised, now);
    ortis_model_output(x->model, "unsettled", "", now);
}

void ortis_plan_expand_cells(ortis_plan *plan)
{
    ortis_model *model = plan->model;
    ortis_expansion x = {.plan = plan, .model = model, .ir = model->signals};
    x.yes = ortis_ir_constant(x.ir, ORTIS_BIT, 1);
    x.no = ortis_ir_constant(x.ir, ORTIS_BIT, 0);
    x.node_voltages = ortis_alloc_indices(plan->scope, model->nodes.count);
    ortis_indices *series = ORTIS_NEW(plan->scope, ortis_indices, plan->cells.count);
    for (uint32_t c = 0; c < plan->cells.count; c++)
        if (plan->cells.at[c].taken)
            ORTIS_PUSH(plan->scope, series[plan->cells.at[c].leader], c);
    for (size_t c = 0; c < plan->cells.count; c++) {
        if (!series[c].count)
            continue;
        x.ir->component = ortis_device_at(&x, plan->cells.at[c].devices.at[0])->component;
        build_series(&x, &series[c]);
        ortis_check(plan->scope);
    }
    raise_flag(&x);
    for (size_t k = 0; k < model->outputs.count; k++) {
        ortis_port *port = &model->outputs.at[k];
        const ortis_leaf *leaf = ortis_model_leaf_of(model, port->value);
        if (leaf && leaf->kind == ORTIS_LEAF_VOLTAGE && x.node_voltages[leaf->a] != ORTIS_NONE)
            port->value = x.node_voltages[leaf->a];
    }
}
