/* Scaled integers: their precision, sums, rounding and saturation. */
#include "fpga/lower/lowering.h"
#include <limits.h>
#include <math.h>

/* Rounding to a unit of q errs by q / sqrt(12), as a root mean square. */
static const double ROUNDING = 0.28867513459481287;

ortis_gain ortis_gain_times(ortis_gain gain, double factor)
{
    return (ortis_gain){gain.priced * factor, gain.feared * factor, gain.observed * factor};
}

void ortis_charge(ortis_fixed_lowering *l, double error, ortis_gain gain)
{
    l->feared += pow(error * gain.feared, 2);
    l->predicted += pow(error * gain.observed, 2);
}

/* Gains hold for small errors only, so a value keeps some bits however little it seems to matter. One that no
 * run made use of is kept as exact as an output. */
ortis_gain ortis_gain_of_value(const ortis_fixed_lowering *l, uint32_t value, double size)
{
    const double least_steps = 4096;
    double gain = l->sizing->gains.of_values[value];
    size = fmin(size, l->sizing->caps[value]);
    double least = size > 0 ? (gain > 0 ? least_steps * l->sizing->share : 1) / size : 1;
    int grain = l->sizing->exact.grains[value];
    if (grain != ORTIS_NONE)
        least = ldexp(least_steps * l->sizing->share, -grain);
    return (ortis_gain){fmax(gain, least), gain, l->sizing->observed.of_values[value]};
}

int ortis_exponent_for(const ortis_fixed_lowering *l, ortis_gain gain)
{
    const double extreme = 1e150;
    return ilogb(fmin(fmax(l->sizing->share / (ROUNDING * gain.priced), 1 / extreme), extreme));
}

int ortis_exponent_of(const ortis_fixed_lowering *l, uint32_t value, ortis_gain gain)
{
    return l->exponents[value] != ORTIS_NONE ? l->exponents[value] : ortis_exponent_for(l, gain);
}

double ortis_number_reach(const ortis_fixed_lowering *l, ortis_number number)
{
    ortis_fixed_bounds bounds = ortis_fixed_bounds_of(l->fixed, number.value);
    return ldexp(fmax(-(double)bounds.low, (double)bounds.high), number.exponent);
}

double ortis_usual_size(const ortis_fixed_lowering *l, uint32_t value)
{
    double peak = l->sizing->peaks[value];
    return peak > 0 || l->numbers[value].value == ORTIS_NONE ? peak
                                                             : ortis_number_reach(l, l->numbers[value]) / 2;
}

ortis_number ortis_number_constant(ortis_fixed_lowering *l, double constant, int exponent)
{
    exponent = constant != 0 ? coarser(exponent, ilogb(constant) - ORTIS_MAX_PRECISION) : exponent;
    int64_t units = llround(ldexp(constant, -exponent));
    for (; units && units % 2 == 0; units /= 2)
        exponent++;
    return (ortis_number){ortis_fixed_constant(l->fixed, units), exponent};
}

uint32_t ortis_number_align(ortis_fixed_lowering *l, ortis_number number, int exponent)
{
    return ortis_fixed_shift(l->fixed, number.value, number.exponent - exponent);
}

void ortis_add_number(ortis_fixed_lowering *l, ortis_number number, bool negated)
{
    if (number.value != ORTIS_FIXED_ZERO)
        ORTIS_PUSH(l->scope, l->addends, (ortis_addend){number, negated});
}

/* With this many bits below the result's last, cutting off `count` addends errs by less than half of that
 * bit. A sum of zeros is then exactly zero, so that nothing at rest drifts. */
static int guard_bits(size_t count)
{
    int bits = 0;
    for (; count; count /= 2)
        bits++;
    return bits;
}

