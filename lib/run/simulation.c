/* The public face of the engines: checks the arguments, splits a run into stretches, and watches the results.
 */
#include "run/engine.h"
#include "solver/solver.h"
#include <math.h>
#include <stdlib.h>

struct ortis_simulation {
    ortis_scope scope; /* owns the machine */
    ortis_scope call;  /* of the call in progress, and keeps the latest error */
    ortis_error fallback;
    const ortis_ir *ir;
    const ortis_engine *engine;
    void *machine;
    double *unwanted_outputs;
    ortis_indices analog_inputs;
    uint64_t steps;
};

static void set_up(ortis_scope *scope, void *context)
{
    ortis_simulation *s = context;
    s->unwanted_outputs = ORTIS_NEW(scope, double, s->ir->outputs.count);
    s->analog_inputs = (ortis_indices){0};
    for (uint32_t k = 0; k < s->ir->inputs.count; k++)
        if (s->ir->inputs.at[k].type == ORTIS_REAL)
            ORTIS_PUSH(scope, s->analog_inputs, k);
    s->machine = s->engine->open(scope, s->engine, s->ir);
    s->engine->reset(scope, s->machine);
}

ortis_simulation *ortis_simulation_create(const ortis_solver *solver, const ortis_engine *engine)
{
    ortis_simulation *s = solver ? calloc(1, sizeof *s) : NULL;
    if (!s)
        return NULL;
    s->scope.error = solver->scope.error;
    s->ir = solver->ir;
    s->engine = engine ? engine : ortis_engine_native();
    ortis_status status = ortis_guard(&s->scope, set_up, s);
    if (!engine && (status == ORTIS_ERROR_TOOL || status == ORTIS_ERROR_FILE)) {
        s->fallback = s->scope.error;
        ortis_scope_close(&s->scope);
        s->scope = (ortis_scope){0};
        s->engine = ortis_engine_interpreter();
        ortis_guard(&s->scope, set_up, s);
    }
    s->call.error = s->scope.error;
    return s;
}

void ortis_simulation_destroy(ortis_simulation *simulation)
{
    if (simulation)
        ortis_scope_close(&simulation->scope);
    free(simulation);
}

ortis_status ortis_simulation_status(const ortis_simulation *simulation)
{
    return simulation ? simulation->scope.error.status : ORTIS_ERROR_MEMORY;
}

const char *ortis_simulation_message(const ortis_simulation *simulation)
{
    return simulation ? simulation->call.error.message : ortis_status_text(ORTIS_ERROR_MEMORY);
}

const char *ortis_simulation_engine(const ortis_simulation *simulation)
{
    return simulation ? simulation->engine->name : "";
}

const char *ortis_simulation_fallback_reason(const ortis_simulation *simulation)
{
    return simulation ? simulation->fallback.message : "";
}

uint64_t ortis_simulation_steps(const ortis_simulation *simulation)
{
    return simulation ? simulation->steps : 0;
}

/* The arguments of a public call, on their way through the guard. */
typedef struct request {
    ortis_simulation *simulation;
    const double *given;
    double *results;
    size_t count, every;
    uint64_t steps;
    ortis_simulation *source;
} request;

static ortis_status serve(void (*work)(ortis_scope *, void *), request *r)
{
    if (ortis_simulation_status(r->simulation) != ORTIS_OK)
        return ortis_simulation_status(r->simulation);
    ortis_scope *call = &r->simulation->call;
    call->error.status = ORTIS_OK;
    ortis_guard(call, work, r);
    ortis_scope_close(call);
    return call->error.status;
}

