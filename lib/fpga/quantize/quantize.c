/* The search for word lengths: price the errors, lower, measure, and tighten until the target holds. */
#include "fpga/quantize/quantize.h"
#include "base/text.h"
#include "fpga/fixed/machine.h"
#include "fpga/fixed/reals.h"
#include "fpga/quantize/study.h"
#include "numeric/statistics.h"
#include <math.h>

enum { MAX_ATTEMPTS = 7, MAX_VECTORS = 1000, MAX_VECTOR_WORDS = 20000 };
/* The rest of the accuracy is left for other stimuli, and for the error of the method itself. */
static const double GOOD_ENOUGH = 0.4;

typedef struct search {
    ortis_scope *owner;
    ortis_study study;
    ortis_quantized result;
    ortis_error overflow; /* in the latest attempt */
    double feared;
    bool widen;
} search;

/* A state that is computed afresh in each step needs no saturation once its word holds all that can come. */
static void widen_limits(search *s, const double *reaches)
{
    const double most = 8;
    for (size_t k = 0; k < s->study.ir->states.count; k++) {
        ortis_limit *limit = &s->study.sizing.limits[s->study.ir->states.at[k].value];
        bool is_settled =
            limit->declared_as || s->study.sizing.exact.ends[s->study.ir->states.at[k].value] > 0;
        if (!is_settled && reaches[k] > limit->span.high && reaches[k] < most * limit->span.high)
            limit->span = (ortis_span){-reaches[k], reaches[k]};
    }
}

static void rehearse(ortis_scope *scratch, void *context)
{
    search *s = context;
    ortis_lowered lowered = ortis_lower_to_fixed(scratch, &s->study.sizing);
    s->feared = lowered.feared;
    if (s->widen)
        widen_limits(s, lowered.reaches);
}

/* The error grows about in step with the share. */
static void choose_share(search *s)
{
    enum { ROUNDS = 5, WIDENING_ROUNDS = 2 };
    s->study.sizing.share = s->study.allowed / sqrt(4.0 * (double)ortis_step_work(s->study.ir));
    for (int round = 0; round < ROUNDS; round++) {
        s->widen = round < WIDENING_ROUNDS;
        ortis_with_scratch(s->study.scope, rehearse, s);
        double factor = fmin(fmax(s->study.allowed / s->feared, 0.25), 4);
        s->study.sizing.share =
            fmin(s->study.sizing.share * (round < 3 ? factor : sqrt(factor)), s->study.allowed / 8);
    }
}

typedef struct attempt {
    search *search;
    const ortis_fixed *fixed;
    double *differences;
    size_t steps, rows;
    uint32_t check;
} attempt;

static void run_fixed(ortis_scope *scope, void *context)
{
    attempt *a = context;
    const ortis_survey *survey = &a->search->study.survey;
    const ortis_fixed *f = a->fixed;
    size_t width = f->outputs.count;
    ortis_fixed_machine *machine = ortis_fixed_machine_create(scope, f);
    int64_t *inputs = ORTIS_NEW(scope, int64_t, f->inputs.count), *outputs = ORTIS_NEW(scope, int64_t, width);
    while (a->steps < survey->stimulus.steps) {
        uint32_t input =
            ortis_fixed_encode_inputs(f, ortis_stimulus_row(&survey->stimulus, a->steps), inputs);
        if (input != ORTIS_NONE)
            ortis_fixed_fail_input(scope, f, input, a->steps);
        a->check = ortis_fixed_machine_tick(machine, inputs);
        if (a->check != ORTIS_NONE)
            ortis_fixed_fail_check(scope, f, a->check, a->steps);
        if (++a->steps % survey->stride)
            continue;
        double *row = a->differences + a->rows * width;
        ortis_fixed_machine_read(machine, outputs);
        ortis_fixed_decode_outputs(f, outputs, row);
        for (size_t k = 0; k < width; k++)
            row[k] -= survey->samples[a->rows * width + k];
        a->rows++;
    }
}

/* Whether double precision leaves the range too, so that no word length would help. */
static bool is_declared_and_left(const search *s, const char *name)
{
    for (size_t v = 0; v < s->study.ir->values.count; v++) {
        const ortis_limit *limit = &s->study.sizing.limits[v];
        if (limit->declared_as == name && (s->study.survey.spans[v].low < limit->span.low ||
                                           s->study.survey.spans[v].high > limit->span.high))
            return true;
    }
    return false;
}

static void measure(ortis_scope *scratch, search *s, const ortis_fixed *fixed, ortis_quantized *q)
{
    size_t width = fixed->outputs.count;
    attempt a = {s, fixed, ORTIS_NEW(scratch, double, s->study.survey.sample_count *width),
                 .check = ORTIS_NONE};
    ortis_scope run = {0};
    ortis_status status = ortis_guard(&run, run_fixed, &a);
    ortis_scope_close(&run);
    bool declared = a.check != ORTIS_NONE && is_declared_and_left(s, fixed->checks.at[a.check].name);
    if (status != ORTIS_OK && (a.check == ORTIS_NONE || (declared && !q->own_stimulus)))
        ortis_adopt(scratch, &run.error);
    s->overflow = declared ? (ortis_error){0} : run.error;
    q->cut_short_by = declared ? fixed->checks.at[a.check].name : NULL;
    q->steps = a.steps;
    q->errors = ORTIS_NEW(scratch, double, width);
    q->worst = s->overflow.status != ORTIS_OK ? INFINITY : 0;
    for (size_t k = 0; a.rows && k < width; k++) {
        q->errors[k] = ortis_root_mean_square(a.differences + k, width, a.rows) / s->study.survey.scales[k];
        q->worst = fmax(q->worst, q->errors[k]);
    }
    q->measured = width ? ortis_root_mean_square(q->errors, 1, width) : 0;
}

