/* What the public functions of a simulation share. */
#ifndef ORTIS_RUN_SIMULATION_H
#define ORTIS_RUN_SIMULATION_H

#include "run/engine.h"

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

/* Does the work of one public call, unless the simulation could not be set up. */
static inline ortis_status ortis_serve(ortis_simulation *simulation, void (*work)(ortis_scope *, void *),
                                       void *request)
{
    if (!simulation || ortis_failed(&simulation->scope))
        return ortis_simulation_status(simulation);
    ortis_scope *call = &simulation->call;
    call->error.status = ORTIS_OK;
    ortis_guard(call, work, request);
    ortis_scope_close(call);
    return call->error.status;
}

#endif
