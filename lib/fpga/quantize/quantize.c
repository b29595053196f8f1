/* The search for word lengths: survey, price the errors, lower, measure, and tighten until the target holds.
 */
#include "fpga/quantize/quantize.h"
#include "base/text.h"
#include "fpga/fixed/machine.h"
#include "numeric/statistics.h"
#include <math.h>
#include <string.h>

enum { SHORTEST_OWN_RUN = 1 << 14, MAX_ATTEMPTS = 7, MAX_VECTORS = 1000, MAX_VECTOR_WORDS = 20000 };
/* Fewer rows are settings that are meant to hold. */
enum { FEWEST_ROWS_OF_A_RUN = 100 };
/* Our own run is not made longer than this much work. */
static const double MAX_OWN_WORK = 2e8;
/* The rest of the accuracy is left for other stimuli, and for the error of the method itself. */
static const double GOOD_ENOUGH = 0.4;

typedef struct search {
    ortis_scope *owner, *scope;
    const ortis_ir *ir;
    const ortis_hardware_options *options;
    ortis_survey survey;
    ortis_sizing sizing;
    double allowed; /* the outputs' errors, added as squares */
    ortis_quantized result;
    ortis_error overflow; /* in the latest attempt */
    double feared;
    bool widen;
} search;

static void check_finite(const search *s, const ortis_survey *survey)
{
    if (survey->diverged_at)
        ortis_fail(s->scope, ORTIS_ERROR_UNSTABLE, NULL,
                   "the sizing run diverges in double precision by t = %g s, so no word is wide enough",
                   (double)survey->diverged_at * s->ir->time_step);
}

/* The spans that our own stimulus keeps the inputs within. `seen` is the user's run, or NULL. */
static ortis_span *input_spans(const search *s, const ortis_survey *seen)
{
    ortis_span *spans = ORTIS_NEW(s->scope, ortis_span, s->ir->inputs.count);
    for (size_t k = 0; k < s->ir->inputs.count; k++) {
        const ortis_port *port = &s->ir->inputs.at[k];
        const ortis_limit *limit = &s->sizing.limits[port->value];
        if (port->type == ORTIS_REAL && !limit->declared_as && !seen)
            ortis_fail(s->scope, ORTIS_ERROR_ARGUMENT, NULL,
                       "the analog input %s has no range, so no word can be sized for it: give a stimulus "
                       "(--inputs FILE.csv) or declare its range (--range %s=LOW:HIGH)",
                       port->name, port->name);
        spans[k] = limit->declared_as || !seen ? limit->span : seen->spans[port->value];
    }
    return spans;
}

/* On our own stimulus within the spans or, if those are NULL, on the user's. */
static ortis_survey run(const search *s, const ortis_span *spans, size_t steps)
{
    ortis_stimulus given = {steps, s->ir->inputs.count, s->options->stimulus,
                            .row_count = s->options->stimulus_rows};
    return ortis_survey_run(s->scope, s->ir,
                            spans ? ortis_stimulus_invent(s->scope, s->ir, spans, steps) : given);
}

/* Doubles the run for as long as that drives a state much further. */
static ortis_survey settled_run(const search *s, const ortis_span *spans)
{
    const double much = 1.4;
    ortis_survey survey = run(s, spans, SHORTEST_OWN_RUN / 2);
    for (bool grew = true; grew && !survey.diverged_at;) {
        ortis_survey longer = run(s, spans, 2 * survey.stimulus.steps);
        grew = false;
        for (size_t k = 0; k < s->ir->states.count; k++)
            grew = grew || longer.sizes[k] > much * survey.sizes[k];
        grew = grew && 2.0 * (double)longer.stimulus.steps * (double)ortis_step_work(s->ir) < MAX_OWN_WORK;
        ortis_free(survey.samples);
        ortis_free(survey.checkpoints);
        survey = longer;
    }
    return survey;
}

static double *larger_of(ortis_scope *scope, const double *a, const double *b, size_t count)
{
    double *larger = ORTIS_NEW(scope, double, count);
    for (size_t k = 0; k < count; k++)
        larger[k] = fmax(a[k], b[k]);
    return larger;
}

