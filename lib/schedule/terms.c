/* Adds terms up, in the order in which they are ready. */
#include "schedule/terms.h"
#include <stdlib.h>
#include <string.h>

static uint32_t ready_at(const ortis_assembler *a, uint32_t vector)
{
    return vector == ORTIS_NONE ? 0 : ortis_instruction_at(a, vector)->ready;
}

/* One weight for all lanes can stay in a register. It will do if the lanes that the term leaves out are zero,
 * or are empty and may hold anything. */
static bool spread(const ortis_assembler *a, const ortis_vector_term *t, uint32_t x, ortis_lane_set live,
                   double *uniform)
{
    ortis_lane_set harmless =
        ortis_zero_lanes(a, x) | (t->any_empty_lanes ? ~live & ~ortis_instruction_at(a, x)->loose : 0);
    double weight = 0;
    for (int lane = 0; lane < a->width; lane++) {
        if (t->lanes >> lane & 1 ? weight != 0 && t->weights[lane] != weight : !(harmless >> lane & 1))
            return false;
        weight = t->lanes >> lane & 1 ? t->weights[lane] : weight;
    }
    for (int lane = 0; lane < a->width; lane++)
        uniform[lane] = weight;
    return true;
}

/* Whether the term is its vector x as it is, with this sign, and so takes no multiplication. */
static bool is_plain(const ortis_assembler *a, const ortis_vector_term *t, uint32_t x, ortis_lane_set live,
                     double sign)
{
    for (int lane = 0; lane < a->width; lane++)
        if (t->lanes >> lane & 1 && t->weights[lane] != sign)
            return false;
    return !(live & ~t->lanes & ~ortis_zero_lanes(a, x));
}

/* Adds a term to `sum`, which may be ORTIS_NONE. Only the lanes `live` matter. */
static uint32_t add_term(ortis_assembler *a, uint32_t sum, const ortis_vector_term *t, ortis_lane_set live,
                         bool urgent)
{
    uint32_t x = t->vector;
    if (ortis_instruction_at(a, x)->wild)
        x = ortis_assemble_fill(a, x, t->lanes, 0);
    bool plus = is_plain(a, t, x, live, 1), minus = sum != ORTIS_NONE && is_plain(a, t, x, live, -1);
    if (plus || minus)
        return sum == ORTIS_NONE ? x : ortis_assemble(a, plus ? ORTIS_V_ADD : ORTIS_V_SUBTRACT, sum, x, 0);
    double uniform[ORTIS_LANES] = {0};
    uint32_t weights =
        ortis_assemble_constant(a, ORTIS_REAL, spread(a, t, x, live, uniform) ? uniform : t->weights);
    /* If the sum is the later of the two, a product made beside it and then added is done sooner. */
    bool apart = urgent && a->layout->goal == ORTIS_SHORTEST_CHAIN && ready_at(a, sum) > ready_at(a, x) + 1;
    if (sum != ORTIS_NONE && !apart)
        return ortis_assemble(a, ORTIS_V_FUSED, weights, x, sum);
    uint32_t product = ortis_assemble(a, ORTIS_V_MULTIPLY, weights, x, 0);
    return sum == ORTIS_NONE ? product : ortis_assemble(a, ORTIS_V_ADD, sum, product, 0);
}

static int by_readiness(const void *left, const void *right)
{
    const ortis_vector_term *p = left, *q = right;
    if (p->comes_last != q->comes_last)
        return p->comes_last - q->comes_last;
    return p->ready != q->ready ? (p->ready < q->ready ? -1 : 1) : (p->position < q->position ? -1 : 1);
}

static bool can_blend(const ortis_assembler *a, const ortis_vector_term *p, const ortis_vector_term *q)
{
    int apart = abs((int)ready_at(a, p->vector) - (int)ready_at(a, q->vector));
    bool in_time = a->layout->goal != ORTIS_SHORTEST_CHAIN || apart <= (int)ortis_vector_latency(ORTIS_V_ADD);
    return in_time && !(p->lanes & q->lanes) && !p->comes_last && !q->comes_last;
}

