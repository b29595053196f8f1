/* Finds how strongly the error of each value and each weight reaches the outputs, all in one backward run.
 *
 * Each output at each step is weighted with a random sign, and the sum is differentiated in reverse along the
 * simulated trajectory. The mean square of a derivative over several draws of the signs is the squared error
 * that the source causes, summed over outputs and time (Hutchinson's estimate of a trace). For a linear
 * circuit this is the observability Gramian; here it also sees which switch conducts when.
 *
 * A comparison has no derivative. Bits are differentiated as if they were shares, which gives the harm of a
 * flip; its chance is the error over the distance that the operands move in a step. The comparison is then
 * watched like an output, with a scale that makes flips rare enough. The same goes for a floor. */
#include "fpga/size/survey.h"
#include "ir/evaluate.h"
#include "numeric/statistics.h"
#include <math.h>
#include <string.h>

enum { SEED = 2, PATTERNS = 1 << ORTIS_DRAWS };
/* A state that hardly reaches an output is still watched a little, so that it stays within its range. */
static const double STATE_WEIGHT = 3e-3;

typedef ortis_draws draws;

/* A comparison or a floor. */
typedef struct threshold {
    uint32_t value;
    double weight; /* with which it is watched */
    double harm;   /* the squared error that flips cause, for each unit of error in the operands */
    double flips;  /* the same for the number of harmful flips */
} threshold;

typedef struct reversal {
    ortis_scope *scope;
    const ortis_survey *survey;
    const ortis_ir *ir;
    ortis_gains *gains;
    const int *grains;
    double allowed;
    size_t steps, block, weight_count;
    double *states, *trace; /* the latter has all values of a block of steps */
    ortis_evaluator *evaluator;
    ortis_random *random;
    ORTIS_LIST(threshold) thresholds;
    uint32_t *threshold_of;        /* for each value */
    draws *signs;                  /* every pattern of them */
    draws *slopes, *carried;       /* by each value in this step, and by each state in the next */
    draws *biases, *weight_slopes; /* summed over the steps */
    double *noises;
} reversal;

static inline void add(draws *restrict to, double factor, const draws *restrict from)
{
    for (int d = 0; d < ORTIS_DRAWS; d++)
        to->of[d] += factor * from->of[d];
}

static draws random_signs(reversal *r)
{
    return r->signs[ortis_random_bits(r->random) % PATTERNS];
}

/* Zeroed, and each in one line of the cache. */
static draws *new_draws(ortis_scope *scope, size_t count)
{
    return ortis_alloc_aligned(scope, count, sizeof(draws), sizeof(draws));
}

static double table_slope(const ortis_table *table, double x)
{
    size_t low = 0, high = table->count - 1;
    if (!(x > table->x[low] && x < table->x[high]))
        return 0;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(x < table->x[middle] ? &high : &low) = middle;
    }
    return (table->y[high] - table->y[low]) / (table->x[high] - table->x[low]);
}

/* The derivatives of an operation, other than a sum, by its operands. */
static void differentiate(const ortis_ir *ir, const ortis_value *value, const double *values, double *by)
{
    double a = values[value->operands[0]], b = value->arity > 1 ? values[value->operands[1]] : 0;
    switch (value->op) {
    case ORTIS_OP_PRODUCT:
    case ORTIS_OP_AND:
        by[0] = b, by[1] = a;
        break;
    case ORTIS_OP_OR:
        by[0] = 1 - b, by[1] = 1 - a;
        break;
    case ORTIS_OP_QUOTIENT:
        by[0] = 1 / b, by[1] = -a / (b * b);
        break;
    case ORTIS_OP_MIN:
    case ORTIS_OP_MAX:
        /* In a tie, as between the bounds of a conducting switch, the error of either may win. */
        by[0] = a == b ? 0.5 : (a < b) == (value->op == ORTIS_OP_MIN), by[1] = 1 - by[0];
        break;
    case ORTIS_OP_LOOKUP:
        by[0] = table_slope(&ir->tables.at[value->index], a);
        break;
    case ORTIS_OP_NOT:
        by[0] = -1;
        break;
    case ORTIS_OP_SELECT:
        by[0] = b - values[value->operands[2]], by[a != 0 ? 1 : 2] = 1;
        break;
    default:
        break;
    }
}

static double distance(const ortis_value *value, const double *values)
{
    return values[value->operands[0]] - (value->arity > 1 ? values[value->operands[1]] : 0);
}

