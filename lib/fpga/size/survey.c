/* Runs the IR in double precision, and keeps each value's span and samples of the outputs. */
#include "fpga/size/survey.h"
#include "ir/evaluate.h"
#include "numeric/statistics.h"
#include <math.h>
#include <string.h>

enum { MAX_SAMPLES = 1 << 22, MIN_SAMPLE_ROWS = 256, MAX_SAMPLE_ROWS = 1 << 14 };

size_t ortis_step_work(const ortis_ir *ir)
{
    size_t work = ir->values.count;
    for (size_t v = 0; v < ir->values.count; v++)
        work += ir->values.at[v].arity;
    return work;
}

/* Periods are mostly round numbers of steps. A stride that shares no small factor with them sees each phase.
 */
static size_t choose_stride(size_t steps, size_t outputs)
{
    size_t rows = MAX_SAMPLES / (outputs + 1);
    rows = rows < MIN_SAMPLE_ROWS ? MIN_SAMPLE_ROWS : rows > MAX_SAMPLE_ROWS ? MAX_SAMPLE_ROWS : rows;
    size_t stride = (steps + rows - 1) / rows;
    while (stride % 2 == 0 || stride % 3 == 0 || stride % 5 == 0)
        stride++;
    return stride;
}

/* The largest magnitude among the states and outputs of each unit. */
typedef struct units {
    ortis_map names;
    ORTIS_LIST(double) largest;
    double overall;
} units;

static double largest_of(ortis_scope *scope, units *u, const char *unit, double another)
{
    if (!*unit)
        return 0;
    uint32_t k = ortis_map_add(scope, &u->names, unit, strlen(unit), u->largest.count);
    if (k == u->largest.count)
        ORTIS_PUSH(scope, u->largest, 0);
    u->overall = fmax(u->overall, another);
    return u->largest.at[k] = fmax(u->largest.at[k], another);
}

/* Where all of a kind are rounding noise, as is the only current while it is blocked, the circuit sets the
 * size. */
static double size_of_kind(ortis_scope *scope, units *u, const char *unit, double own_peak)
{
    const double noise = 1e-12, share_if_noise = 1e-2;
    double largest = fmax(largest_of(scope, u, unit, 0), own_peak);
    return largest > noise * u->overall ? largest : share_if_noise * u->overall;
}

/* An output's range leaves out rare extremes: a spike of one step, or the jump with which the sources come
 * on. One that hardly moves is measured against the signals of its kind, since a share of nothing cannot be
 * met. */
static double scale_of(const ortis_survey *survey, size_t output, double largest, double *room)
{
    const double still = 1e-9, least_share = 1e-5, share_if_still = 1e-2;
    size_t width = survey->ir->outputs.count, count = survey->sample_count;
    if (survey->ir->outputs.at[output].type == ORTIS_BIT || largest == 0 || survey->diverged_at)
        return 1;
    ortis_span span = survey->spans[survey->ir->outputs.at[output].value];
    double range = fmax(ortis_trimmed_range(survey->samples + output, width, count, count / 200, room),
                        (span.high - span.low) / 256);
    return range < still * largest ? share_if_still * largest : fmax(range, least_share * largest);
}

/* Two rounds carry the answer through a state that was computed a step ahead. */
static double *find_useful_peaks(ortis_scope *scope, const ortis_ir *ir, const double *peaks)
{
    double *useful = ORTIS_NEW(scope, double, ir->values.count);
    for (size_t k = 0; k < ir->outputs.count; k++)
        useful[ir->outputs.at[k].value] = peaks[ir->outputs.at[k].value];
    for (int round = 0; round < 2; round++) {
        for (size_t k = 0; k < ir->states.count; k++)
            useful[ir->states.at[k].next] =
                fmax(useful[ir->states.at[k].next], useful[ir->states.at[k].value]);
        for (size_t v = ir->values.count; v--;) {
            const ortis_value *value = &ir->values.at[v];
            bool chooses =
                value->op == ORTIS_OP_MIN || value->op == ORTIS_OP_MAX || value->op == ORTIS_OP_SELECT;
            for (uint32_t k = 0; k < value->arity; k++) {
                uint32_t of = value->operands[k];
                useful[of] = fmax(useful[of], chooses ? fmin(peaks[of], useful[v]) : peaks[of]);
            }
        }
    }
    return useful;
}