/* With four lanes a blend is cheaper than a term, and sooner done. So two terms that share no lane become
 * one. */
static void blend_disjoint(ortis_assembler *a, ortis_vector_terms *list)
{
    enum { LOOK_BACK = 8 };
    size_t kept = 0;
    for (size_t k = 0; k < list->count; k++) {
        ortis_vector_term term = list->at[k], *partner = NULL;
        for (size_t back = 1; !partner && back <= kept && back <= LOOK_BACK; back++)
            partner = can_blend(a, &list->at[kept - back], &term) ? &list->at[kept - back] : NULL;
        if (!partner) {
            list->at[kept++] = term;
            continue;
        }
        ortis_source wanted[ORTIS_LANES] = {0};
        for (int lane = 0; lane < a->width; lane++) {
            bool ours = term.lanes >> lane & 1;
            wanted[lane] = (ortis_source){ours                         ? term.vector
                                          : partner->lanes >> lane & 1 ? partner->vector
                                                                       : ORTIS_NONE,
                                          lane};
            partner->weights[lane] += term.weights[lane];
        }
        partner->vector = ortis_arrange(a, wanted);
        partner->lanes |= term.lanes;
    }
    list->count = kept;
}

/* A plain term starts a sum for nothing. That is worth a short wait, except in a short chain. */
static void start_plainly(const ortis_assembler *a, ortis_vector_terms *list, ortis_lane_set live)
{
    uint32_t wait = a->layout->goal == ORTIS_SHORTEST_CHAIN ? 0 : ortis_vector_latency(ORTIS_V_SHUFFLE) + 1;
    for (size_t k = 0; k < list->count; k++) {
        ortis_vector_term term = list->at[k];
        if (term.comes_last || term.ready > list->at[0].ready + wait)
            return;
        if (is_plain(a, &term, term.vector, live, 1)) {
            memmove(list->at + 1, list->at, k * sizeof term);
            list->at[0] = term;
            return;
        }
    }
}

/* Late terms come last. Where a chain of terms would keep them waiting, a second chain runs beside it. */
uint32_t ortis_add_terms(ortis_assembler *a, uint32_t seed, ortis_vector_terms *list, ortis_lane_set live)
{
    enum { WORTH_A_CHAIN = 7 };
    uint32_t latest = 0;
    if (a->width == 4)
        blend_disjoint(a, list);
    for (uint32_t k = 0; k < list->count; k++) {
        list->at[k].ready = ready_at(a, list->at[k].vector);
        list->at[k].position = k;
        latest = list->at[k].ready > latest ? list->at[k].ready : latest;
    }
    if (list->count > 1)
        qsort(list->at, list->count, sizeof(ortis_vector_term), by_readiness);
    if (seed == ORTIS_NONE)
        start_plainly(a, list, live);
    uint32_t chains[2] = {seed, ORTIS_NONE};
    for (size_t k = 0; k < list->count; k++) {
        const ortis_vector_term *t = &list->at[k];
        uint32_t step = ortis_vector_latency(ORTIS_V_FUSED), left = (uint32_t)(list->count - k);
        bool behind = a->layout->goal == ORTIS_FEWEST_OPERATIONS && left >= WORTH_A_CHAIN &&
                      chains[0] != ORTIS_NONE && ready_at(a, chains[0]) + left * step > latest + 3 * step;
        bool second = (behind || chains[1] != ORTIS_NONE) && ready_at(a, chains[1]) < ready_at(a, chains[0]);
        if (chains[1] != ORTIS_NONE && left == 1 &&
            (t->comes_last || t->ready >= ready_at(a, chains[!second]))) {
            chains[0] = ortis_assemble(a, ORTIS_V_ADD, chains[0], chains[1], 0);
            chains[1] = ORTIS_NONE;
            second = false;
        }
        chains[second] = add_term(a, chains[second], t, live, t->ready + step > latest);
    }
    ortis_free(list->at);
    return chains[1] == ORTIS_NONE ? chains[0] : ortis_assemble(a, ORTIS_V_ADD, chains[0], chains[1], 0);
}
