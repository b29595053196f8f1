/* Gates that are on for a fraction of the step.
 *
 * A gate has at most one edge in a step, so the step before tells whether the fraction is at the start or at
 * the end. A source is worked out for each interval between the edges of its gates, and averaged. */
#include "base/text.h"
#include "lower/lowering.h"

/* The work grows with the gates. Beyond this many, the parts of a source are averaged each by itself. */
enum { MAX_GATES = 16 };
/* A fraction this near to 0 or 1 has no edge, even after rounding to fixed point. */
static const double SLIVER = 1.0 / 4096;

static uint32_t constant(ortis_ir *ir, double value)
{
    return ortis_ir_constant(ir, ORTIS_REAL, value);
}

uint32_t ortis_lower_timed_gate(ortis_lowering *l, const char *name, uint32_t fraction)
{
    ortis_ir *ir = l->ir;
    ortis_timed_gate gate = {.bit = ortis_ir_binary(ir, ORTIS_OP_LESS, constant(ir, 0.5), fraction)};
    if (ir->values.at[gate.bit].op == ORTIS_OP_CONSTANT ||
        ortis_map_add(l->scope, &l->gate_of_bit, &gate.bit, sizeof gate.bit, l->timed_gates.count) <
            l->timed_gates.count)
        return gate.bit;
    uint32_t was_on = ortis_ir_add_state(ir, ortis_format(l->scope, "%s.was_on", name), "", ORTIS_BIT, 0);
    uint32_t ever = ortis_ir_binary(ir, ORTIS_OP_LESS, constant(ir, SLIVER), fraction);
    uint32_t always = ortis_ir_binary(ir, ORTIS_OP_LESS, constant(ir, 1 - SLIVER), fraction);
    uint32_t partly = ortis_ir_binary(ir, ORTIS_OP_AND, ever, ortis_ir_unary(ir, ORTIS_OP_NOT, always));
    gate.start = ortis_ir_select(ir, was_on, ever, always);
    gate.end = ortis_ir_select(ir, was_on, always, ever);
    uint32_t edge =
        ortis_ir_select(ir, was_on, fraction, ortis_ir_sum(ir, 1, &(ortis_term){fraction, -1}, 1));
    gate.edge = ortis_ir_select(ir, partly, edge, constant(ir, 1));
    ortis_ir_set_next(ir, was_on, gate.end);
    ORTIS_PUSH(l->scope, l->timed_gates, gate);
    return gate.bit;
}

typedef struct averaging {
    ortis_lowering *l;
    uint32_t *map; /* for each value that was there at the start: what stands for it, once visited */
    bool *timed;   /* it depends on a timed gate */
    ortis_indices visited;
    ortis_indices cone; /* the timed values that are no gates, operands first */
    ORTIS_LIST(ortis_timed_gate) gates;
} averaging;

static void visit(averaging *a, uint32_t v)
{
    if (a->map[v] != ORTIS_NONE)
        return;
    a->map[v] = v;
    ORTIS_PUSH(a->l->scope, a->visited, v);
    uint32_t gate = ortis_map_find(&a->l->gate_of_bit, &v, sizeof v);
    if (gate != ORTIS_NONE) {
        a->timed[v] = true;
        ORTIS_PUSH(a->l->scope, a->gates, a->l->timed_gates.at[gate]);
        return;
    }
    const ortis_value *value = &a->l->ir->values.at[v];
    for (uint32_t k = 0; k < value->arity; k++) {
        visit(a, value->operands[k]);
        a->timed[v] = a->timed[v] || a->timed[value->operands[k]];
    }
    if (a->timed[v])
        ORTIS_PUSH(a->l->scope, a->cone, v);
}

/* The value with the gates as the map has them. */
static uint32_t remake(averaging *a, uint32_t value)
{
    for (size_t k = 0; k < a->cone.count; k++)
        a->map[a->cone.at[k]] = ortis_ir_remake(a->l->ir, a->l->ir, a->cone.at[k], a->map);
    return a->map[value];
}

