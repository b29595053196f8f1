/* The four ways to run a design on integers. */
#ifndef ORTIS_FPGA_RUN_RUNNER_H
#define ORTIS_FPGA_RUN_RUNNER_H

#include "fpga/emit/emit.h"

/* Writes the sources of a form, in place of its emitter. Their top level has the design's name and ports. */
typedef struct ortis_sources {
    void (*write)(ortis_writer *writer, ortis_form form, const void *context);
    const void *context;
} ortis_sources;

typedef struct ortis_runner {
    void *machine;
    void (*reset)(void *machine);
    /* Takes an integer for each input of the step. Returns a check that has fired, or ORTIS_NONE. */
    uint32_t (*step)(void *machine, const int64_t *inputs);
    void (*read)(void *machine, int64_t *outputs);
} ortis_runner;

/* A runner lasts until the scope closes, and needs a reset before its first step. */
/* Its machine is an ortis_fixed_machine. */
ortis_runner ortis_runner_interpret(ortis_scope *scope, const ortis_fixed *step);
/* Builds and loads a target. The sources may be all zero. */
ortis_runner ortis_runner_build(ortis_scope *scope, const ortis_design *design, ortis_form form,
                                ortis_sources sources);

#endif
