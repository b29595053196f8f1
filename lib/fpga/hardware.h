/* A solver with its word lengths and its schedule. */
#ifndef ORTIS_FPGA_HARDWARE_H
#define ORTIS_FPGA_HARDWARE_H

#include "fpga/quantize/quantize.h"
#include "fpga/run/runner.h"
#include "run/engine.h"

/* A form as an engine and as a target. The interpreter is no target. */
typedef struct ortis_hardware_form {
    ortis_engine engine;
    ortis_emitter emitter;
    const ortis_hardware *hardware;
    ortis_form form;
} ortis_hardware_form;

struct ortis_hardware {
    ortis_scope scope;
    const ortis_ir *ir; /* the solver's */
    double accuracy, headroom;
    ortis_quantized quantized;
    ortis_design design;
    ortis_hardware_summary summary;
    ortis_port_format *inputs, *outputs;
    const char *report;
    ortis_hardware_form forms[ORTIS_FORM_COUNT];
};

/* Leaves the guard unless the hardware is sound and was made from this IR. */
void ortis_hardware_require(ortis_scope *scope, const ortis_hardware *hardware, const ortis_ir *ir);

/* What runs in place of the hardware's own step or sources, with the same ports. Each may be zero. */
typedef struct ortis_stand_in {
    const ortis_fixed *step;
    ortis_sources sources;
} ortis_stand_in;

/* An engine must be in an ortis_hardware_form, or else get an `open` that calls the second function. */
ortis_engine ortis_form_engine(ortis_form form);
void *ortis_hardware_open(ortis_scope *scope, const ortis_hardware *hardware, ortis_form form,
                          ortis_stand_in stand_in);

const char *ortis_hardware_write_report(ortis_scope *scope, const ortis_hardware *hardware);

#endif
