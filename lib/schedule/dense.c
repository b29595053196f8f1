/* Where many states meet at one node, each reads all the others, but only through a few sums: that node's
 * voltage and its course over the step. Computing those once makes the cost linear again. */
#include "numeric/low_rank.h"
#include "schedule/lanes.h"

enum { FEWEST_SUMS = 12 };

/* Sums that have the same operands. */
typedef struct family {
    ortis_indices sums;
    bool pays;
    ortis_low_rank factors;
    ortis_indices shared; /* the sums for the basis, once they are made */
} family;

typedef struct sharing {
    ortis_scope *scope;
    ORTIS_LIST(family) families;
    uint32_t *family_of, *row_of; /* for each value */
} sharing;

static void find_families(sharing *s, const ortis_ir *ir)
{
    ortis_map numbers = {0};
    for (uint32_t v = 0; v < ir->values.count; v++) {
        const ortis_value *sum = &ir->values.at[v];
        if (sum->arity < FEWEST_SUMS)
            continue;
        uint32_t number = ortis_map_add(s->scope, &numbers, sum->operands, sum->arity * sizeof *sum->operands,
                                        numbers.count);
        if (number >= s->families.count)
            ORTIS_PUSH(s->scope, s->families, (family){0});
        s->family_of[v] = number;
        s->row_of[v] = (uint32_t)s->families.at[number].sums.count;
        ORTIS_PUSH(s->scope, s->families.at[number].sums, v);
    }
    ortis_map_clear(&numbers);
}

static void factor(ortis_scope *scope, const ortis_ir *ir, family *f)
{
    /* A shared sum is folded across the lanes, and then spread again: about so many terms' worth. */
    enum { FOLDING = 48, HIGHEST_RANK = 16 };
    ortis_dense matrix = {f->sums.count, ir->values.at[f->sums.at[0]].arity, NULL};
    size_t size = matrix.rows * matrix.columns;
    matrix.at = ORTIS_NEW(scope, double, size);
    for (size_t k = 0; k < size; k++)
        matrix.at[k] = ir->values.at[f->sums.at[k / matrix.columns]].weights[k % matrix.columns];
    f->factors = ortis_find_low_rank(scope, &matrix, HIGHEST_RANK);
    size_t cost = f->factors.basis.rows * (matrix.rows + matrix.columns + FOLDING);
    for (size_t k = 0; k < size; k++)
        cost += f->factors.rest.at[k] != 0;
    f->pays = cost < size;
    ortis_free(matrix.at);
}

static uint32_t sum_of(ortis_ir *to, ortis_terms *terms, double constant, const ortis_value *sum,
                       const double *weights, const uint32_t *map)
{
    for (uint32_t k = 0; k < sum->arity; k++)
        ORTIS_PUSH(to->scope, *terms, (ortis_term){map[sum->operands[k]], weights[k]});
    uint32_t made = ortis_ir_sum(to, constant, terms->at, terms->count);
    ortis_free(terms->at);
    return made;
}

static uint32_t share(ortis_ir *to, const ortis_ir *from, uint32_t v, const uint32_t *map, void *context)
{
    const sharing *s = context;
    family *f = s->family_of[v] == ORTIS_NONE ? NULL : &s->families.at[s->family_of[v]];
    if (!f || !f->pays)
        return ORTIS_NONE;
    const ortis_value *sum = &from->values.at[v];
    ortis_terms terms = {0};
    for (size_t k = 0; k < f->factors.basis.rows; k++) {
        if (k == f->shared.count) {
            uint32_t made = sum_of(to, &(ortis_terms){0}, 0, sum, ortis_dense_row(&f->factors.basis, k), map);
            ORTIS_PUSH(s->scope, f->shared, made);
        }
        ORTIS_PUSH(to->scope, terms,
                   (ortis_term){f->shared.at[k], ortis_dense_row(&f->factors.shares, s->row_of[v])[k]});
    }
    return sum_of(to, &terms, sum->constant, sum, ortis_dense_row(&f->factors.rest, s->row_of[v]), map);
}

const ortis_ir *ortis_share_dense_sums(ortis_scope *scope, const ortis_ir *ir)
{
    sharing s = {.scope = scope, .family_of = ortis_alloc_indices(scope, ir->values.count)};
    s.row_of = ORTIS_NEW(scope, uint32_t, ir->values.count);
    find_families(&s, ir);
    bool any = false;
    for (family *f = s.families.at; f && f < s.families.at + s.families.count; f++) {
        if (f->sums.count >= FEWEST_SUMS)
            factor(scope, ir, f);
        any = any || f->pays;
    }
    return any ? ortis_ir_rewrite(scope, ir, share, &s) : ir;
}
