/* Computes a vector of sums: a long one across the lanes, and the others side by side. */
#include "schedule/terms.h"
#include <stdlib.h>

static int by_source(const void *left, const void *right)
{
    ortis_source p = ((const ortis_addend *)left)->source, q = ((const ortis_addend *)right)->source;
    return p.vector != q.vector ? (p.vector < q.vector ? -1 : 1) : p.lane - q.lane;
}

static bool starts_vector(const ortis_addends *row, size_t k)
{
    return k == 0 || row->at[k].source.vector != row->at[k - 1].source.vector;
}

/* Adds the vectors as they are, then folds the lanes together. Every lane of the result holds the sum. */
static uint32_t sum_across(ortis_assembler *a, const ortis_addends *row)
{
    ortis_vector_terms list = {0};
    for (size_t k = 0; k < row->count; k++) {
        if (starts_vector(row, k))
            ORTIS_PUSH(a->scope, list, (ortis_vector_term){.vector = row->at[k].source.vector});
        list.at[list.count - 1].lanes |= 1U << row->at[k].source.lane;
        list.at[list.count - 1].weights[row->at[k].source.lane] = row->at[k].weight;
    }
    uint32_t sum = ortis_add_terms(a, ORTIS_NONE, &list, ortis_all_lanes(a));
    for (int distance = a->width / 2; distance; distance /= 2) {
        ortis_source partners[ORTIS_LANES] = {0};
        for (int lane = 0; lane < a->width; lane++)
            partners[lane] = (ortis_source){sum, lane ^ distance};
        sum = ortis_assemble(a, ORTIS_V_ADD, sum, ortis_arrange(a, partners), 0);
    }
    return sum;
}

/* A term and a shuffle for each addend. A long chain of them also keeps the step waiting, unless it is so
 * long that others fill the time. Narrow vectors have more chains side by side. */
static size_t side_by_side_cost(const ortis_assembler *a, size_t length)
{
    enum { SHORT = 8, LONG = 20 };
    size_t waiting = length < SHORT ? 0 : (length < LONG ? length : LONG) - SHORT;
    return 2 * length + waiting * ortis_vector_latency(ORTIS_V_FUSED) * (size_t)a->width / ORTIS_LANES;
}

/* Sums across the lanes every row above the length at which that is cheapest in all. */
static void shorten_long_rows(ortis_assembler *a, ortis_addends *rows)
{
    enum { FOLDING = 8 };
    size_t cost[ORTIS_LANES], best_cost = SIZE_MAX, best_length = 0;
    for (int lane = 0; lane < a->width; lane++) {
        cost[lane] = FOLDING;
        for (size_t k = 0; k < rows[lane].count; k++)
            cost[lane] += starts_vector(&rows[lane], k);
    }
    for (int longest = 0; longest <= a->width; longest++) {
        size_t length = longest < a->width ? rows[longest].count : 0, total = side_by_side_cost(a, length);
        for (int lane = 0; lane < a->width; lane++)
            total += rows[lane].count > length ? cost[lane] : 0;
        best_length = total < best_cost ? length : best_length;
        best_cost = total < best_cost ? total : best_cost;
    }
    for (int lane = 0; lane < a->width; lane++)
        if (rows[lane].count > best_length) {
            rows[lane].at[0] = (ortis_addend){{sum_across(a, &rows[lane]), lane}, 1};
            rows[lane].count = 1;
        }
}

/* ORTIS_NONE if every constant is zero. */
static uint32_t assemble_seed(ortis_assembler *a, const uint32_t *sums)
{
    double constants[ORTIS_LANES] = {0};
    bool needed = false;
    for (int lane = 0; lane < a->width; lane++) {
        constants[lane] = sums[lane] == ORTIS_NONE ? 0 : a->layout->ir->values.at[sums[lane]].constant;
        needed = needed || constants[lane] != 0;
    }
    return needed ? ortis_assemble_constant(a, ORTIS_REAL, constants) : ORTIS_NONE;
}

uint32_t ortis_assemble_sums(ortis_assembler *a, const uint32_t *sums, uint32_t own_state)
{
    ortis_addends rows[ORTIS_LANES] = {0};
    ortis_lane_set live = 0;
    size_t count = 0;
    for (int lane = 0; lane < a->width; lane++)
        count += sums[lane] == ORTIS_NONE ? 0 : a->layout->ir->values.at[sums[lane]].arity;
    ortis_addend *storage = ORTIS_NEW(a->scope, ortis_addend, count), *next = storage;
    for (int lane = 0; lane < a->width; lane++) {
        if (sums[lane] == ORTIS_NONE)
            continue;
        const ortis_value *sum = &a->layout->ir->values.at[sums[lane]];
        live |= 1U << lane;
        rows[lane] = (ortis_addends){next, sum->arity, sum->arity};
        for (uint32_t k = 0; k < sum->arity; k++)
            *next++ = (ortis_addend){ortis_locate(a, sum->operands[k], lane), sum->weights[k]};
        qsort(rows[lane].at, rows[lane].count, sizeof(ortis_addend), by_source);
    }
    shorten_long_rows(a, rows);
    ortis_vector_terms list = ortis_cover(a, rows);
    ortis_free(storage);
    for (size_t k = 0; k < list.count; k++) {
        list.at[k].any_empty_lanes = own_state == ORTIS_NONE;
        /* The small terms are added up first, so that they are rounded to the state's size only once. */
        list.at[k].comes_last = list.at[k].vector == own_state && a->layout->goal == ORTIS_FEWEST_OPERATIONS;
    }
    return ortis_add_terms(a, assemble_seed(a, sums), &list, live);
}