static void summarize(ortis_scope *scope, ortis_survey *survey)
{
    const ortis_ir *ir = survey->ir;
    survey->peaks = ORTIS_NEW(scope, double, ir->values.count);
    survey->scales = ORTIS_NEW(scope, double, ir->outputs.count);
    survey->largest = ORTIS_NEW(scope, double, ir->states.count);
    survey->sizes = ORTIS_NEW(scope, double, ir->states.count);
    for (size_t v = 0; v < ir->values.count; v++) {
        double peak = fmax(-survey->spans[v].low, survey->spans[v].high);
        survey->peaks[v] = isfinite(peak) ? peak : 0;
    }
    survey->useful = find_useful_peaks(scope, ir, survey->peaks);
    units u = {0};
    double *room = ORTIS_NEW(scope, double, survey->sample_count);
    for (size_t k = 0; k < ir->states.count; k++)
        largest_of(scope, &u, ir->states.at[k].unit, survey->peaks[ir->states.at[k].value]);
    for (size_t k = 0; k < ir->outputs.count; k++)
        largest_of(scope, &u, ir->outputs.at[k].unit, survey->peaks[ir->outputs.at[k].value]);
    for (size_t k = 0; k < ir->outputs.count; k++)
        survey->scales[k] = scale_of(
            survey, k,
            size_of_kind(scope, &u, ir->outputs.at[k].unit, survey->peaks[ir->outputs.at[k].value]), room);
    for (size_t k = 0; k < ir->states.count; k++) {
        const double least_share = 1e-3;
        double peak = survey->peaks[ir->states.at[k].value];
        survey->largest[k] = size_of_kind(scope, &u, ir->states.at[k].unit, peak);
        double size = fmax(peak, least_share * survey->largest[k]);
        survey->sizes[k] = size > 0 ? size : 1;
    }
}

/* The backward run covers as many steps as a fixed amount of work allows. */
static void plan_checkpoints(ortis_scope *scope, ortis_survey *survey, bool all_reversible)
{
    const double most_work = 4e8, fewest_steps = 4096;
    double affordable =
        all_reversible ? INFINITY : fmax(most_work / (double)ortis_step_work(survey->ir), fewest_steps);
    survey->reversible_steps = (size_t)fmin((double)survey->stimulus.steps, affordable);
    survey->block = (size_t)sqrt((double)survey->reversible_steps) + 1;
    survey->checkpoints = ORTIS_NEW(scope, double, survey->block * survey->ir->states.count);
}

size_t ortis_block_start(const ortis_survey *survey, size_t block)
{
    size_t gaps = (survey->reversible_steps - 1) / survey->block,
           left_out = survey->stimulus.steps - survey->reversible_steps;
    return block * survey->block + (gaps ? block * left_out / gaps : 0);
}

ortis_survey ortis_survey_run(ortis_scope *scope, const ortis_ir *ir, ortis_stimulus stimulus,
                              bool all_reversible)
{
    size_t width = ir->outputs.count, count = ir->values.count;
    ortis_survey survey = {ir, stimulus, .stride = choose_stride(stimulus.steps, width)};
    ortis_span *spans = survey.spans = ORTIS_NEW(scope, ortis_span, count);
    survey.samples = ORTIS_NEW(scope, double, stimulus.steps / survey.stride * width);
    double *states = ORTIS_NEW(scope, double, ir->states.count), *values = ORTIS_NEW(scope, double, count);
    for (size_t k = 0; k < ir->states.count; k++)
        states[k] = ir->states.at[k].initial;
    for (size_t v = 0; v < count; v++)
        spans[v] = (ortis_span){INFINITY, -INFINITY};
    plan_checkpoints(scope, &survey, all_reversible);
    ortis_evaluator *evaluator = ortis_evaluator_create(scope, ir);

    for (size_t step = 1, block = 0, start = 0; step <= stimulus.steps; step++) {
        if (step - 1 == start && block * survey.block < survey.reversible_steps) {
            memcpy(survey.checkpoints + block * ir->states.count, states, ir->states.count * sizeof(double));
            start = ortis_block_start(&survey, ++block);
        }
        ortis_evaluator_step(evaluator, ortis_stimulus_row(&stimulus, step - 1), states, values);
        for (size_t v = 0; v < count; v++) {
            spans[v].low = values[v] < spans[v].low ? values[v] : spans[v].low;
            spans[v].high = values[v] > spans[v].high ? values[v] : spans[v].high;
        }
        if (step % survey.stride)
            continue;
        for (size_t k = 0; k < width; k++)
            survey.samples[survey.sample_count * width + k] = values[ir->outputs.at[k].value];
        survey.sample_count++;
        for (size_t k = 0; k < ir->states.count; k++)
            survey.diverged_at = fabs(states[k]) < 1e30 ? survey.diverged_at : step;
        if (survey.diverged_at)
            break;
    }
    summarize(scope, &survey);
    return survey;
}