static void check_inputs(ortis_scope *scope, const request *r)
{
    const ortis_simulation *s = r->simulation;
    if (s->ir->inputs.count && r->steps && (!r->given || !r->count))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the circuit has %zu inputs, and got no row of them",
                   s->ir->inputs.count);
    for (size_t row = 0; s->analog_inputs.count && row < r->count && row < r->steps; row++)
        for (size_t k = 0; k < s->analog_inputs.count; k++)
            if (!isfinite(r->given[row * s->ir->inputs.count + s->analog_inputs.at[k]]))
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
    size_t width = s->ir->inputs.count, last_row = width ? r->count - 1 : 0;
    if (r->results && !r->every)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "`every` is 0, must be positive");
    check_inputs(scope, r);

    double *next_row = r->results;
    for (size_t done = 0, until_row = r->every; done < r->steps;) {
        bool holding = done >= last_row;
        size_t steps = (size_t)r->steps - done;
        steps = !holding && last_row - done < steps ? last_row - done : steps;
        bool wanted = r->results && until_row <= steps;
        steps = wanted ? until_row : steps;
        double *outputs = wanted ? next_row : s->unwanted_outputs;
        const double *inputs = width ? r->given + (holding ? last_row : done) * width : &no_inputs;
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
    return serve(run, &(request){simulation, inputs, outputs, input_rows, every, steps, NULL});
}

ortis_status ortis_simulation_step(ortis_simulation *simulation, const double *inputs, double *outputs)
{
    return ortis_simulation_run(simulation, 1, inputs, 1, outputs, 1);
}

static void reset(ortis_scope *scope, void *context)
{
    ortis_simulation *s = ((request *)context)->simulation;
    s->engine->reset(scope, s->machine);
    s->steps = 0;
}

ortis_status ortis_simulation_reset(ortis_simulation *simulation)
{
    return serve(reset, &(request){.simulation = simulation});
}

static void transfer_state(ortis_scope *scope, void *context)
{
    const request *r = context;
    ortis_simulation *s = r->simulation;
    if (!s->engine->save)
        ortis_fail(scope, ORTIS_ERROR_UNSUPPORTED, NULL, "the %s engine cannot save or restore its state",
                   s->engine->name);
    if (r->count != s->ir->states.count || (r->count && !r->given && !r->results))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the state has %zu values, but got %zu",
                   s->ir->states.count, r->given || r->results ? r->count : 0);
    for (size_t k = 0; r->given && k < r->count; k++)
        if (!isfinite(r->given[k]))
            ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the state %s is not finite",
                       s->ir->states.at[k].name);
    if (r->given)
        s->engine->restore(scope, s->machine, r->given);
    if (r->results)
        s->engine->save(scope, s->machine, r->results);
    s->steps = r->steps;
}

ortis_status ortis_simulation_save(ortis_simulation *simulation, double *state, size_t count)
{
    return serve(transfer_state,
                 &(request){simulation, NULL, state, count, 0, ortis_simulation_steps(simulation), NULL});
}

ortis_status ortis_simulation_restore(ortis_simulation *simulation, const double *state, size_t count,
                                      uint64_t steps)
{
    return serve(transfer_state, &(request){simulation, state, NULL, count, 0, steps, NULL});
}

static void take_over(ortis_scope *scope, void *context)
{
    const request *r = context;
    const ortis_ir *ours = r->simulation->ir;
    ortis_simulation *from = r->source;
    if (ortis_simulation_status(from) != ORTIS_OK || from == r->simulation)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "there is no other running simulation to take over from");
    if (from->ir->time_step != ours->time_step)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "the time step cannot change in a run, from %g s to %g s", from->ir->time_step,
                   ours->time_step);
    double *old = ORTIS_NEW(scope, double, from->ir->states.count),
           *states = ORTIS_NEW(scope, double, ours->states.count);
    transfer_state(scope, &(request){.simulation = from,
                                     .results = old,
                                     .count = from->ir->states.count,
                                     .steps = from->steps});
    ortis_map names = {0};
    for (size_t k = 0; k < from->ir->states.count; k++)
        ortis_map_try_add_name(scope, &names, from->ir->states.at[k].name, k);
    ortis_check(scope);
    for (size_t k = 0; k < ours->states.count; k++) {
        uint32_t found = ortis_map_find_name(&names, ours->states.at[k].name);
        states[k] = found == ORTIS_NONE ? ours->states.at[k].initial : old[found];
    }
    transfer_state(scope, &(request){.simulation = r->simulation,
                                     .given = states,
                                     .count = ours->states.count,
                                     .steps = from->steps});
}

ortis_status ortis_simulation_hand_over(ortis_simulation *from, ortis_simulation *to)
{
    return serve(take_over, &(request){.simulation = to, .source = from});
}