static void count_flip(threshold *t, const ortis_value *value, double harm, const double *values,
                       const double *before)
{
    double chance = harm > 0 ? 1 / fabs(distance(value, values) - distance(value, before)) : 0;
    t->harm += chance * harm;
    t->flips += chance;
}

/* Hands a value's slope on to its operands, and leaves zero for the step before. */
static void pass_back(reversal *r, uint32_t v, const double *values, const double *before)
{
    const ortis_value *value = &r->ir->values.at[v];
    const draws slope = r->slopes[v];
    r->slopes[v] = (draws){0};
    if (value->op == ORTIS_OP_STATE)
        r->carried[value->index] = slope;
    if (r->threshold_of[v] != ORTIS_NONE && before && values[v] != before[v])
        count_flip(&r->thresholds.at[r->threshold_of[v]], value, ortis_mean_square(&slope), values, before);
    if (value->type == ORTIS_REAL) {
        add(&r->biases[v], 1, &slope);
        r->noises[v] += ortis_mean_square(&slope);
    }
    if (value->op == ORTIS_OP_SUM) {
        draws *by_weight = r->weight_slopes + r->gains->first_weight[v];
        for (uint32_t k = 0; k < value->arity; k++) {
            add(&r->slopes[value->operands[k]], value->weights[k], &slope);
            add(&by_weight[k], values[value->operands[k]], &slope);
        }
    } else if (value->arity) {
        double by[3] = {0};
        differentiate(r->ir, value, values, by);
        for (uint32_t k = 0; k < value->arity; k++)
            if (by[k] != 0 && isfinite(by[k]))
                add(&r->slopes[value->operands[k]], by[k], &slope);
    }
}

/* `before` holds the values of the step before, or is NULL. */
static void step_back(reversal *r, const double *values, const double *before)
{
    const ortis_ir *ir = r->ir;
    for (size_t k = 0; k < ir->states.count; k++) {
        draws signs = random_signs(r);
        add(&r->slopes[ir->states.at[k].next], 1, &r->carried[k]);
        add(&r->slopes[ir->states.at[k].next], STATE_WEIGHT / r->survey->sizes[k], &signs);
    }
    for (size_t k = 0; k < ir->outputs.count; k++) {
        draws signs = random_signs(r);
        add(&r->slopes[ir->outputs.at[k].value], 1 / r->survey->scales[k], &signs);
    }
    for (size_t k = 0; k < r->thresholds.count; k++) {
        const ortis_value *value = &ir->values.at[r->thresholds.at[k].value];
        draws signs = random_signs(r);
        for (uint32_t side = 0; side < value->arity; side++)
            add(&r->slopes[value->operands[side]], r->thresholds.at[k].weight * (side ? -1 : 1), &signs);
    }
    for (uint32_t v = (uint32_t)ir->values.count; v--;)
        pass_back(r, v, values, before);
}

static void run_block(reversal *r, size_t first, size_t count)
{
    for (size_t k = 0; k < count; k++)
        ortis_evaluator_step(r->evaluator, ortis_stimulus_row(&r->survey->stimulus, first + k), r->states,
                             r->trace + k * r->ir->values.count);
}

static void run_back(reversal *r)
{
    size_t values = r->ir->values.count, states = r->ir->states.count;
    memset(r->carried, 0, states * sizeof(draws));
    memset(r->biases, 0, values * sizeof(draws));
    memset(r->noises, 0, values * sizeof(double));
    memset(r->weight_slopes, 0, r->weight_count * sizeof(draws));
    for (size_t block = (r->steps + r->block - 1) / r->block; block--;) {
        size_t first = block * r->block, count = r->steps - first < r->block ? r->steps - first : r->block;
        memcpy(r->states, r->survey->checkpoints + block * states, states * sizeof(double));
        run_block(r, ortis_block_start(r->survey, block), count);
        for (size_t k = count; k--;)
            step_back(r, r->trace + k * values, k ? r->trace + (k - 1) * values : NULL);
        /* Slopes that die away would turn subnormal, and slow. */
        for (size_t k = 0; k < states; k++)
            if (ortis_mean_square(&r->carried[k]) < 1e-100)
                r->carried[k] = (draws){0};
    }
}

