/* The hardware targets of a split: each part as a design of its own, and a top level for simulation. */
#ifndef ORTIS_PARTS_HARDWARE_TARGET_H
#define ORTIS_PARTS_HARDWARE_TARGET_H

#include "fpga/emit/printer.h"
#include "parts/hardware/split.h"

/* A template's hole gets `whole`, and finds the rest behind it. */
typedef struct ortis_top {
    ortis_printer whole;
    const ortis_hardware_split *split;
    ortis_printer *parts;
    size_t input_shift, output_shift; /* of the parts' ports, from where the split has them */
} ortis_top;

void ortis_hardware_split_emit(ortis_writer *w, const ortis_hardware_split *split, ortis_form form,
                               bool with_benches);

void ortis_write_verilog_top(const ortis_top *top);
void ortis_write_c_top(const ortis_top *top);

/* The identifiers of a part's ports. */
static inline const char *ortis_top_input(const ortis_top *top, size_t part, size_t index)
{
    return top->parts[part].names[top->parts[part].f->inputs.at[top->input_shift + index].value];
}

static inline const char *ortis_top_output(const ortis_top *top, size_t part, size_t index)
{
    return top->parts[part].ports[top->output_shift + index];
}

/* Writes a template that may also have the holes LATENCY and STALLS, the latter in 256ths. With a suffix, it
 * starts the file of the design's name and that suffix. */
void ortis_write_top_file(const ortis_top *top, const char *suffix, const char *const *lines,
                          const ortis_hole *holes);

#endif
