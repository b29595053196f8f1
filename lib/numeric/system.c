/* Substitutions that stop where the solution has died away, which makes the inverse of a long circuit cost
 * linear time. */
#include "numeric/system.h"
#include "base/heap.h"
#include "numeric/factors.h"
#include <math.h>

/* A solution is cut off below this share of its peak. It spans volts and amperes, hence the margin. */
static const double NEGLIGIBLE = 1e-36;

/* A sparse vector over the turns, which is used up in rising or in falling order. */
typedef struct sweep {
    double *values;
    bool *waiting;
    ortis_heap turns;
    uint32_t flip; /* all bits set for the falling order */
} sweep;

struct ortis_system {
    ortis_scope *scope;
    const ortis_sparse *transposed;
    ortis_factors factors;
    sweep forward, backward;
    ortis_accumulator solution, residual;
};

static sweep create_sweep(ortis_scope *scope, size_t size, uint32_t flip)
{
    sweep s = {.values = ORTIS_NEW(scope, double, size), .flip = flip};
    s.waiting = ORTIS_NEW(scope, bool, size);
    return s;
}

ortis_system *ortis_system_create(ortis_scope *scope, const ortis_sparse *transposed)
{
    ortis_system *system = ORTIS_NEW(scope, ortis_system, 1);
    *system =
        (ortis_system){.scope = scope, .transposed = transposed, .factors = ortis_factor(scope, transposed)};
    system->forward = create_sweep(scope, transposed->rows, 0);
    system->backward = create_sweep(scope, transposed->rows, UINT32_MAX);
    system->solution = ortis_accumulator_create(scope, transposed->rows);
    system->residual = ortis_accumulator_create(scope, transposed->rows);
    return system;
}

uint32_t ortis_system_undetermined(const ortis_system *system)
{
    return system->factors.undetermined;
}

static inline void add(ortis_scope *scope, sweep *s, uint32_t turn, double value)
{
    if (!s->waiting[turn])
        ortis_heap_push(scope, &s->turns, turn ^ s->flip);
    s->waiting[turn] = true;
    s->values[turn] += value;
}

/* Takes the next value out, over its divisor, and takes its multiple of a factor's column from the rest. A
 * negligible value counts as zero. */
static double advance(ortis_scope *scope, sweep *s, const ortis_sparse *factor, const double *divisors,
                      double *peak, uint32_t *turn)
{
    *turn = (uint32_t)ortis_heap_pop(&s->turns) ^ s->flip;
    double value = s->values[*turn] / (divisors ? divisors[*turn] : 1);
    s->values[*turn] = 0;
    s->waiting[*turn] = false;
    *peak = fabs(value) > *peak ? fabs(value) : *peak;
    if (value == 0 || fabs(value) < NEGLIGIBLE * *peak)
        return 0;
    ortis_row column = ortis_sparse_row(factor, *turn);
    for (size_t k = 0; k < column.count; k++)
        add(scope, s, column.at[k].column, -value * column.at[k].value);
    return value;
}

/* Solves for the residual, and adds that to the solution. */
static void substitute(ortis_system *s, double peak)
{
    const ortis_factors *f = &s->factors;
    uint32_t turn;
    for (size_t k = 0; k < s->residual.count; k++) {
        double value = s->residual.values[s->residual.places[k]];
        if (!(fabs(value) < NEGLIGIBLE * peak))
            add(s->scope, &s->forward, f->turn_of_equation[s->residual.places[k]], value);
    }
    while (s->forward.turns.count) {
        double value = advance(s->scope, &s->forward, &f->lower, NULL, &peak, &turn);
        if (value != 0)
            add(s->scope, &s->backward, turn, value);
    }
    for (peak = ortis_accumulator_peak(&s->solution); s->backward.turns.count;) {
        double value = advance(s->scope, &s->backward, &f->upper, f->diagonal, &peak, &turn);
        if (value != 0)
            ortis_accumulator_add(&s->solution, f->unknown_of_turn[turn], value);
    }
}

const ortis_accumulator *ortis_system_solve(ortis_system *system, ortis_row right_side)
{
    /* The later rounds refine the first, which makes small entries accurate beside large ones. */
    enum { ROUNDS = 3 };
    ortis_accumulator *solution = &system->solution, *residual = &system->residual;
    ortis_accumulator_clear(solution);
    for (int round = 0; round < ROUNDS; round++) {
        ortis_accumulator_add_row(residual, 1, right_side);
        for (size_t k = 0; k < solution->count; k++)
            ortis_accumulator_add_row(residual, -solution->values[solution->places[k]],
                                      ortis_sparse_row(system->transposed, solution->places[k]));
        substitute(system, ortis_row_peak(right_side));
        ortis_accumulator_clear(residual);
    }
    return solution;
}
