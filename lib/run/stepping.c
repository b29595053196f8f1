/* Takes steps: checks the inputs, splits a run into stretches for the engine, and watches the results. */
#include "run/simulation.h"
#include <math.h>

typedef struct request {
    ortis_simulation *simulation;
    size_t steps;
    const double *inputs;
    size_t input_rows;
    double *outputs;
    size_t every;
} request;

static void check_request(ortis_scope *scope, const request *r)
{
    const ortis_simulation *s = r->simulation;
    size_t width = s->ir->inputs.count;
    if (r->outputs && !r->every)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "`every` is 0, must be positive");
    if (width && r->steps && (!r->inputs || !r->input_rows))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the circuit has %zu inputs, and got no row of them",
                   width);
    for (size_t row = 0; s->analog_inputs.count && row < ortis_least(r->input_rows, r->steps); row++)
        for (size_t k = 0; k < s->analog_inputs.count; k++)
            if (!isfinite(r->inputs[row * width + s->analog_inputs.at[k]]))
                ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the input %s is not finite in step %llu",
                           s->ir->inputs.at[s->analog_inputs.at[k]].name, (unsigned long long)s->steps + row);
}

static void check_outputs(ortis_scope *scope, const ortis_simulation *s, const double *outputs)
{
    if (s->engine->all_finite && s->engine->all_finite(s->machine))
        return;
    for (size_t k = 0; k < s->ir->outputs.count; k++)
        if (!isfinite(outputs[k]))
            ortis_fail(scope, ORTIS_ERROR_UNSTABLE, NULL,
                       "%s is no longer finite at t = %g s, after %llu steps", s->ir->outputs.at[k].name,
                       (double)s->steps * s->ir->time_step, (unsigned long long)s->steps);
}

static void run(ortis_scope *scope, void *context)
{
    static const double no_inputs = 0;
    const request *r = context;
    ortis_simulation *s = r->simulation;
    size_t width = s->ir->inputs.count, last_row = width ? r->input_rows - 1 : 0;
    check_request(scope, r);

    double *next_row = r->outputs;
    for (size_t done = 0, until_row = r->every; done < r->steps;) {
        bool holding = done >= last_row;
        size_t steps = (holding ? r->steps : ortis_least(r->steps, last_row)) - done;
        bool wanted = next_row && until_row <= steps;
        steps = wanted ? until_row : steps;
        double *outputs = wanted ? next_row : s->unwanted_outputs;
        const double *inputs = width ? r->inputs + ortis_least(done, last_row) * width : &no_inputs;
        s->engine->advance(scope, s->machine, s->steps, steps, inputs, holding ? 0 : width, outputs);
        s->steps += steps;
        done += steps;
        check_outputs(scope, s, outputs);
        until_row = wanted ? r->every : until_row - steps;
        next_row = wanted ? next_row + s->ir->outputs.count : next_row;
    }
}

ortis_status ortis_simulation_run(ortis_simulation *simulation, size_t steps, const double *inputs,
                                  size_t input_rows, double *outputs, size_t every)
{
    return ortis_serve(simulation, run, &(request){simulation, steps, inputs, input_rows, outputs, every});
}

ortis_status ortis_simulation_step(ortis_simulation *simulation, const double *inputs, double *outputs)
{
    return ortis_simulation_run(simulation, 1, inputs, 1, outputs, 1);
}
