/* Checks the IR's invariants between passes. */
#include "ir/ir.h"
#include <math.h>
#include <string.h>

static ortis_type operand_type(const ortis_value *value, uint32_t position)
{
    if (value->op == ORTIS_OP_SELECT)
        return position == 0 ? ORTIS_BIT : value->type;
    return value->op == ORTIS_OP_LESS ? ORTIS_REAL : value->type;
}

static bool is_well_formed(const ortis_ir *ir, uint32_t v)
{
#define ARITY(op, name, arity) arity,
    static const int arities[] = {ORTIS_OPS(ARITY)};
    const ortis_value *value = &ir->values.at[v];
    if (arities[value->op] >= 0 && value->arity != (uint32_t)arities[value->op])
        return false;
    for (uint32_t k = 0; k < value->arity; k++)
        if (value->operands[k] >= v || ir->values.at[value->operands[k]].type != operand_type(value, k))
            return false;
    return value->op != ORTIS_OP_STATE || ir->values.at[ir->states.at[value->index].next].type == value->type;
}

static bool is_finite(const ortis_ir *ir, const ortis_value *value)
{
    for (uint32_t k = 0; value->weights && k < value->arity; k++)
        if (!isfinite(value->weights[k]))
            return false;
    return isfinite(value->op == ORTIS_OP_STATE ? ir->states.at[value->index].initial : value->constant);
}

/* States are saved and handed over by name. */
static void check_state_names(ortis_scope *scope, const ortis_ir *ir)
{
    ortis_map names = {0};
    for (size_t k = 0; k < ir->states.count; k++) {
        const ortis_state *state = &ir->states.at[k];
        if (ortis_map_add(scope, &names, state->name, strlen(state->name), k) != k)
            ortis_fail(scope, ORTIS_ERROR_CIRCUIT,
                       ortis_ir_component_label(ir, ir->values.at[state->value].component),
                       "two states have the name %s", state->name);
    }
    ortis_map_clear(&names);
}

void ortis_ir_verify(ortis_scope *scope, const ortis_ir *ir)
{
    ortis_check(scope);
    check_state_names(scope, ir);
    for (uint32_t v = 0; v < ir->values.count; v++) {
        const ortis_value *value = &ir->values.at[v];
        const char *label = ortis_ir_component_label(ir, value->component);
        if (!is_well_formed(ir, v))
            ortis_fail(scope, ORTIS_ERROR_INTERNAL, label, "value %u of the step, a %s, is malformed", v,
                       ortis_op_name(value->op));
        if (!is_finite(ir, value))
            ortis_fail(scope, ORTIS_ERROR_CIRCUIT, label,
                       "a coefficient is not finite; look for a division by zero or an extreme value");
    }
}