/* Moves a result out of a scratch scope, with the strings that lowering made up. */
static void keep(ortis_scope *scope, ortis_quantized *q)
{
    ortis_fixed *f = ortis_fixed_prune(scope, q->fixed);
    q->fixed = f;
    q->errors = ortis_copy(scope, q->errors, f->outputs.count, sizeof(double));
    for (size_t v = 0; v < f->values.count; v++)
        if (f->values.at[v].note)
            f->values.at[v].note = ortis_format(scope, "%s", f->values.at[v].note);
    for (size_t k = 0; k < f->checks.count; k++)
        f->checks.at[k].name = ortis_format(scope, "%s", f->checks.at[k].name);
}

/* A later attempt replaces the result only if that missed the accuracy, or if it is good enough itself. */
static void try_share(ortis_scope *scratch, void *context)
{
    search *s = context;
    size_t width = s->study.ir->outputs.count;
    ortis_lowered lowered = ortis_lower_to_fixed(scratch, &s->study.sizing);
    ortis_quantized q = s->result;
    measure(scratch, s, ortis_fixed_prune(scratch, lowered.fixed), &q);
    double accuracy = s->study.options->accuracy, before = s->result.fixed ? s->result.worst : INFINITY;
    s->study.sizing.share *= fmin(fmax(GOOD_ENOUGH / 2 * accuracy / q.worst, 1.0 / 32), 0.5);
    if (s->result.fixed && q.worst > GOOD_ENOUGH * accuracy && (before <= accuracy || q.worst >= before))
        return;
    q.fixed = lowered.fixed;
    q.predicted = lowered.predicted / sqrt(fmax((double)width, 1));
    keep(s->study.scope, &q);
    s->result = q;
}

static void refuse(const search *s)
{
    const ortis_quantized *q = &s->result;
    size_t worst = 0;
    if (isinf(q->worst))
        ortis_adopt(s->study.scope, &s->overflow);
    for (size_t k = 0; k < s->study.ir->outputs.count; k++)
        worst = q->errors[k] > q->errors[worst] ? k : worst;
    ortis_fail(
        s->study.scope, ORTIS_ERROR_UNSUPPORTED, NULL,
        "an accuracy of %g cannot be met with words of up to %d bits: at best, %s is off by %.2g of its "
        "range; ask for less, or leave that output out of the probes",
        s->study.options->accuracy, ORTIS_MAX_WIDTH, s->study.ir->outputs.at[worst].name, q->worst);
}

static void keep_vectors(search *s)
{
    ortis_quantized *q = &s->result;
    size_t width = s->study.ir->inputs.count,
           count = MAX_VECTOR_WORDS / (width + s->study.ir->outputs.count + 1) + 16;
    q->vector_count = count = count < MAX_VECTORS ? count : MAX_VECTORS;
    ortis_stimulus stimulus = ortis_study_short_stimulus(&s->study, count);
    q->vectors = ORTIS_NEW(s->owner, int64_t, count * width);
    for (size_t k = 0; k < count; k++)
        ortis_fixed_encode_inputs(q->fixed, ortis_stimulus_row(&stimulus, k), q->vectors + k * width);
}

static void find_words(ortis_scope *scratch, void *context)
{
    search *s = context;
    s->study.scope = scratch;
    ortis_study_run(&s->study);
    s->result.own_stimulus = s->study.own_stimulus;
    choose_share(s);
    ortis_with_scratch(scratch, try_share, s);
    /* If the miss comes from steps that the gains left out, tightening all words alike would waste area. */
    if (s->result.worst > s->study.options->accuracy && ortis_study_to_the_end(&s->study))
        choose_share(s);
    for (int k = 1; k < MAX_ATTEMPTS && s->result.worst > GOOD_ENOUGH * s->study.options->accuracy; k++)
        ortis_with_scratch(scratch, try_share, s);
    if (s->result.worst > s->study.options->accuracy)
        refuse(s);
    keep(s->owner, &s->result);
    s->result.scales =
        ortis_copy(s->owner, s->study.survey.scales, s->study.ir->outputs.count, sizeof(double));
    keep_vectors(s);
}

ortis_quantized ortis_quantize(ortis_scope *scope, const ortis_ir *ir, const ortis_hardware_options *options)
{
    search s = {.owner = scope, .study.options = options};
    s.study.ir = ortis_retime(scope, ir, &s.result.aheads);
    ortis_with_scratch(scope, find_words, &s);
    return s.result;
}
