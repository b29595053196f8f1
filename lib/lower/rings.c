/* Joins groups that still pull on each other into rings, and finds how many rounds each needs.
 *
 * Taking turns is the block Gauss-Seidel iteration. Its speed depends on which elements are free, so it is
 * tried here on a sample of modes, from a random error. */
#include "base/graph.h"
#include "base/random.h"
#include "lower/couplings.h"
#include <math.h>

/* Cells that always have both bounds cannot interrupt a current. What their rounds leave over is less than a
 * step's change, and goes in the next steps. */
enum { MAX_ROUNDS = 24, BOUNDED_ROUNDS = 3 };
enum { SAMPLES = 12, MAX_MEMBERS = 12 };
_Static_assert(1 << MAX_MEMBERS >= ORTIS_MAX_MODES, "an element has two modes or more");
/* The share of the error that may be left. */
static const double SETTLED = 0.01;
/* Gives an emf that drives no current a solution, as a share of its own coupling. */
static const double LEAKAGE = 1e-7;

typedef struct trial {
    const ortis_grouper *g;
    const ortis_ring *ring;
    double *errors; /* 0 outside the ring */
    bool *is_free;
} trial;

static const ortis_sparse *rows_of(const ortis_grouper *g, uint32_t e)
{
    return ortis_is_flow(g, e) ? &g->map->means : &g->map->ends;
}

static double residual(const trial *t, uint32_t e)
{
    ortis_row row = ortis_sparse_row(rows_of(t->g, e), e);
    double sum = 0;
    for (size_t k = 0; k < row.count; k++) {
        uint32_t other = t->g->result.element_of_column[row.at[k].column];
        sum += other == ORTIS_NONE ? 0 : row.at[k].value * t->errors[other];
    }
    return sum - t->g->elements[e].resistance * t->errors[e];
}

static double scale_of(const ortis_grouper *g, uint32_t e)
{
    return sqrt(fmax(g->felt[e], ORTIS_NO_ADMITTANCE));
}

/* The network is passive, so the elimination needs no pivoting. */
static void solve_group(const trial *t, const ortis_indices *members)
{
    const ortis_grouper *g = t->g;
    uint32_t chosen[MAX_MEMBERS];
    double matrix[MAX_MEMBERS][MAX_MEMBERS + 1];
    size_t n = 0;
    for (size_t m = 0; m < members->count; m++)
        if (t->is_free[members->at[m]])
            chosen[n++] = members->at[m];
    for (size_t r = 0; r < n; r++) {
        uint32_t e = chosen[r];
        for (size_t c = 0; c < n; c++)
            matrix[r][c] = ortis_entry_for(&g->result, rows_of(g, e), e, chosen[c]);
        matrix[r][r] +=
            ortis_is_flow(g, e) ? -g->elements[e].resistance : fmax(LEAKAGE * g->own[e], ORTIS_NO_ADMITTANCE);
        matrix[r][n] = residual(t, e);
    }
    for (size_t k = 0; k < n; k++)
        for (size_t r = 0; r < n; r++) {
            double factor = r == k ? 0 : matrix[r][k] / matrix[k][k];
            for (size_t c = k; c <= n; c++)
                matrix[r][c] -= factor * matrix[k][c];
        }
    for (size_t r = 0; r < n; r++)
        t->errors[chosen[r]] -= matrix[r][n] / matrix[r][r];
}

static bool has_settled(const trial *t)
{
    for (size_t k = 0; k < t->ring->elements.count; k++) {
        uint32_t e = t->ring->elements.at[k];
        if (t->is_free[e] && t->g->result.on_border[e] &&
            !(fabs(residual(t, e)) <= SETTLED * scale_of(t->g, e)))
            return false;
    }
    return true;
}

/* Returns one more than the limit if that many rounds are too few. */
static size_t try_mode(const trial *t, uint64_t sample, size_t limit)
{
    const ortis_ring *ring = t->ring;
    double share_free = sample ? 0.5 + 0.4 * (double)(sample % 2) : 1;
    for (size_t k = 0; k < ring->elements.count; k++) {
        uint32_t e = ring->elements.at[k];
        t->is_free[e] = ortis_next_random(&sample) < share_free;
        double error = (ortis_next_random(&sample) < 0.5 ? -1 : 1) / scale_of(t->g, e);
        t->errors[e] = t->is_free[e] && t->g->result.on_border[e] ? error : 0;
    }
    size_t rounds = 0;
    while (rounds++ < limit) {
        for (size_t turn = 0; turn < ring->turns.count; turn++)
            for (size_t k = 0; k < ring->turns.at[turn].count; k++)
                solve_group(t, &t->g->result.members[ring->turns.at[turn].at[k]]);
        if (has_settled(t))
            break;
    }
    return rounds;
}

