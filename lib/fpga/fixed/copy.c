/* Copies values from one fixed-point IR into another. */
#include "fpga/fixed/fixed.h"

static uint32_t remake_list(ortis_fixed *to, const ortis_fixed_value *v, const uint32_t *map)
{
    ortis_fixed_term *terms = ortis_copy(to->scope, v->operands, v->arity, sizeof(ortis_fixed_term));
    uint32_t *values = ORTIS_NEW(to->scope, uint32_t, v->arity);
    for (uint32_t k = 0; k < v->arity; k++)
        values[k] = terms[k].value = map[terms[k].value];
    uint32_t made = v->op == ORTIS_FIXED_SUM ? ortis_fixed_sum(to, v->constant, terms, v->arity)
                                             : ortis_fixed_pick(to, values[0], values + 1, v->arity - 1);
    ortis_free(terms);
    ortis_free(values);
    return made;
}

static uint32_t remake(ortis_fixed *to, const ortis_fixed_value *v, const uint32_t *map)
{
    const ortis_fixed_term *of = v->operands;
    switch (v->op) {
    case ORTIS_FIXED_CONSTANT:
        if (v->bounds.is_bit)
            return v->constant ? ORTIS_FIXED_TRUE : ORTIS_FIXED_FALSE;
        return ortis_fixed_constant(to, v->constant);
    case ORTIS_FIXED_SUM:
    case ORTIS_FIXED_PICK:
        return remake_list(to, v, map);
    case ORTIS_FIXED_LOW_BITS:
        return ortis_fixed_low_bits(to, map[of[0].value], (int)v->index);
    case ORTIS_FIXED_NARROW:
        return ortis_fixed_narrow(to, map[of[0].value], v->bounds);
    case ORTIS_FIXED_NOT:
        return ortis_fixed_not(to, map[of[0].value]);
    case ORTIS_FIXED_SELECT:
        return ortis_fixed_select_within(to, map[of[0].value], map[of[1].value], map[of[2].value], v->bounds);
    default:
        return ortis_fixed_binary(to, v->op, map[of[0].value], map[of[1].value]);
    }
}

uint32_t ortis_fixed_remake(ortis_fixed *to, const ortis_fixed *from, uint32_t value, const uint32_t *map)
{
    const ortis_fixed_value *original = &from->values.at[value];
    to->component = original->component;
    uint32_t made = remake(to, original, map);
    if (!to->values.at[made].note)
        to->values.at[made].note = original->note;
    return made;
}

uint32_t *ortis_fixed_copy_registers(ortis_fixed *to, const ortis_fixed *from)
{
    uint32_t *map = ortis_alloc_indices(to->scope, from->values.count);
    for (size_t k = 0; k < from->registers.count; k++) {
        const ortis_fixed_register *held = &from->registers.at[k];
        to->component = from->values.at[held->signal.value].component;
        map[held->signal.value] = ortis_fixed_add_register(
            to, held->signal, ortis_fixed_bounds_of(from, held->signal.value), held->initial);
    }
    return map;
}

void ortis_fixed_copy_logic(ortis_fixed *to, const ortis_fixed *from, uint32_t *map)
{
    for (uint32_t v = 0; v < from->values.count; v++)
        if (map[v] == ORTIS_NONE)
            map[v] = ortis_fixed_remake(to, from, v, map);
    for (size_t k = 0; k < from->registers.count; k++) {
        const ortis_fixed_register *held = &from->registers.at[k];
        ortis_fixed_set_next(to, map[held->signal.value], map[held->next], map[held->enable]);
    }
    to->component = ORTIS_NONE;
}

void ortis_fixed_copy_output(ortis_fixed *to, ortis_fixed_signal output, const uint32_t *map)
{
    output.value = map[output.value];
    ORTIS_PUSH(to->scope, to->outputs, output);
}

ortis_fixed_check ortis_fixed_copy_check(ortis_fixed_check check, const uint32_t *map)
{
    check.bit = map[check.bit];
    check.enable = map[check.enable];
    return check;
}

static bool *find_live(ortis_scope *scope, const ortis_fixed *f)
{
    bool *live = ORTIS_NEW(scope, bool, f->values.count);
    ortis_indices pending = {0};
    for (size_t k = 0; k < f->outputs.count; k++)
        ORTIS_PUSH(scope, pending, f->outputs.at[k].value);
    for (size_t k = 0; k < f->checks.count; k++) {
        ORTIS_PUSH(scope, pending, f->checks.at[k].bit);
        ORTIS_PUSH(scope, pending, f->checks.at[k].enable);
    }
    while (pending.count) {
        uint32_t v = pending.at[--pending.count];
        const ortis_fixed_value *value = &f->values.at[v];
        if (live[v])
            continue;
        live[v] = true;
        for (uint32_t k = 0; k < value->arity; k++)
            ORTIS_PUSH(scope, pending, value->operands[k].value);
        if (value->op == ORTIS_FIXED_REGISTER) {
            ORTIS_PUSH(scope, pending, f->registers.at[value->index].next);
            ORTIS_PUSH(scope, pending, f->registers.at[value->index].enable);
        }
    }
    ortis_free(pending.at);
    return live;
}

ortis_fixed *ortis_fixed_prune(ortis_scope *scope, const ortis_fixed *from)
{
    ortis_fixed *to = ortis_fixed_create(scope, from->name, from->time_step, from->components);
    bool *live = find_live(scope, from);
    uint32_t *map = ortis_alloc_indices(scope, from->values.count);
    for (uint32_t v = 0; v < from->values.count; v++) {
        const ortis_fixed_value *value = &from->values.at[v];
        to->component = value->component;
        if (value->op == ORTIS_FIXED_INPUT) {
            map[v] = ortis_fixed_add_input(to, from->inputs.at[value->index], value->bounds);
        } else if (live[v] && value->op == ORTIS_FIXED_REGISTER) {
            const ortis_fixed_register *held = &from->registers.at[value->index];
            map[v] = ortis_fixed_add_register(to, held->signal, value->bounds, held->initial);
        } else if (live[v]) {
            map[v] = ortis_fixed_remake(to, from, v, map);
        }
    }
    for (size_t k = 0; k < from->registers.count; k++) {
        const ortis_fixed_register *held = &from->registers.at[k];
        if (live[held->signal.value])
            ortis_fixed_set_next(to, map[held->signal.value], map[held->next], map[held->enable]);
    }
    for (size_t k = 0; k < from->outputs.count; k++)
        ortis_fixed_copy_output(to, from->outputs.at[k], map);
    for (size_t k = 0; k < from->checks.count; k++)
        ORTIS_PUSH(scope, to->checks, ortis_fixed_copy_check(from->checks.at[k], map));
    ortis_free(map);
    ortis_free(live);
    return to;
}

size_t ortis_fixed_count(const ortis_fixed *f, ortis_fixed_op op)
{
    size_t count = 0;
    for (size_t v = 0; v < f->values.count; v++)
        count += f->values.at[v].op == op;
    return count;
}
