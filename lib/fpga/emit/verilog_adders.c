/* Spells a sum out as adders of two operands, the latest operand last. Sums are exact in any grouping.
 *
 * Each such adder is one carry chain, at one LUT a bit. A long sum left whole would become a tree of full
 * adders, which is larger and which synthesis takes far longer over. */
#include "base/text.h"
#include "fpga/emit/printer.h"
#include <math.h>
#include <stdlib.h>

/* Rough delays in a 7-series device, in ns. */
static const double LOGIC_DELAY = 0.3, ADDER_DELAY = 1, MULTIPLIER_DELAY = 2.9;

/* A term, the constant, or the sum of some of those. */
typedef struct addend {
    const ortis_fixed_term *term;
    const char *wire;
    int64_t constant;
    bool negated;
    double reach, arrival;
    double rank; /* the lowest is added first */
    int width;   /* of the wire */
} addend;

/* An adder is wider than those that feed it, since synthesis would merge two of one width. */
static int width_of(const addend *a, const addend *b, double reach, int most)
{
    int width = a->width > b->width ? a->width + 1 : b->width + 1, needed = ilogb(fmax(reach, 1)) + 2;
    width = needed > width ? needed : width;
    return width < most ? width : most;
}

static const char *spell(const ortis_printer *p, const addend *a, int width)
{
    int own = a->width;
    if (a->term)
        return ortis_verilog_bits(p, a->term->value, -a->term->shift, width);
    if (!a->wire)
        return ortis_verilog_literal(p, a->constant, width);
    return own == width
               ? a->wire
               : ortis_format(p->scope, "{{%d{%s[%d]}}, %s}", width - own, a->wire, own - 1, a->wire);
}

/* Whether synthesis would merge the adder that makes this addend into the one that reads it. */
static bool would_merge(const ortis_printer *p, const addend *a, int width)
{
    if (!a->term)
        return a->wire && a->width == width;
    return a->term->shift == 0 && p->f->values.at[a->term->value].op == ORTIS_FIXED_SUM &&
           ortis_fixed_width(p->f, a->term->value) == width;
}

/* Hundreds of merged adders keep Yosys's equivalence check busy for a very long time. So a large design keeps
 * them apart by writing a + b as ~(~a - b), which costs about a nanosecond. */
static const char *spell_adder(const ortis_printer *p, const addend *a, const addend *b, int width)
{
    enum { LARGE_DESIGN = 1000 };
    bool adds = a->negated == b->negated, apart = p->f->values.count > LARGE_DESIGN;
    const char *first = spell(p, a, width), *second = spell(p, b, width);
    if (apart && would_merge(p, a, width))
        return ortis_format(p->scope, "~(~%s %c %s)", first, adds ? '-' : '+', second);
    if (apart && would_merge(p, b, width))
        return adds ? ortis_format(p->scope, "~(~%s - %s)", second, first)
                    : ortis_format(p->scope, "~(~(%s) + %s)", first, second);
    return ortis_format(p->scope, "%s %c %s", first, adds ? '+' : '-', second);
}

/* Of those that come about equally early, the narrowest is first. */
static addend ranked(addend a)
{
    a.rank = a.arrival + log2(a.reach + 1) / 16;
    return a;
}

static addend take_earliest(addend *pool, size_t *count)
{
    size_t best = 0;
    for (size_t k = 1; k < *count; k++)
        if (pool[k].rank < pool[best].rank)
            best = k;
    addend taken = pool[best];
    pool[best] = pool[--*count];
    return taken;
}

static addend *list_addends(const ortis_printer *p, const ortis_fixed_value *sum, const double *arrivals,
                            size_t *count)
{
    addend *pool = ORTIS_NEW(p->scope, addend, sum->arity + 1);
    for (*count = 0; *count < sum->arity; ++*count) {
        const ortis_fixed_term *term = &sum->operands[*count];
        ortis_fixed_bounds of = ortis_fixed_bounds_of(p->f, term->value);
        double reach = ceil(ldexp(fmax(-(double)of.low, (double)of.high), term->shift));
        pool[*count] = ranked(
            (addend){term, .negated = term->negated, .reach = reach, .arrival = arrivals[term->value]});
    }
    if (sum->constant)
        pool[(*count)++] = ranked((addend){.constant = llabs(sum->constant),
                                           .negated = sum->constant < 0,
                                           .reach = fabs((double)sum->constant)});
    return pool;
}

double ortis_print_verilog_sum(const ortis_printer *p, uint32_t value, const double *arrivals)
{
    size_t count = 0;
    addend *pool = list_addends(p, &p->f->values.at[value], arrivals, &count);
    int full = ortis_fixed_width(p->f, value);
    for (size_t part = 1; count > 1; part++) {
        addend a = take_earliest(pool, &count), b = take_earliest(pool, &count);
        const addend *first = a.negated && !b.negated ? &b : &a, *second = first == &a ? &b : &a;
        /* A little more, since the sum of two doubles may round down. */
        addend sum = {.negated = first->negated,
                      .reach = (a.reach + b.reach) * (1 + 1e-15),
                      .arrival = fmax(a.arrival, b.arrival) + ADDER_DELAY};
        bool is_last = !count && !sum.negated;
        int width = sum.width = is_last ? full : width_of(&a, &b, sum.reach, full);
        sum.wire = is_last ? p->names[value] : ortis_format(p->scope, "%sp%zu", p->names[value], part);
        ortis_writer_line(p->writer, "wire signed [%d:0] %s = %s;", width - 1, sum.wire,
                          spell_adder(p, first, second, width));
        pool[count++] = ranked(sum);
    }
    addend last = *pool;
    ortis_free(pool);
    if (last.wire != p->names[value])
        ortis_writer_line(p->writer, "wire signed [%d:0] %s = %s%s;", full - 1, p->names[value],
                          last.negated ? "-" : "", spell(p, &last, full));
    return last.arrival + (last.negated ? ADDER_DELAY : 0);
}

double ortis_verilog_arrival(const ortis_fixed_value *value, const double *arrivals)
{
    double latest = 0;
    for (uint32_t k = 0; k < value->arity; k++)
        latest = fmax(latest, arrivals[value->operands[k].value]);
    switch (value->op) {
    case ORTIS_FIXED_LOW_BITS:
    case ORTIS_FIXED_NARROW:
        return latest;
    case ORTIS_FIXED_MULTIPLY:
        return latest + MULTIPLIER_DELAY;
    default:
        return latest + (value->op == ORTIS_FIXED_LESS ? ADDER_DELAY : LOGIC_DELAY);
    }
}
