/* Two rewrites that leave one multiplication on most paths.
 *
 * A weighted sum of states that feeds another multiplication is computed a step early, and becomes a state.
 * A weight on a sum that has weights of its own is multiplied out. */
#include "fpga/size/retime.h"
#include "base/text.h"
#include <math.h>

/* Multiplying out may make a sum this many times as long, plus a few terms. */
enum { GROWTH = 4, SPARE_TERMS = 24 };

/* Whether the weight is more than two shifts and an add. */
static bool needs_multiplier(double weight)
{
    int exponent = 0;
    double mantissa = fabs(frexp(weight, &exponent));
    double rest = fabs(mantissa - (mantissa < 0.75 ? 0.5 : 1));
    return rest != 0 && frexp(rest, &exponent) != 0.5;
}

static bool multiplies(const ortis_value *value, uint32_t operand)
{
    if (value->op == ORTIS_OP_SUM)
        return needs_multiplier(value->weights[operand]);
    return value->op == ORTIS_OP_PRODUCT || value->op == ORTIS_OP_QUOTIENT || value->op == ORTIS_OP_LOOKUP;
}

/* For each value, whether a multiplication follows it within the step. */
static bool *find_factors(ortis_scope *scope, const ortis_ir *ir)
{
    bool *factor = ORTIS_NEW(scope, bool, ir->values.count);
    for (size_t v = ir->values.count; v--;) {
        const ortis_value *value = &ir->values.at[v];
        for (uint32_t k = 0; k < value->arity; k++)
            factor[value->operands[k]] |= factor[v] || multiplies(value, k);
    }
    return factor;
}

static bool is_weighted_sum_of_states(const ortis_ir *ir, const ortis_value *value)
{
    bool weighted = false;
    for (uint32_t k = 0; value->op == ORTIS_OP_SUM && k < value->arity; k++) {
        if (ir->values.at[value->operands[k]].op != ORTIS_OP_STATE)
            return false;
        weighted = weighted || needs_multiplier(value->weights[k]);
    }
    return weighted;
}

static const ortis_state *state_read_by(const ortis_ir *ir, uint32_t value)
{
    return &ir->states.at[ir->values.at[value].index];
}

typedef struct advancing {
    const bool *factor;
    ortis_aheads *aheads;
    ortis_indices sums, states; /* of those, in the new IR */
} advancing;

static uint32_t advance_sum(ortis_ir *to, const ortis_ir *from, uint32_t v, const uint32_t *map,
                            void *context)
{
    advancing *a = context;
    const ortis_value *sum = &from->values.at[v];
    if (!a->factor[v] || !is_weighted_sum_of_states(from, sum))
        return ORTIS_NONE;
    double initial = sum->constant;
    uint32_t strongest = 0;
    for (uint32_t k = 0; k < sum->arity; k++) {
        initial += sum->weights[k] * state_read_by(from, sum->operands[k])->initial;
        strongest = fabs(sum->weights[k]) > fabs(sum->weights[strongest]) ? k : strongest;
    }
    const char *name = ortis_format(to->scope, "%s.ahead(%zu)",
                                    state_read_by(from, sum->operands[strongest])->name, a->sums.count);
    uint32_t state = ortis_ir_add_state(to, name, "", ORTIS_REAL, initial);
    ORTIS_PUSH(to->scope, a->sums, ortis_ir_remake(to, from, v, map));
    ORTIS_PUSH(to->scope, a->states, state);
    ORTIS_PUSH(to->scope, *a->aheads, (ortis_ahead){name, v});
    return state;
}

static ortis_ir *advance_sums(ortis_scope *scope, const ortis_ir *ir, ortis_aheads *aheads)
{
    advancing a = {.factor = find_factors(scope, ir), .aheads = aheads};
    ortis_ir *to = ortis_ir_rewrite(scope, ir, advance_sum, &a);
    uint32_t *nexts = ortis_alloc_indices(scope, to->values.count);
    for (size_t k = 0; k < to->states.count; k++)
        nexts[to->states.at[k].value] = to->states.at[k].next;
    for (size_t k = 0; k < a.sums.count; k++) {
        to->component = to->values.at[a.states.at[k]].component;
        ortis_ir_set_next(to, a.states.at[k], ortis_ir_remake(to, to, a.sums.at[k], nexts));
    }
    ortis_check(scope);
    return to;
}

typedef struct flattening {
    ortis_scope *scope;
    ORTIS_LIST(bool) weighted; /* for each new value, whether it is a sum with a multiplication in it */
    ortis_terms terms, pending;
} flattening;

static bool is_weighted(flattening *f, const ortis_ir *ir, uint32_t value)
{
    while (f->weighted.count <= value) {
        const ortis_value *v = &ir->values.at[f->weighted.count];
        bool weighted = false;
        for (uint32_t k = 0; v->op == ORTIS_OP_SUM && k < v->arity; k++)
            weighted = weighted || needs_multiplier(v->weights[k]) || f->weighted.at[v->operands[k]];
        ORTIS_PUSH(f->scope, f->weighted, weighted);
    }
    return f->weighted.at[value];
}

static uint32_t flatten_sum(ortis_ir *to, const ortis_ir *from, uint32_t v, const uint32_t *map,
                            void *context)
{
    flattening *f = context;
    const ortis_value *sum = &from->values.at[v];
    if (sum->op != ORTIS_OP_SUM)
        return ORTIS_NONE;
    double constant = sum->constant;
    size_t visits = 0, limit = (size_t)GROWTH * sum->arity + SPARE_TERMS;
    f->terms.count = f->pending.count = 0;
    for (uint32_t k = 0; k < sum->arity; k++)
        ORTIS_PUSH(f->scope, f->pending, (ortis_term){map[sum->operands[k]], sum->weights[k]});
    while (f->pending.count) {
        ortis_term term = f->pending.at[--f->pending.count];
        if (!needs_multiplier(term.weight) || !is_weighted(f, to, term.value)) {
            ORTIS_PUSH(f->scope, f->terms, term);
            continue;
        }
        const ortis_value *inner = &to->values.at[term.value];
        visits += inner->arity;
        if (visits > GROWTH * limit)
            return ORTIS_NONE;
        constant += term.weight * inner->constant;
        for (uint32_t k = 0; k < inner->arity; k++)
            ORTIS_PUSH(f->scope, f->pending,
                       (ortis_term){inner->operands[k], term.weight * inner->weights[k]});
    }
    uint32_t flat = ortis_ir_sum(to, constant, f->terms.at, f->terms.count);
    return to->values.at[flat].arity <= limit ? flat : ORTIS_NONE;
}

ortis_ir *ortis_retime(ortis_scope *scope, const ortis_ir *ir, ortis_aheads *aheads)
{
    flattening f = {.scope = scope};
    const ortis_ir *flat = ortis_ir_rewrite(scope, advance_sums(scope, ir, aheads), flatten_sum, &f);
    return ortis_ir_rewrite(scope, flat, NULL, NULL);
}
