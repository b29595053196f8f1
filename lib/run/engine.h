/* What a way of running the IR provides. */
#ifndef ORTIS_RUN_ENGINE_H
#define ORTIS_RUN_ENGINE_H

#include "ir/ir.h"
#include <ortis/simulation.h>

/* Each function runs under the guard of the scope that it gets. Only what `open` allocates lasts. */
struct ortis_engine {
    const char *name;
    /* Returns the machine that the other functions get. The engine is passed so that it can carry options. */
    void *(*open)(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir);
    /* Takes one or more steps and gives the last one's outputs. A step's inputs are `stride` doubles after
     * those of the step before. `first` is the number of steps taken before, for messages. */
    void (*advance)(ortis_scope *scope, void *machine, uint64_t first, size_t steps, const double *inputs,
                    size_t stride, double *outputs);
    /* Optional: one double for each state of the IR. */
    void (*save)(ortis_scope *scope, void *machine, double *states);
    void (*restore)(ortis_scope *scope, void *machine, const double *states);
    void (*reset)(ortis_scope *scope, void *machine);
    /* Optional: a quick test that, if true, spares the search for an output that is not finite. */
    bool (*all_finite)(void *machine);
};

/* Opens the native engine's machine on any emitter whose files have the plain C target's interface.
 * The draft is as for ortis_load_by_draft. */
void *ortis_open_native(ortis_scope *scope, const ortis_emitter *emitter, const ortis_emitter *draft,
                        const ortis_ir *ir);

#endif
