/* A solver in parts. */
#ifndef ORTIS_PARTS_PARTS_H
#define ORTIS_PARTS_PARTS_H

#include "parts/cpu/split.h"
#include "parts/hardware/split.h"

typedef enum ortis_parts_output {
    ORTIS_PARTS_C,
    ORTIS_PARTS_C_DRAFT,
    ORTIS_PARTS_MPI,
    ORTIS_PARTS_IR,
    ORTIS_PARTS_HLS,
    ORTIS_PARTS_CYCLE,
    ORTIS_PARTS_VERILOG,
    ORTIS_PARTS_OUTPUTS
} ortis_parts_output;

typedef struct ortis_parts_target {
    ortis_emitter emitter;
    const ortis_parts *parts;
    ortis_parts_output output;
} ortis_parts_target;

typedef struct ortis_parts_runner {
    ortis_engine engine;
    const ortis_parts *parts;
    ortis_form form; /* of hardware */
} ortis_parts_runner;

struct ortis_parts {
    ortis_scope scope;
    const ortis_ir *ir;
    const ortis_division *division; /* NULL if cutting failed */
    const ortis_cpu_split *cpu;     /* one of these two is NULL */
    const ortis_hardware_split *hardware;
    ortis_parts_target targets[ORTIS_PARTS_OUTPUTS];
    ortis_parts_runner runners[ORTIS_FORM_COUNT + 2]; /* and then native and interpreter */
};

void ortis_parts_set_up_targets(ortis_parts *parts);

#endif
