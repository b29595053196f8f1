/* All that runs in double precision tell about a step, before any word is chosen. */
#ifndef ORTIS_FPGA_QUANTIZE_STUDY_H
#define ORTIS_FPGA_QUANTIZE_STUDY_H

#include "fpga/lower/lower.h"
#include <ortis/fpga.h>

typedef struct ortis_study {
    ortis_scope *scope;
    const ortis_ir *ir;
    const ortis_hardware_options *options;

    ortis_survey survey; /* of the run that the errors are measured on */
    ortis_sizing sizing; /* but for its share */
    double allowed;      /* the outputs' errors, added as squares */
    bool own_stimulus;
} ortis_study;

/* Takes the first three fields, and fills in the others. */
void ortis_study_run(ortis_study *study);
/* The gains of a large circuit come from a sample of the steps. This adds the others, if there are any. */
bool ortis_study_to_the_end(ortis_study *study);
/* For test benches. */
ortis_stimulus ortis_study_short_stimulus(const ortis_study *study, size_t steps);

/* The limits that the options declare, for each value of the IR. An output's also holds for its state. */
ortis_limit *ortis_declared_limits(ortis_scope *scope, const ortis_ir *ir,
                                   const ortis_hardware_options *options);
/* Fills in the others from the sizing run. `spare` is a run on another stimulus, or NULL. */
void ortis_observed_limits(ortis_sizing *sizing, const ortis_survey *main, const ortis_survey *spare,
                           double headroom);

#endif