static bool is_bounded(const ortis_grouper *g, const ortis_ring *ring)
{
    uint32_t always = ortis_ir_constant(g->model->signals, ORTIS_BIT, 1);
    for (size_t k = 0; k < ring->elements.count; k++) {
        const ortis_element *element = &g->elements[ring->elements.at[k]];
        if (g->result.on_border[ring->elements.at[k]] &&
            (element->low.present != always || element->high.present != always))
            return false;
    }
    return true;
}

static size_t count_rounds(const trial *t)
{
    bool bounded = is_bounded(t->g, t->ring);
    size_t limit = bounded ? BOUNDED_ROUNDS - 1 : MAX_ROUNDS, most = 2;
    for (uint64_t sample = 0; sample < SAMPLES && most <= limit; sample++) {
        size_t rounds = try_mode(t, sample, limit);
        most = rounds > most ? rounds : most;
    }
    for (size_t k = 0; k < t->ring->elements.count; k++)
        t->errors[t->ring->elements.at[k]] = 0;
    return most <= MAX_ROUNDS ? most : 0;
}

/* The pairs of groups that pull on each other. Many weak couplings bind an element as one strong one does. */
static ortis_graph find_borders(ortis_grouper *g)
{
    ortis_scope *scope = g->model->scope;
    ortis_grouping *all = &g->result;
    double *pull = ORTIS_NEW(scope, double, g->count);
    for (size_t k = 0; k < g->couplings.count; k++)
        if (ortis_is_cut(g, &g->couplings.at[k]) && g->couplings.at[k].strength >= ORTIS_WEAK)
            pull[g->couplings.at[k].from] += g->couplings.at[k].strength;
    ortis_edges borders = {0};
    for (size_t k = 0; k < g->couplings.count; k++) {
        const ortis_coupling *c = &g->couplings.at[k];
        if (!ortis_is_cut(g, c) || c->strength < (pull[c->from] >= ORTIS_TIGHT ? ORTIS_WEAK : ORTIS_STRONG))
            continue;
        all->on_border[c->from] = all->on_border[c->to] = true;
        ortis_sets_join(all->ring_of_element, c->from, c->to);
        ORTIS_PUSH(scope, borders,
                   (ortis_edge){all->group_of_element[c->from], all->group_of_element[c->to]});
    }
    return ortis_graph_create(scope, g->count, &borders);
}

/* Each group takes the first turn that none of its neighbours has. */
static void assign_turns(ortis_grouper *g, const ortis_graph *borders)
{
    ortis_scope *scope = g->model->scope;
    uint32_t *turns = g->turns = ORTIS_NEW(scope, uint32_t, g->count),
             *barred = ortis_alloc_indices(scope, g->count);
    for (uint32_t e = 0; e < g->count; e++) {
        ortis_ring *ring = &g->result.rings[g->result.ring_of_element[e]];
        if (g->result.group_of_element[e] != e)
            continue;
        for (uint32_t k = borders->start[e]; k < borders->start[e + 1]; k++)
            if (borders->neighbours[k] < e)
                barred[turns[borders->neighbours[k]]] = e;
        while (barred[turns[e]] == e)
            turns[e]++;
        if (turns[e] == ring->turns.count)
            ORTIS_PUSH(scope, ring->turns, (ortis_indices){0});
        ORTIS_PUSH(scope, ring->turns.at[turns[e]], e);
    }
}

void ortis_form_rings(ortis_grouper *g)
{
    ortis_scope *scope = g->model->scope;
    ortis_grouping *all = &g->result;
    all->members = ORTIS_NEW(scope, ortis_indices, g->count);
    all->rings = ORTIS_NEW(scope, ortis_ring, g->count);
    all->on_border = ORTIS_NEW(scope, bool, g->count);
    for (uint32_t e = 0; e < g->count; e++) {
        all->group_of_element[e] = ortis_sets_root(all->group_of_element, e);
        ORTIS_PUSH(scope, all->members[all->group_of_element[e]], e);
    }
    all->ring_of_element = ortis_copy(scope, all->group_of_element, g->count, sizeof(uint32_t));
    ortis_graph borders = find_borders(g);
    for (uint32_t e = 0; e < g->count; e++) {
        ortis_ring *ring = &all->rings[all->ring_of_element[e] = ortis_sets_root(all->ring_of_element, e)];
        ring->has_kind[ortis_is_flow(g, e)] = true;
        ORTIS_PUSH(scope, ring->elements, e);
    }
    assign_turns(g, &borders);
    trial t = {
        .g = g, .errors = ORTIS_NEW(scope, double, g->count), .is_free = ORTIS_NEW(scope, bool, g->count)};
    for (uint32_t e = 0; e < g->count; e++) {
        t.ring = &all->rings[e];
        all->rings[e].rounds = t.ring->turns.count > 1 ? count_rounds(&t) : 1;
    }
}
