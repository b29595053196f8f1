/* Lowers a look-up to a memory of points and one of slopes. */
#include "fpga/lower/lowering.h"
#include <math.h>

/* The entry `index` of a list of numbers, each rounded. */
static ortis_number read_memory(ortis_fixed_lowering *l, uint32_t index, const double *entries, size_t count,
                                int exponent)
{
    uint32_t *words = ORTIS_NEW(l->scope, uint32_t, count);
    for (size_t k = 0; k < count; k++)
        if (entries[k] != 0)
            exponent = coarser(exponent, ilogb(entries[k]) - ORTIS_MAX_PRECISION);
    for (size_t k = 0; k < count; k++)
        words[k] = ortis_fixed_constant(l->fixed, llround(ldexp(entries[k], -exponent)));
    ortis_number entry = {ortis_fixed_pick(l->fixed, index, words, count), exponent};
    ortis_free(words);
    return entry;
}

static uint32_t clamp(ortis_fixed *f, uint32_t a, int64_t low, int64_t high)
{
    uint32_t least = ortis_fixed_constant(f, low), most = ortis_fixed_constant(f, high);
    a = ortis_fixed_select_within(f, ortis_fixed_less(f, a, least), least, a,
                                  (ortis_fixed_bounds){low, INT64_MAX, false});
    return ortis_fixed_select_within(f, ortis_fixed_less(f, most, a), most, a,
                                     (ortis_fixed_bounds){INT64_MIN, high, false});
}

/* The table's point at or below x, and how far beyond it x is, in units of `unit`. */
typedef struct place {
    uint32_t point;
    ortis_number beyond;
    double unit;
} place;

static bool is_even(const ortis_table *table)
{
    double span = table->x[table->count - 1] - table->x[0];
    for (size_t k = 0; k < table->count; k++)
        if (fabs(table->x[k] - table->x[0] - span * (double)k / (double)(table->count - 1)) > 1e-12 * span)
            return false;
    return true;
}

static place compute_place(ortis_fixed_lowering *l, const ortis_table *table, uint32_t x, ortis_gain of_x)
{
    ortis_fixed *f = l->fixed;
    double spacing = (table->x[table->count - 1] - table->x[0]) / (double)(table->count - 1);
    ortis_gain gain = ortis_gain_times(of_x, spacing);
    int exponent = finer(ortis_exponent_for(l, gain), -1);
    ortis_add_weighted(l, l->numbers[x], 1 / spacing, ortis_gain_times(gain, ortis_usual_size(l, x)), gain,
                       exponent);
    ortis_number position = ortis_finish_sum(l, -table->x[0] / spacing, exponent, gain);
    int fraction = position.exponent < 0 ? -position.exponent : 0;
    int64_t last = (int64_t)fmin(ldexp((double)(table->count - 1), fraction), 0x1p61);
    uint32_t inside = clamp(f, ortis_number_align(l, position, -fraction), 0, last);
    return (place){ortis_fixed_shift(f, inside, -fraction),
                   {ortis_fixed_low_bits(f, inside, fraction), -fraction},
                   spacing};
}

/* A binary search: each round reads a point that the bits so far choose, and finds the next bit. */
static place search_place(ortis_fixed_lowering *l, const ortis_table *table, uint32_t operand,
                          ortis_gain of_x)
{
    ortis_fixed *f = l->fixed;
    size_t count = table->count, half = 1;
    int exponent = ortis_exponent_for(l, of_x);
    double reach = fmax(ortis_number_reach(l, l->numbers[operand]), fmax(-table->x[0], table->x[count - 1]));
    exponent = coarser(exponent, ilogb(reach) - ORTIS_MAX_PRECISION);
    uint32_t x = ortis_number_align(l, ortis_number_round(l, l->numbers[operand], exponent, of_x), exponent);
    while (2 * half < count)
        half *= 2;
    uint32_t *points = ORTIS_NEW(l->scope, uint32_t, 2 * half), *row = ORTIS_NEW(l->scope, uint32_t, half);
    int64_t first = llround(ldexp(table->x[0], -exponent)),
            last = llround(ldexp(table->x[count - 1], -exponent)), widest = 0;
    for (size_t k = 0; k < 2 * half; k++) {
        int64_t at = k < count ? llround(ldexp(table->x[k], -exponent)) : last + 1;
        int64_t gap = k ? at - f->values.at[points[k - 1]].constant : 0;
        widest = gap > widest ? gap : widest;
        points[k] = ortis_fixed_constant(f, at);
    }
    x = clamp(f, x, first, last);
    uint32_t point = ORTIS_FIXED_ZERO;
    for (size_t stride = half, options = 1; stride; stride /= 2, options *= 2) {
        for (size_t k = 0; k < options; k++)
            row[k] = points[(2 * k + 1) * stride];
        uint32_t below = ortis_fixed_less(f, x, ortis_fixed_pick(f, point, row, options));
        uint32_t digit = ortis_fixed_select(f, below, ORTIS_FIXED_ZERO, ortis_fixed_constant(f, 1));
        point = ortis_fixed_sum(f, 0, (ortis_fixed_term[]){{point, 1, false}, {digit, 0, false}}, 2);
    }
    point = ortis_fixed_narrow(f, point, (ortis_fixed_bounds){0, (int64_t)count - 1, false});
    uint32_t start = ortis_fixed_pick(f, point, points, count);
    uint32_t beyond = ortis_fixed_sum(f, 0, (ortis_fixed_term[]){{x, 0, false}, {start, 0, true}}, 2);
    return (place){
        point, {ortis_fixed_narrow(f, beyond, (ortis_fixed_bounds){0, widest, false}), exponent}, 1};
}

ortis_number ortis_lower_lookup(ortis_fixed_lowering *l, uint32_t value)
{
    const ortis_value *lookup = &l->ir->values.at[value];
    const ortis_table *table = &l->ir->tables.at[lookup->index];
    double *slopes = ORTIS_NEW(l->scope, double, table->count), size = fabs(table->y[0]), steepest = 0,
           longest = 0;
    for (size_t k = 0; k + 1 < table->count; k++) {
        slopes[k] = (table->y[k + 1] - table->y[k]) / (table->x[k + 1] - table->x[k]);
        steepest = fmax(steepest, fabs(slopes[k]));
        longest = fmax(longest, table->x[k + 1] - table->x[k]);
        size = fmax(size, fabs(table->y[k + 1]));
    }
    ortis_gain gain = ortis_gain_of_value(l, value, size), of_x = ortis_gain_times(gain, steepest);
    int exponent = ortis_exponent_for(l, gain);
    if (steepest == 0)
        return ortis_number_constant(l, table->y[0], exponent);
    place at = (is_even(table) ? compute_place : search_place)(l, table, lookup->operands[0], of_x);
    for (size_t k = 0; k < table->count; k++)
        slopes[k] *= at.unit;
    int slope_exponent = ortis_exponent_for(l, ortis_gain_times(gain, longest / at.unit));
    ortis_add_number(l, read_memory(l, at.point, table->y, table->count, exponent), false);
    ortis_add_product(l, at.beyond, read_memory(l, at.point, slopes, table->count, slope_exponent));
    return ortis_finish_sum(l, 0, exponent, ortis_gain_times(gain, sqrt(2)));
}
