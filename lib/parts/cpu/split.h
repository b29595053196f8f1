/* The parts of a step in double precision. */
#ifndef ORTIS_PARTS_CPU_SPLIT_H
#define ORTIS_PARTS_CPU_SPLIT_H

#include "parts/division.h"
#include "run/engine.h"

/* The core's inputs are `inputs` and then the words that it receives. Its outputs start with `outputs` and
 * the next values of the `kept` states. The edge has no states: its inputs are the kept states and then the
 * `given` inputs, and its outputs are the words that it sends. */
typedef struct ortis_cpu_part {
    const char *name; /* the circuit's, and then the part's */
    const ortis_ir *edge, *core;
    ortis_indices inputs, outputs, states; /* in the whole */
    ortis_indices kept, given;             /* in the core */
} ortis_cpu_part;

typedef struct ortis_cpu_split {
    const ortis_ir *ir;
    ortis_division division;
    ortis_cpu_part *parts;
} ortis_cpu_split;

ortis_cpu_split *ortis_cpu_split_create(ortis_scope *scope, const ortis_circuit *circuit, const ortis_ir *ir,
                                        size_t count);

/* A term of a sum counts as one. */
size_t ortis_count_operations(const ortis_ir *ir);

/* The engine that evaluates the parts' IRs. It lacks its `open`, which must call the first function. */
void *ortis_cpu_open_interpreter(ortis_scope *scope, const ortis_cpu_split *split);
ortis_engine ortis_cpu_interpreter(void);

#endif
