/* Chooses every word length, and measures the result against double precision. */
#ifndef ORTIS_FPGA_QUANTIZE_QUANTIZE_H
#define ORTIS_FPGA_QUANTIZE_QUANTIZE_H

#include "fpga/fixed/fixed.h"
#include "fpga/size/retime.h"
#include <ortis/fpga.h>

/* Errors are RMS shares of an output's scale. */
typedef struct ortis_quantized {
    const ortis_fixed *fixed;
    ortis_aheads aheads;
    double predicted, measured; /* over all outputs */
    double worst;
    double *errors, *scales; /* of each output */
    size_t steps;            /* that were measured */
    bool own_stimulus;
    const char *cut_short_by; /* the declared range that our own stimulus left, or NULL */

    /* For test benches: the inputs of the sizing run's first steps. */
    int64_t *vectors;
    size_t vector_count;
} ortis_quantized;

/* The options have their defaults filled in. */
ortis_quantized ortis_quantize(ortis_scope *scope, const ortis_ir *ir, const ortis_hardware_options *options);

#endif
