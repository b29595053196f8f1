/* Lowers products and quotients. */
#include "base/text.h"
#include "fpga/lower/lowering.h"
#include <math.h>

static int tiles_for(int width, int port)
{
    return width <= port ? 1 : 1 + (width - 2) / (port - 1);
}

/* Takes from the number the top piece that fits the port, and leaves the rest, which is not negative. */
static ortis_number take_piece(ortis_fixed *f, ortis_number *number, int port)
{
    int cut = coarser(ortis_fixed_width(f, number->value) - port, 0);
    ortis_number piece = {ortis_fixed_shift(f, number->value, -cut), number->exponent + cut};
    number->value = cut ? ortis_fixed_low_bits(f, number->value, cut) : ORTIS_FIXED_ZERO;
    return piece;
}

void ortis_add_product(ortis_fixed_lowering *l, ortis_number a, ortis_number b)
{
    ortis_fixed *f = l->fixed;
    int a_width = ortis_fixed_width(f, a.value), b_width = ortis_fixed_width(f, b.value);
    bool swap = tiles_for(a_width, ORTIS_WIDE_FACTOR) * tiles_for(b_width, ORTIS_NARROW_FACTOR) >
                tiles_for(b_width, ORTIS_WIDE_FACTOR) * tiles_for(a_width, ORTIS_NARROW_FACTOR);
    for (ortis_number wide = swap ? b : a; wide.value != ORTIS_FIXED_ZERO;) {
        ortis_number x = take_piece(f, &wide, ORTIS_WIDE_FACTOR);
        for (ortis_number narrow = swap ? a : b; narrow.value != ORTIS_FIXED_ZERO;) {
            ortis_number y = take_piece(f, &narrow, ORTIS_NARROW_FACTOR);
            uint32_t product = ortis_fixed_binary(f, ORTIS_FIXED_MULTIPLY, x.value, y.value);
            ortis_add_number(l, (ortis_number){product, x.exponent + y.exponent}, false);
        }
    }
}

/* The number with no more bits than its gain is worth, and than `max_width`. */
static ortis_number trim(ortis_fixed_lowering *l, ortis_number number, ortis_gain gain, int max_width)
{
    int exponent = ortis_exponent_for(l, gain);
    int least = number.exponent + ortis_fixed_width(l->fixed, number.value) + 1 - max_width;
    return ortis_number_round(l, number, coarser(exponent, least), gain);
}

static const char *name_of(ortis_fixed_lowering *l, uint32_t value)
{
    const ortis_value *v = &l->ir->values.at[value];
    const char *owner = ortis_ir_component_label(l->ir, v->component);
    return ortis_format(l->scope, "%s.%s(%u)", owner ? owner : l->ir->name, ortis_op_name(v->op), value);
}

ortis_number ortis_lower_product(ortis_fixed_lowering *l, uint32_t value)
{
    const double wasteful = 256; /* words this much wider than the limit are worth a saturation */
    const uint32_t *of = l->ir->values.at[value].operands;
    double a_size = ortis_usual_size(l, of[0]), b_size = ortis_usual_size(l, of[1]);
    ortis_gain gain = ortis_gain_of_value(l, value, a_size * b_size);
    ortis_number a = trim(l, l->numbers[of[0]], ortis_gain_times(gain, b_size), ORTIS_MAX_WIDTH);
    ortis_number b = trim(l, l->numbers[of[1]], ortis_gain_times(gain, a_size), ORTIS_MAX_WIDTH);
    ortis_add_product(l, a, b);
    ortis_number product = ortis_finish_sum(l, 0, ortis_exponent_for(l, gain), gain);
    const ortis_limit *limit = &l->sizing->limits[value];
    if (l->sizing->peaks[value] == 0 || ortis_number_reach(l, product) < wasteful * ortis_limit_size(limit))
        return product;
    return ortis_number_saturate(l, product, limit, name_of(l, value));
}

static uint32_t negated(ortis_fixed *f, uint32_t a)
{
    return ortis_fixed_sum(f, 0, &(ortis_fixed_term){a, 0, true}, 1);
}

static uint32_t magnitude(ortis_fixed *f, uint32_t a)
{
    ortis_fixed_bounds bounds = ortis_fixed_bounds_of(f, a);
    return ortis_fixed_select_within(
        f, ortis_fixed_less(f, a, ORTIS_FIXED_ZERO), negated(f, a), a,
        (ortis_fixed_bounds){0, bounds.high > -bounds.low ? bounds.high : -bounds.low, false});
}

