/* Lowers comparisons, and the choices that they make. */
#include "fpga/lower/lowering.h"
#include <math.h>

/* Two operands as integers of one exponent, which is `wanted` where one is a constant or far finer. */
static int bring_together(ortis_fixed_lowering *l, const uint32_t *operands, int wanted, ortis_gain gain,
                          uint32_t *integers)
{
    const int worth_rounding = 8; /* bits saved, to pay for the adder's delay */
    ortis_number numbers[2];
    int exponent = ORTIS_NONE;
    double reach = 0;
    for (int k = 0; k < 2; k++) {
        const ortis_value *operand = &l->ir->values.at[operands[k]];
        numbers[k] = operand->op == ORTIS_OP_CONSTANT ? ortis_number_constant(l, operand->constant, wanted)
                                                      : l->numbers[operands[k]];
        if (numbers[k].exponent + worth_rounding < wanted)
            numbers[k] = ortis_number_round(l, numbers[k], wanted, gain);
        if (numbers[k].value != ORTIS_FIXED_ZERO)
            exponent = finer(exponent, numbers[k].exponent);
        reach = fmax(reach, ortis_number_reach(l, numbers[k]));
    }
    exponent = reach > 0 ? coarser(exponent, ilogb(reach) + 4 - ORTIS_MAX_WIDTH) : 0;
    for (int k = 0; k < 2; k++)
        integers[k] = ortis_number_align(l, ortis_number_round(l, numbers[k], exponent, gain), exponent);
    return exponent;
}

/* Against a constant, the comparison is exact for any exponent. */
uint32_t ortis_lower_less(ortis_fixed_lowering *l, const ortis_value *value)
{
    uint32_t integers[2];
    for (int side = 0; side < 2; side++) {
        const ortis_value *operand = &l->ir->values.at[value->operands[side]];
        if (operand->op != ORTIS_OP_CONSTANT)
            continue;
        ortis_number other = l->numbers[value->operands[!side]];
        double units = fmin(fmax(ldexp(operand->constant, -other.exponent), -0x1p62), 0x1p62 - 1024);
        integers[side] = ortis_fixed_constant(l->fixed, (int64_t)(side ? ceil(units) : floor(units)));
        integers[!side] = other.value;
        return ortis_fixed_less(l->fixed, integers[0], integers[1]);
    }
    int finest = finer(l->numbers[value->operands[0]].exponent, l->numbers[value->operands[1]].exponent);
    bring_together(l, value->operands, finest, (ortis_gain){0}, integers);
    return ortis_fixed_less(l->fixed, integers[0], integers[1]);
}

static bool is_extreme(const ortis_ir *ir, uint32_t value)
{
    return ir->values.at[value].op == ORTIS_OP_MIN || ir->values.at[value].op == ORTIS_OP_MAX;
}

/* of[0] < of[1], where of[side] is itself chosen by a comparison. Comparing both of its options at once makes
 * a clamp one comparator deep. */
static uint32_t compare_ahead(ortis_fixed *f, const uint32_t *of, int side)
{
    ortis_fixed_value choice = f->values.at[of[side]];
    int shift = 0;
    if (choice.op == ORTIS_FIXED_SUM && choice.arity == 1 && !choice.constant &&
        !choice.operands[0].negated) {
        shift = choice.operands[0].shift;
        choice = f->values.at[choice.operands[0].value];
    }
    bool possible = choice.op == ORTIS_FIXED_SELECT;
    for (int k = 1; possible && k < 3; k++)
        possible = ortis_fixed_width(f, choice.operands[k].value) + shift < ORTIS_MAX_WIDTH;
    if (!possible)
        return ortis_fixed_less(f, of[0], of[1]);
    uint32_t bits[2], pair[] = {of[0], of[1]};
    for (int k = 0; k < 2; k++) {
        pair[side] = ortis_fixed_shift(f, choice.operands[k + 1].value, shift);
        bits[k] = ortis_fixed_less(f, pair[0], pair[1]);
    }
    return ortis_fixed_select(f, choice.operands[0].value, bits[0], bits[1]);
}

ortis_number ortis_lower_choice(ortis_fixed_lowering *l, uint32_t v)
{
    const ortis_value *value = &l->ir->values.at[v];
    const uint32_t *options = value->operands + (value->op == ORTIS_OP_SELECT);
    double size = l->sizing->peaks[v] > 0
                      ? l->sizing->peaks[v]
                      : fmax(ortis_usual_size(l, options[0]), ortis_usual_size(l, options[1]));
    ortis_gain gain = ortis_gain_of_value(l, v, size);
    ortis_fixed *f = l->fixed;
    uint32_t of[2];
    int exponent = bring_together(l, options, ortis_exponent_of(l, v, gain), gain, of);
    if (value->op == ORTIS_OP_SELECT)
        return (ortis_number){ortis_fixed_select(f, l->numbers[value->operands[0]].value, of[0], of[1]),
                              exponent};

    ortis_fixed_bounds a = ortis_fixed_bounds_of(f, of[0]), b = ortis_fixed_bounds_of(f, of[1]);
    bool is_min = value->op == ORTIS_OP_MIN;
    ortis_fixed_bounds within = {(a.low < b.low) == is_min ? a.low : b.low,
                                 (a.high < b.high) == is_min ? a.high : b.high, false};
    bool nests[] = {is_extreme(l->ir, options[0]), is_extreme(l->ir, options[1])};
    uint32_t less = nests[0] != nests[1] ? compare_ahead(f, of, nests[1]) : ortis_fixed_less(f, of[0], of[1]);
    return (ortis_number){ortis_fixed_select_within(f, less, of[!is_min], of[is_min], within), exponent};
}