/* The user's run may never open a switch or trip a converter, so the words are made good for ours as well. */
static void add_spare_run(search *s, ortis_survey *spare)
{
    size_t count = s->ir->values.count;
    for (size_t k = 0; k < s->ir->outputs.count; k++)
        spare->scales[k] = fmax(spare->scales[k], s->survey.scales[k]);
    ortis_gains *gains = &s->sizing.gains,
                other = ortis_survey_gains(s->scope, spare, s->sizing.exact.grains, s->allowed);
    gains->of_values = larger_of(s->scope, gains->of_values, other.of_values, count);
    gains->of_weights = larger_of(s->scope, gains->of_weights, other.of_weights, gains->first_weight[count]);
    double *peaks = ortis_copy(s->scope, s->survey.peaks, count, sizeof(double));
    for (size_t v = 0; v < count; v++)
        peaks[v] = peaks[v] > 0 ? peaks[v] : spare->peaks[v];
    s->sizing.peaks = peaks;
}

static double *find_caps(const search *s)
{
    const double least_share = 1e-4;
    double *caps = ORTIS_NEW(s->scope, double, s->ir->values.count);
    for (size_t v = 0; v < s->ir->values.count; v++) {
        double useful = s->survey.useful[v], peak = s->survey.peaks[v];
        caps[v] = useful > 0 && useful < peak / 2 ? fmax(useful, least_share * peak) : INFINITY;
    }
    return caps;
}

static void analyse(search *s)
{
    const ortis_hardware_options *o = s->options;
    const ortis_ir *ir = s->ir;
    bool own = s->result.own_stimulus = !o->stimulus_rows || !ir->inputs.count;
    size_t steps = o->steps || o->stimulus_rows < FEWEST_ROWS_OF_A_RUN ? o->steps : o->stimulus_rows;
    s->sizing.exact = ortis_find_exact(s->scope, ir);
    s->sizing.limits = ortis_declared_limits(s->scope, ir, o);
    const ortis_span *spans = own ? input_spans(s, NULL) : NULL;
    s->survey = steps ? run(s, spans, steps) : settled_run(s, spans);
    check_finite(s, &s->survey);
    for (size_t k = 0; k < ir->outputs.count; k++) {
        const ortis_limit *limit = &s->sizing.limits[ir->outputs.at[k].value];
        if (limit->declared_as)
            s->survey.scales[k] = fmin(s->survey.scales[k], limit->span.high - limit->span.low);
    }

    /* The squares of many outputs add up to far more than the worst, yet less than their count times it. */
    s->allowed = o->accuracy / 4 * pow(fmax((double)ir->outputs.count, 1), 0.25);
    /* A real stimulus moves the outputs less than ours, which makes the same errors a larger share. */
    s->allowed /= own && ir->inputs.count ? 4 : 1;
    s->sizing.gains = s->sizing.observed =
        ortis_survey_gains(s->scope, &s->survey, s->sizing.exact.grains, s->allowed);
    s->sizing.peaks = s->survey.peaks;
    s->sizing.caps = find_caps(s);
    ortis_survey spare = {.diverged_at = 1};
    if (!own)
        spare = run(s, input_spans(s, &s->survey), SHORTEST_OWN_RUN);
    if (!spare.diverged_at)
        add_spare_run(s, &spare);
    ortis_observed_limits(&s->sizing, &s->survey, spare.diverged_at ? NULL : &spare, o->headroom);
}

/* A state that is computed afresh in each step needs no saturation once its word holds all that can come. */
static void widen_limits(search *s, const double *reaches)
{
    const double most = 8;
    for (size_t k = 0; k < s->ir->states.count; k++) {
        ortis_limit *limit = &s->sizing.limits[s->ir->states.at[k].value];
        bool is_settled = limit->declared_as || s->sizing.exact.ends[s->ir->states.at[k].value] > 0;
        if (!is_settled && reaches[k] > limit->span.high && reaches[k] < most * limit->span.high)
            limit->span = (ortis_span){-reaches[k], reaches[k]};
    }
}

static void rehearse(ortis_scope *scratch, void *context)
{
    search *s = context;
    ortis_lowered lowered = ortis_lower_to_fixed(scratch, &s->sizing);
    s->feared = lowered.feared;
    if (s->widen)
        widen_limits(s, lowered.reaches);
}

