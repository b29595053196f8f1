/* The hardware targets. They print a scheduled design as it is, and decide nothing about its numbers. */
#ifndef ORTIS_FPGA_EMIT_EMIT_H
#define ORTIS_FPGA_EMIT_EMIT_H

#include "emit/writer.h"
#include "fpga/schedule/schedule.h"
#include <ortis/fpga.h>

typedef struct ortis_design {
    ortis_schedule schedule;
    const int64_t *vectors; /* for the test benches: a row of the step's inputs for each of some steps */
    size_t vector_count;
    const char *part;
    double clock_period; /* 0 for the default */
    ortis_interface ports;
} ortis_design;

/* The ways to run a design. All but the first are also targets. */
typedef enum ortis_form {
    ORTIS_FORM_FIXED,
    ORTIS_FORM_HLS,
    ORTIS_FORM_CYCLE,
    ORTIS_FORM_VERILOG,
    ORTIS_FORM_COUNT
} ortis_form;

static inline const char *ortis_form_name(ortis_form form)
{
    static const char *const names[ORTIS_FORM_COUNT] = {"fixed", "hls", "cycle", "verilog"};
    return names[form];
}

/* Each writes the design, its project if it has one, and NAME_ports.json with the ports' formats. A design
 * with vectors also gets its test bench; one without needs no `step` in its schedule. */
void ortis_emit_hls(ortis_writer *writer, const ortis_design *design);
void ortis_emit_cycle(ortis_writer *writer, const ortis_design *design);
void ortis_emit_verilog(ortis_writer *writer, const ortis_design *design);

static inline void ortis_emit_form(ortis_writer *writer, ortis_form form, const ortis_design *design)
{
    if (form == ORTIS_FORM_HLS)
        ortis_emit_hls(writer, design);
    else if (form == ORTIS_FORM_CYCLE)
        ortis_emit_cycle(writer, design);
    else
        ortis_emit_verilog(writer, design);
}

#endif