/* Long division of numbers that are not negative. Every bit is set if the quotient needs more. */
static uint32_t divide(ortis_fixed_lowering *l, uint32_t rest, uint32_t divisor, int bits)
{
    ortis_fixed *f = l->fixed;
    ortis_fixed_term digits[ORTIS_MAX_WIDTH];
    for (int k = bits; k--;) {
        uint32_t smaller =
            ortis_fixed_sum(f, 0, (ortis_fixed_term[]){{rest, 0, false}, {divisor, (int16_t)k, true}}, 2);
        uint32_t too_far = ortis_fixed_less(f, smaller, ORTIS_FIXED_ZERO);
        rest = ortis_fixed_select_within(f, too_far, rest, smaller,
                                         (ortis_fixed_bounds){0, ortis_fixed_bounds_of(f, rest).high, false});
        uint32_t digit = ortis_fixed_select(f, too_far, ORTIS_FIXED_ZERO, ortis_fixed_constant(f, 1));
        digits[k] = (ortis_fixed_term){digit, (int16_t)k, false};
    }
    return ortis_fixed_sum(f, 0, digits, (size_t)bits);
}

static ortis_number operand_of(ortis_fixed_lowering *l, uint32_t value, ortis_gain gain, int max_width)
{
    const ortis_value *v = &l->ir->values.at[value];
    ortis_number number = v->op == ORTIS_OP_CONSTANT
                              ? ortis_number_constant(l, v->constant, ortis_exponent_for(l, gain))
                              : l->numbers[value];
    return trim(l, number, gain, max_width);
}

/* The divisor and the quotient share one word, since the dividend is as wide as both. */
ortis_number ortis_lower_quotient(ortis_fixed_lowering *l, uint32_t value)
{
    enum { MAX_BITS = 29, BOTH = ORTIS_MAX_WIDTH - 3 };
    ortis_fixed *f = l->fixed;
    const uint32_t *of = l->ir->values.at[value].operands;
    const ortis_limit *limit = &l->sizing->limits[value];
    double size = ortis_limit_size(limit), a_size = fmax(ortis_usual_size(l, of[0]), 1e-30);
    ortis_gain gain = ortis_gain_of_value(l, value, size);
    /* One bit above the limit shows an overflow, and one below the result rounds it. */
    int top = ilogb(size) + 2, exponent = ortis_exponent_for(l, gain);
    exponent = exponent > top - MAX_BITS ? exponent : top - MAX_BITS + 1;
    exponent = finer(exponent, top - 2);
    int bits = top - exponent + 1;

    /* The divisor is smallest, and errors count most, where the quotient is at its limit. */
    ortis_number b = operand_of(l, of[1], ortis_gain_times(gain, size * size / a_size), BOTH - bits);
    ortis_number a = operand_of(l, of[0], ortis_gain_times(gain, 4 * size / a_size), ORTIS_MAX_WIDTH);
    int shift = a.exponent - b.exponent - (exponent - 1), room = BOTH - shift;
    uint32_t dividend = magnitude(f, a.value);
    if (ortis_fixed_width(f, dividend) > room + 1) {
        int64_t most = ortis_shifted(1, room > 0 ? room : 0);
        uint32_t cap = ortis_fixed_constant(f, most);
        dividend = ortis_fixed_select_within(f, ortis_fixed_less(f, dividend, cap), dividend, cap,
                                             (ortis_fixed_bounds){0, most, false});
    }
    uint32_t halves = divide(l, ortis_fixed_shift(f, dividend, shift), magnitude(f, b.value), bits);
    ortis_number rounded = ortis_number_round(l, (ortis_number){halves, exponent - 1}, exponent, gain);
    uint32_t b_negative = ortis_fixed_less(f, b.value, ORTIS_FIXED_ZERO);
    uint32_t negative = ortis_fixed_select(f, ortis_fixed_less(f, a.value, ORTIS_FIXED_ZERO),
                                           ortis_fixed_not(f, b_negative), b_negative);
    rounded.value = ortis_fixed_select(f, negative, negated(f, rounded.value), rounded.value);
    return ortis_number_saturate(l, rounded, limit, name_of(l, value));
}
