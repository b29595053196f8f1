/* Sets a simulation up on an engine, and answers questions about it. */
#include "run/simulation.h"
#include "solver/solver.h"
#include <stdlib.h>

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