ortis_number ortis_finish_sum(ortis_fixed_lowering *l, double constant, int exponent, ortis_gain gain)
{
    double reach = fabs(constant);
    for (size_t k = 0; k < l->addends.count; k++)
        reach += ortis_number_reach(l, l->addends.at[k].number);
    int least = reach > 0 ? ilogb(reach) + 4 - ORTIS_MAX_WIDTH : exponent;
    exponent = coarser(exponent, least + guard_bits(l->addends.count));

    size_t cut = 0;
    int finest = constant != 0 ? ortis_number_constant(l, constant, exponent).exponent : INT_MAX;
    for (size_t k = 0; k < l->addends.count; k++) {
        int own = l->addends.at[k].number.exponent;
        cut += own < exponent;
        finest = own < finest ? own : finest;
    }
    int low = finest == INT_MAX ? exponent : coarser(finest, exponent - guard_bits(cut));
    int64_t lost = 0; /* by cutting off, on average and in halves of a unit */
    l->terms.count = 0;
    for (size_t k = 0; k < l->addends.count; k++) {
        ortis_addend addend = l->addends.at[k];
        int shift = addend.number.exponent - low;
        if (ortis_number_reach(l, addend.number) < ldexp(1, low))
            continue;
        lost += shift >= 0 ? 0 : addend.negated ? -1 : 1;
        ORTIS_PUSH(l->scope, l->terms,
                   (ortis_fixed_term){addend.number.value, (int16_t)shift, addend.negated});
    }
    l->addends.count = 0;

    int64_t offset = llround(ldexp(constant, -low)), half = cut ? ortis_shifted(1, exponent - low - 1) : 0;
    ortis_charge(l, cut ? ROUNDING * ldexp(1, exponent) : constant - ldexp((double)offset, low), gain);
    uint32_t sum =
        ortis_fixed_sum(l->fixed, offset + ortis_shifted(lost, -1) + half, l->terms.at, l->terms.count);
    return cut ? (ortis_number){ortis_fixed_shift(l->fixed, sum, low - exponent), exponent}
               : (ortis_number){sum, low};
}

ortis_number ortis_number_round(ortis_fixed_lowering *l, ortis_number number, int exponent, ortis_gain gain)
{
    if (number.exponent >= exponent)
        return number;
    ortis_add_number(l, number, false);
    return ortis_finish_sum(l, 0, exponent, gain);
}

/* The bits of the narrowest word that holds the limit with room to spare. */
static int word_for(const ortis_limit *limit, int exponent)
{
    return coarser(ilogb(ortis_limit_size(limit)) + 2 - exponent, 2);
}

ortis_fixed_bounds ortis_limit_bounds(const ortis_limit *limit, int exponent)
{
    if (limit->declared_as)
        return (ortis_fixed_bounds){(int64_t)floor(ldexp(limit->span.low, -exponent)),
                                    (int64_t)ceil(ldexp(limit->span.high, -exponent)), false};
    int64_t end = ortis_shifted(1, word_for(limit, exponent) - 1);
    return (ortis_fixed_bounds){-end, end - 1, false};
}

ortis_number ortis_number_saturate(ortis_fixed_lowering *l, ortis_number number, const ortis_limit *limit,
                                   const char *name)
{
    ortis_fixed *f = l->fixed;
    int word = word_for(limit, number.exponent);
    if (word > ORTIS_MAX_WIDTH)
        return number;
    ortis_fixed_bounds bounds = ortis_limit_bounds(limit, number.exponent);
    uint32_t x = number.value, low = ortis_fixed_constant(f, bounds.low),
             high = ortis_fixed_constant(f, bounds.high);
    /* Whether a number fits a whole word shows in its top bits alone. */
    uint32_t top = limit->declared_as ? x : ortis_fixed_shift(f, x, 1 - word);
    uint32_t below = ortis_fixed_less(f, top, limit->declared_as ? low : ortis_fixed_constant(f, -1));
    uint32_t above = ortis_fixed_less(f, limit->declared_as ? high : ORTIS_FIXED_ZERO, top);
    uint32_t outside = ortis_fixed_binary(f, ORTIS_FIXED_OR, below, above);
    if (outside == ORTIS_FIXED_FALSE)
        return number;
    uint32_t to_low = limit->declared_as ? below : ortis_fixed_less(f, top, ORTIS_FIXED_ZERO);
    uint32_t edge = ortis_fixed_select(f, to_low, low, high);
    ortis_fixed_check check = {limit->declared_as ? limit->declared_as : name,
                               ldexp((double)bounds.low, number.exponent),
                               ldexp((double)bounds.high, number.exponent), outside, ORTIS_FIXED_TRUE};
    ORTIS_PUSH(l->scope, f->checks, check);
    return (ortis_number){ortis_fixed_select_within(f, outside, edge, x, bounds), number.exponent};
}
