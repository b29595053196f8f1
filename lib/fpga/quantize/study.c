/* The runs in double precision that the words are sized on: the user's, and one of our own. */
#include "fpga/quantize/study.h"
#include <math.h>

enum { SHORTEST_OWN_RUN = 1 << 14 };
/* Fewer rows are settings that are meant to hold. */
enum { FEWEST_ROWS_OF_A_RUN = 100 };
/* Our own run is not made longer than this much work. */
static const double MAX_OWN_WORK = 2e8;

static void check_finite(const ortis_study *s, const ortis_survey *survey)
{
    if (survey->diverged_at)
        ortis_fail(s->scope, ORTIS_ERROR_UNSTABLE, NULL,
                   "the sizing run diverges in double precision by t = %g s, so no word is wide enough",
                   (double)survey->diverged_at * s->ir->time_step);
}

/* The spans that our own stimulus keeps the inputs within. `seen` is the user's run, or NULL. */
static ortis_span *input_spans(const ortis_study *s, const ortis_survey *seen)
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
static ortis_survey run(const ortis_study *s, const ortis_span *spans, size_t steps)
{
    ortis_stimulus given = {steps, s->ir->inputs.count, s->options->stimulus,
                            .row_count = s->options->stimulus_rows};
    return ortis_survey_run(s->scope, s->ir,
                            spans ? ortis_stimulus_invent(s->scope, s->ir, spans, steps) : given, false);
}

/* Doubles the run for as long as that drives a state much further. */
static ortis_survey settled_run(const ortis_study *s, const ortis_span *spans)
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

static void also_fear(ortis_study *s, const ortis_gains *other)
{
    size_t count = s->ir->values.count;
    ortis_gains *gains = &s->sizing.gains;
    gains->of_values = larger_of(s->scope, gains->of_values, other->of_values, count);
    gains->of_weights = larger_of(s->scope, gains->of_weights, other->of_weights, gains->first_weight[count]);
}

/* The user's run may never open a switch or trip a converter, so the words are made good for ours as well. */
static void add_spare_run(ortis_study *s, ortis_survey *spare)
{
    size_t count = s->ir->values.count;
    for (size_t k = 0; k < s->ir->outputs.count; k++)
        spare->scales[k] = fmax(spare->scales[k], s->survey.scales[k]);
    ortis_gains other = ortis_survey_gains(s->scope, spare, s->sizing.exact.grains, s->allowed);
    also_fear(s, &other);
    double *peaks = ortis_copy(s->scope, s->survey.peaks, count, sizeof(double));
    for (size_t v = 0; v < count; v++)
        peaks[v] = peaks[v] > 0 ? peaks[v] : spare->peaks[v];
    s->sizing.peaks = peaks;
}

static double *find_caps(const ortis_study *s)
{
    const double least_share = 1e-4;
    double *caps = ORTIS_NEW(s->scope, double, s->ir->values.count);
    for (size_t v = 0; v < s->ir->values.count; v++) {
        double useful = s->survey.useful[v], peak = s->survey.peaks[v];
        caps[v] = useful > 0 && useful < peak / 2 ? fmax(useful, least_share * peak) : INFINITY;
    }
    return caps;
}

void ortis_study_run(ortis_study *s)
{
    const ortis_hardware_options *o = s->options;
    const ortis_ir *ir = s->ir;
    bool own = s->own_stimulus = !o->stimulus_rows || !ir->inputs.count;
    size_t steps = o->steps || o->stimulus_rows < FEWEST_ROWS_OF_A_RUN ? o->steps : o->stimulus_rows;
    s->sizing.ir = ir;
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

bool ortis_study_to_the_end(ortis_study *s)
{
    if (s->survey.reversible_steps == s->survey.stimulus.steps)
        return false;
    double *scales = s->survey.scales;
    ortis_free(s->survey.samples);
    s->survey = ortis_survey_run(s->scope, s->ir, s->survey.stimulus, true);
    s->survey.scales = scales;
    s->sizing.observed = ortis_survey_gains(s->scope, &s->survey, s->sizing.exact.grains, s->allowed);
    also_fear(s, &s->sizing.observed);
    return true;
}

ortis_stimulus ortis_study_short_stimulus(const ortis_study *s, size_t steps)
{
    /* The first steps of our own long stimulus are all alike. */
    return s->own_stimulus ? ortis_stimulus_invent(s->scope, s->ir, input_spans(s, NULL), steps)
                           : s->survey.stimulus;
}
