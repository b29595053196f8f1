/* A register holds a state of the IR or, after retiming, a sum of them. A state that only such sums read has
 * no register, so it is worked out again from what the latest step read. */
#include "fpga/run/states.h"
#include "fpga/fixed/reals.h"
#include "ir/evaluate.h"
#include <math.h>
#include <string.h>

struct ortis_state_bridge {
    const ortis_ir *ir;
    const ortis_fixed *f;
    ortis_fixed_machine *machine;
    uint32_t *register_of; /* for each value of the IR, or ORTIS_NONE */
    double *values;
    double *restored; /* the states as they were last set */
};

ortis_state_bridge *ortis_state_bridge_create(ortis_scope *scope, const ortis_ir *ir,
                                              const ortis_aheads *aheads, const ortis_fixed *f,
                                              ortis_fixed_machine *machine)
{
    ortis_state_bridge *b = ORTIS_NEW(scope, ortis_state_bridge, 1);
    *b = (ortis_state_bridge){ir, f, machine, .register_of = ortis_alloc_indices(scope, ir->values.count)};
    b->values = ORTIS_NEW(scope, double, ir->values.count);
    b->restored = ORTIS_NEW(scope, double, ir->states.count);
    ortis_map registers = {0};
    for (size_t k = 0; k < f->registers.count; k++)
        ortis_map_try_add_name(scope, &registers, f->registers.at[k].signal.name, k);
    ortis_check(scope);
    for (size_t k = 0; k < ir->states.count; k++)
        b->register_of[ir->states.at[k].value] = ortis_map_find_name(&registers, ir->states.at[k].name);
    for (size_t k = 0; k < aheads->count; k++)
        b->register_of[aheads->at[k].sum] = ortis_map_find_name(&registers, aheads->at[k].name);
    ortis_map_clear(&registers);
    return b;
}

static int64_t integer_for(ortis_scope *scope, const ortis_fixed *f, const ortis_fixed_signal *signal,
                           double real)
{
    int64_t integer = 0;
    ortis_fixed_bounds bounds = ortis_fixed_bounds_of(f, signal->value);
    if (!ortis_fixed_encode(f, signal, real, &integer))
        ortis_fail(scope, ORTIS_ERROR_OVERFLOW, NULL,
                   "overflow: the state %s is to be %g, outside its fixed-point range of %g to %g",
                   signal->name, real, ldexp((double)bounds.low, signal->exponent),
                   ldexp((double)bounds.high, signal->exponent));
    return integer;
}

void ortis_state_bridge_restore(ortis_scope *scope, ortis_state_bridge *b, const double *states)
{
    const ortis_ir *ir = b->ir;
    if (!states) {
        ortis_fixed_machine_reset(b->machine);
        for (size_t k = 0; k < ir->states.count; k++)
            b->restored[k] = ir->states.at[k].initial;
        return;
    }
    int64_t *integers = ORTIS_NEW(scope, int64_t, b->f->registers.count);
    for (size_t v = 0; v < ir->values.count; v++) {
        const ortis_value *value = &ir->values.at[v];
        uint32_t held = b->register_of[v];
        if (value->op == ORTIS_OP_STATE)
            b->values[v] = states[value->index];
        else if (held != ORTIS_NONE)
            b->values[v] = ortis_ir_evaluate(ir, value, b->values);
        if (held != ORTIS_NONE)
            integers[held] = integer_for(scope, b->f, &b->f->registers.at[held].signal, b->values[v]);
    }
    memcpy(ortis_fixed_machine_registers(b->machine), integers, b->f->registers.count * sizeof *integers);
    memcpy(b->restored, states, ir->states.count * sizeof *states);
}

static double as_last_read(const ortis_state_bridge *b, const ortis_fixed_signal *signal)
{
    return ldexp((double)ortis_fixed_machine_value(b->machine, signal->value), signal->exponent);
}

static void repeat_latest_step(ortis_state_bridge *b)
{
    for (size_t v = 0; v < b->ir->values.count; v++) {
        const ortis_value *value = &b->ir->values.at[v];
        if (b->register_of[v] != ORTIS_NONE)
            b->values[v] = as_last_read(b, &b->f->registers.at[b->register_of[v]].signal);
        else if (value->op == ORTIS_OP_INPUT)
            b->values[v] = as_last_read(b, &b->f->inputs.at[value->index]);
        else if (value->op == ORTIS_OP_STATE)
            b->values[v] = b->restored[value->index];
        else
            b->values[v] = ortis_ir_evaluate(b->ir, value, b->values);
    }
}

void ortis_state_bridge_save(ortis_state_bridge *b, bool has_stepped, double *states)
{
    const int64_t *registers = ortis_fixed_machine_registers(b->machine);
    if (has_stepped)
        repeat_latest_step(b);
    for (size_t k = 0; k < b->ir->states.count; k++) {
        const ortis_state *state = &b->ir->states.at[k];
        uint32_t held = b->register_of[state->value];
        if (held != ORTIS_NONE)
            states[k] = ldexp((double)registers[held], b->f->registers.at[held].signal.exponent);
        else
            states[k] = has_stepped ? b->values[state->next] : b->restored[k];
    }
}