/* A threshold that this run never crosses must still trip at about the right level. */
static void list_thresholds(reversal *r)
{
    const double lenience = 16, least = 1e-6; /* below which an operand is rounding noise */
    r->threshold_of = ortis_alloc_indices(r->scope, r->ir->values.count);
    for (uint32_t v = 0; v < r->ir->values.count; v++) {
        const ortis_value *value = &r->ir->values.at[v];
        if ((value->op != ORTIS_OP_LESS && value->op != ORTIS_OP_FLOOR) || r->grains[v] != ORTIS_NONE)
            continue;
        double peak = value->op == ORTIS_OP_FLOOR ? 1 : 0;
        for (uint32_t k = 0; k < value->arity; k++)
            peak = fmax(peak, r->survey->peaks[value->operands[k]]);
        r->threshold_of[v] = (uint32_t)r->thresholds.count;
        ORTIS_PUSH(r->scope, r->thresholds, (threshold){v, peak > least ? 1 / (lenience * peak) : 0, 0, 0});
    }
}

/* An error e in a threshold's operands is small enough if e * harm stays within allowed^2, or if a whole run
 * seldom has a flip. Watching it with the weight w holds e below allowed / w. Returns whether a weight rose
 * so far that it takes another run. */
static bool reweigh(reversal *r)
{
    const double seldom = 0.02;
    bool rose = false;
    for (size_t k = 0; k < r->thresholds.count; k++) {
        threshold *t = &r->thresholds.at[k];
        double needed = fmin(t->harm / (double)r->steps / r->allowed, r->allowed * t->flips / seldom);
        rose = rose || needed > 2 * t->weight;
        t->weight = fmax(t->weight, needed);
    }
    return rose;
}

/* A linearisation that diverges asks for all the precision that there is. */
static double gain_of(const reversal *r, double squares)
{
    return isfinite(squares) ? fmin(sqrt(squares / (double)r->steps), 1e60) : 1e60;
}

static void find_gains(ortis_scope *scratch, void *context)
{
    reversal *r = context;
    size_t values = r->ir->values.count;
    r->scope = scratch;
    r->evaluator = ortis_evaluator_create(scratch, r->ir);
    r->random = ortis_random_create(scratch, SEED);
    r->slopes = new_draws(scratch, values);
    r->biases = new_draws(scratch, values);
    r->noises = ORTIS_NEW(scratch, double, values);
    r->carried = new_draws(scratch, r->ir->states.count);
    r->weight_slopes = r->gains->weight_draws;
    r->signs = new_draws(scratch, PATTERNS);
    for (int pattern = 0; pattern < PATTERNS; pattern++)
        for (int d = 0; d < ORTIS_DRAWS; d++)
            r->signs[pattern].of[d] = pattern >> d & 1 ? 1 : -1;
    r->trace = ORTIS_NEW(scratch, double, r->block *values);
    r->states = ORTIS_NEW(scratch, double, r->ir->states.count);
    list_thresholds(r);
    run_back(r);
    if (reweigh(r))
        run_back(r);
    for (size_t v = 0; v < values; v++)
        r->gains->of_values[v] = gain_of(r, r->noises[v] + ortis_mean_square(&r->biases[v]));
    for (size_t k = 0; k < r->weight_count; k++) {
        r->gains->of_weights[k] = gain_of(r, ortis_mean_square(&r->weight_slopes[k]));
        for (int d = 0; d < ORTIS_DRAWS; d++)
            r->weight_slopes[k].of[d] /= sqrt((double)r->steps);
    }
}

ortis_gains ortis_survey_gains(ortis_scope *scope, const ortis_survey *survey, const int *grains,
                               double allowed)
{
    const ortis_ir *ir = survey->ir;
    ortis_gains gains = {.of_values = ORTIS_NEW(scope, double, ir->values.count),
                         .first_weight = ORTIS_NEW(scope, size_t, ir->values.count + 1)};
    reversal r = {.survey = survey, .ir = ir, .gains = &gains, .grains = grains, .allowed = allowed};
    for (size_t v = 0; v < ir->values.count; v++)
        gains.first_weight[v + 1] = r.weight_count += ir->values.at[v].weights ? ir->values.at[v].arity : 0;
    gains.weight_draws = new_draws(scope, r.weight_count);
    gains.of_weights = ORTIS_NEW(scope, double, r.weight_count);
    r.steps = survey->reversible_steps;
    r.block = survey->block;
    ortis_with_scratch(scope, find_gains, &r);
    return gains;
}
