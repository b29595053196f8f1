/* Resets, saves and restores a simulation's state, and hands it from one to another. */
#include "run/simulation.h"
#include <math.h>

static void reset(ortis_scope *scope, void *simulation)
{
    ortis_simulation *s = simulation;
    s->engine->reset(scope, s->machine);
    s->steps = 0;
}

ortis_status ortis_simulation_reset(ortis_simulation *simulation)
{
    return ortis_serve(simulation, reset, simulation);
}

typedef struct transfer {
    ortis_simulation *simulation;
    size_t count;
    double *saved;
    const double *restored;
    uint64_t steps;
} transfer;

static void check_transfer(ortis_scope *scope, const ortis_simulation *s, const double *state, size_t count)
{
    if (!s->engine->save)
        ortis_fail(scope, ORTIS_ERROR_UNSUPPORTED, NULL, "the %s engine cannot save or restore its state",
                   s->engine->name);
    if (count != s->ir->states.count || (count && !state))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the state has %zu values, but got %zu",
                   s->ir->states.count, state ? count : 0);
}

static void save(ortis_scope *scope, void *request)
{
    const transfer *t = request;
    check_transfer(scope, t->simulation, t->saved, t->count);
    if (t->saved)
        t->simulation->engine->save(scope, t->simulation->machine, t->saved);
}

static void restore(ortis_scope *scope, void *request)
{
    const transfer *t = request;
    ortis_simulation *s = t->simulation;
    check_transfer(scope, s, t->restored, t->count);
    for (size_t k = 0; k < t->count; k++)
        if (!isfinite(t->restored[k]))
            ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the state %s is not finite",
                       s->ir->states.at[k].name);
    if (t->restored)
        s->engine->restore(scope, s->machine, t->restored);
    s->steps = t->steps;
}

ortis_status ortis_simulation_save(ortis_simulation *simulation, double *state, size_t count)
{
    return ortis_serve(simulation, save, &(transfer){simulation, count, .saved = state});
}

ortis_status ortis_simulation_restore(ortis_simulation *simulation, const double *state, size_t count,
                                      uint64_t steps)
{
    return ortis_serve(simulation, restore,
                       &(transfer){simulation, count, .restored = state, .steps = steps});
}

static void hand_over(ortis_scope *scope, void *request)
{
    ortis_simulation **both = request, *from = both[0], *to = both[1];
    const ortis_ir *ours = to->ir;
    if (ortis_simulation_status(from) != ORTIS_OK || from == to)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "there is no other running simulation to take over from");
    if (from->ir->time_step != ours->time_step)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "the time step cannot change in a run, from %g s to %g s", from->ir->time_step,
                   ours->time_step);
    double *old = ORTIS_NEW(scope, double, from->ir->states.count),
           *states = ORTIS_NEW(scope, double, ours->states.count);
    save(scope, &(transfer){from, from->ir->states.count, .saved = old});
    ortis_map names = {0};
    for (size_t k = 0; k < from->ir->states.count; k++)
        ortis_map_try_add_name(scope, &names, from->ir->states.at[k].name, k);
    ortis_check(scope);
    for (size_t k = 0; k < ours->states.count; k++) {
        uint32_t found = ortis_map_find_name(&names, ours->states.at[k].name);
        states[k] = found == ORTIS_NONE ? ours->states.at[k].initial : old[found];
    }
    restore(scope, &(transfer){to, ours->states.count, .restored = states, .steps = from->steps});
}

ortis_status ortis_simulation_hand_over(ortis_simulation *from, ortis_simulation *to)
{
    return ortis_serve(to, hand_over, (ortis_simulation *[]){from, to});
}
