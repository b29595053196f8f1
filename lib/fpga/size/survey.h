/* What a run in double precision shows: how far each value goes, and how much its errors matter. */
#ifndef ORTIS_FPGA_SIZE_SURVEY_H
#define ORTIS_FPGA_SIZE_SURVEY_H

#include "fpga/size/stimulus.h"

typedef struct ortis_survey {
    const ortis_ir *ir;
    ortis_stimulus stimulus;
    size_t diverged_at; /* the steps after which a state was no longer finite, or 0 */
    ortis_span *spans;  /* of each value */
    double *peaks;      /* each value's largest magnitude */
    double *useful;     /* the part of that which it passes on: less if it only feeds a clamp */
    double *samples;    /* a row of outputs after each `stride` steps */
    size_t stride, sample_count;
    double *scales;  /* for each output, the range that its error is a share of */
    double *largest; /* for each state, the largest magnitude among the signals with its unit */
    double *sizes;   /* for each state, its peak, or more if that is next to nothing */

    /* The backward run takes these steps, in blocks that are spread over the whole run, as if they followed
     * each other. A checkpoint is the states before a block. */
    size_t reversible_steps, block;
    double *checkpoints;
} ortis_survey;

ortis_survey ortis_survey_run(ortis_scope *scope, const ortis_ir *ir, ortis_stimulus stimulus,
                              bool all_reversible);

/* The number of steps before a block. */
size_t ortis_block_start(const ortis_survey *survey, size_t block);

/* The operands and values of a step: a measure of the time that it takes to interpret. */
size_t ortis_step_work(const ortis_ir *ir);

/* Samples of a derivative, each for other random signs on the outputs. */
enum { ORTIS_DRAWS = 8 };
typedef struct ortis_draws {
    double of[ORTIS_DRAWS];
} ortis_draws;

static inline double ortis_mean_square(const ortis_draws *x)
{
    double sum = 0;
    for (int d = 0; d < ORTIS_DRAWS; d++)
        sum += x->of[d] * x->of[d];
    return sum / ORTIS_DRAWS;
}

/* An error of 1 here gives the outputs these RMS errors, as shares of their scales and added as squares. */
typedef struct ortis_gains {
    double *of_values;  /* for rounding, which is taken to be both a steady bias and white noise */
    double *of_weights; /* for operand k of value v, at first_weight[v] + k; only those of sums are set */
    ortis_draws *weight_draws; /* of which those are the root mean squares */
    size_t *first_weight;
} ortis_gains;

/* `allowed` is the error that all sources together may cause. It sets how rarely a comparison may flip,
 * unless it has a grain and so is exact. */
ortis_gains ortis_survey_gains(ortis_scope *scope, const ortis_survey *survey, const int *grains,
                               double allowed);

#endif