/* Sets the gates as they are just after the edge of gate k, and returns how long that lasts. */
static uint32_t enter_interval(averaging *a, size_t k)
{
    ortis_ir *ir = a->l->ir;
    uint32_t from = a->gates.at[k].edge, until = constant(ir, 1);
    for (size_t j = 0; j < a->gates.count; j++) {
        const ortis_timed_gate *gate = &a->gates.at[j];
        uint32_t past =
            j == k  ? ortis_ir_constant(ir, ORTIS_BIT, 1)
            : j < k ? ortis_ir_unary(ir, ORTIS_OP_NOT, ortis_ir_binary(ir, ORTIS_OP_LESS, from, gate->edge))
                    : ortis_ir_binary(ir, ORTIS_OP_LESS, gate->edge, from);
        a->map[gate->bit] = ortis_ir_select(ir, past, gate->end, gate->start);
        until = ortis_ir_select(ir, past, until, ortis_ir_binary(ir, ORTIS_OP_MIN, until, gate->edge));
    }
    return ortis_ir_sum2(ir, 1, until, -1, from);
}

static uint32_t average_intervals(averaging *a, uint32_t value)
{
    ortis_ir *ir = a->l->ir;
    ortis_term terms[MAX_GATES + 1];
    for (size_t k = 0; k < a->gates.count; k++)
        a->map[a->gates.at[k].bit] = a->gates.at[k].start;
    uint32_t at_start = remake(a, value);
    for (size_t k = 0; k < a->gates.count; k++) {
        uint32_t duration = enter_interval(a, k),
                 change = ortis_ir_sum2(ir, 1, remake(a, value), -1, at_start);
        terms[k] = (ortis_term){ortis_ir_binary(ir, ORTIS_OP_PRODUCT, duration, change), 1};
    }
    terms[a->gates.count] = (ortis_term){at_start, 1};
    return ortis_ir_sum(ir, 0, terms, a->gates.count + 1);
}

/* The room is shared, so that the work follows the size of the cone and not that of the whole step. */
static averaging find_cone(ortis_lowering *l, uint32_t value)
{
    while (l->stand_ins.count <= value) {
        ORTIS_PUSH(l->scope, l->stand_ins, ORTIS_NONE);
        ORTIS_PUSH(l->scope, l->timed, false);
    }
    averaging a = {.l = l, .map = l->stand_ins.at, .timed = l->timed.at};
    visit(&a, value);
    return a;
}

static void release(averaging *a)
{
    for (size_t k = 0; k < a->visited.count; k++) {
        a->map[a->visited.at[k]] = ORTIS_NONE;
        a->timed[a->visited.at[k]] = false;
    }
    ortis_free(a->visited.at);
    ortis_free(a->cone.at);
    ortis_free(a->gates.at);
}

static uint32_t average_parts(ortis_lowering *l, uint32_t v)
{
    const ortis_value value = l->ir->values.at[v];
    uint32_t *parts = ortis_copy(l->scope, value.operands, value.arity, sizeof *parts);
    for (uint32_t k = 0; k < value.arity; k++)
        if (l->ir->values.at[parts[k]].type == ORTIS_REAL)
            parts[k] = ortis_lower_average(l, parts[k]);
    for (uint32_t k = 0; k < value.arity; k++)
        l->stand_ins.at[value.operands[k]] = parts[k];
    uint32_t result = ortis_ir_remake(l->ir, l->ir, v, l->stand_ins.at);
    for (uint32_t k = 0; k < value.arity; k++)
        l->stand_ins.at[value.operands[k]] = ORTIS_NONE;
    ortis_free(parts);
    return result;
}

uint32_t ortis_lower_average(ortis_lowering *l, uint32_t value)
{
    if (!l->timed_gates.count)
        return value;
    uint32_t result = ortis_map_find(&l->averages, &value, sizeof value);
    if (result != ORTIS_NONE)
        return result;
    averaging a = find_cone(l, value);
    bool by_parts =
        a.timed[value] && (a.gates.count > MAX_GATES || l->ir->values.at[value].op == ORTIS_OP_SUM);
    result = a.timed[value] && !by_parts ? average_intervals(&a, value) : value;
    release(&a);
    if (by_parts)
        result = average_parts(l, value);
    ortis_check(l->scope);
    return ortis_map_add(l->scope, &l->averages, &value, sizeof value, result);
}