/* The error grows about in step with the share. */
static void choose_share(search *s)
{
    enum { ROUNDS = 5, WIDENING_ROUNDS = 2 };
    s->sizing.share = s->allowed / sqrt(4.0 * (double)ortis_step_work(s->ir));
    for (int round = 0; round < ROUNDS; round++) {
        s->widen = round < WIDENING_ROUNDS;
        ortis_with_scratch(s->scope, rehearse, s);
        double factor = fmin(fmax(s->allowed / s->feared, 0.25), 4);
        s->sizing.share = fmin(s->sizing.share * (round < 3 ? factor : sqrt(factor)), s->allowed / 8);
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
    const ortis_survey *survey = &a->search->survey;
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
    for (size_t v = 0; v < s->ir->values.count; v++) {
        const ortis_limit *limit = &s->sizing.limits[v];
        if (limit->declared_as == name &&
            (s->survey.spans[v].low < limit->span.low || s->survey.spans[v].high > limit->span.high))
            return true;
    }
    return false;
}

static void measure(ortis_scope *scratch, search *s, const ortis_fixed *fixed, ortis_quantized *q)
{
    size_t width = fixed->outputs.count;
    attempt a = {s, fixed, ORTIS_NEW(scratch, double, s->survey.sample_count *width), .check = ORTIS_NONE};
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
        q->errors[k] = ortis_root_mean_square(a.differences + k, width, a.rows) / s->survey.scales[k];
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
    size_t width = s->ir->outputs.count;
    ortis_lowered lowered = ortis_lower_to_fixed(scratch, &s->sizing);
    ortis_quantized q = s->result;
    measure(scratch, s, ortis_fixed_prune(scratch, lowered.fixed), &q);
    double accuracy = s->options->accuracy, before = s->result.fixed ? s->result.worst : INFINITY;
    s->sizing.share *= fmin(fmax(GOOD_ENOUGH / 2 * accuracy / q.worst, 1.0 / 32), 0.5);
    if (s->result.fixed && q.worst > GOOD_ENOUGH * accuracy && (before <= accuracy || q.worst >= before))
        return;
    q.fixed = lowered.fixed;
    q.predicted = lowered.predicted / sqrt(fmax((double)width, 1));
    keep(s->scope, &q);
    s->result = q;
}

static void refuse(const search *s)
{
    const ortis_quantized *q = &s->result;
    size_t worst = 0;
    if (isinf(q->worst))
        ortis_adopt(s->scope, &s->overflow);
    for (size_t k = 0; k < s->ir->outputs.count; k++)
        worst = q->errors[k] > q->errors[worst] ? k : worst;
    ortis_fail(
        s->scope, ORTIS_ERROR_UNSUPPORTED, NULL,
        "an accuracy of %g cannot be met with words of up to %d bits: at best, %s is off by %.2g of its "
        "range; ask for less, or leave that output out of the probes",
        s->options->accuracy, ORTIS_MAX_WIDTH, s->ir->outputs.at[worst].name, q->worst);
}

/* The first steps of our own stimulus are all alike, so the test benches get a short one of their own. */
static void keep_vectors(search *s)
{
    ortis_quantized *q = &s->result;
    size_t width = s->ir->inputs.count, count = MAX_VECTOR_WORDS / (width + s->ir->outputs.count + 1) + 16;
    q->vector_count = count = count < MAX_VECTORS ? count : MAX_VECTORS;
    ortis_stimulus stimulus = s->survey.stimulus;
    if (q->own_stimulus)
        stimulus = ortis_stimulus_invent(s->scope, s->ir, input_spans(s, NULL), count);
    q->vectors = ORTIS_NEW(s->owner, int64_t, count * width);
    for (size_t k = 0; k < count; k++)
        ortis_fixed_encode_inputs(q->fixed, ortis_stimulus_row(&stimulus, k), q->vectors + k * width);
}

static void find_words(ortis_scope *scratch, void *context)
{
    search *s = context;
    s->scope = scratch;
    analyse(s);
    choose_share(s);
    for (int k = 0; k < MAX_ATTEMPTS && (!k || s->result.worst > GOOD_ENOUGH * s->options->accuracy); k++)
        ortis_with_scratch(scratch, try_share, s);
    if (s->result.worst > s->options->accuracy)
        refuse(s);
    keep(s->owner, &s->result);
    s->result.scales = ortis_copy(s->owner, s->survey.scales, s->ir->outputs.count, sizeof(double));
    keep_vectors(s);
}

ortis_quantized ortis_quantize(ortis_scope *scope, const ortis_ir *ir, const ortis_hardware_options *options)
{
    search s = {.owner = scope, .options = options};
    s.ir = s.sizing.ir = ortis_retime(scope, ir, &s.result.aheads);
    ortis_with_scratch(scope, find_words, &s);
    return s.result;
}
