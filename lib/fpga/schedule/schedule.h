/* Puts a step onto clock cycles and multipliers, behind a handshake. */
#ifndef ORTIS_FPGA_SCHEDULE_SCHEDULE_H
#define ORTIS_FPGA_SCHEDULE_SCHEDULE_H

#include "fpga/fixed/fixed.h"

/* The handshake's ports, which come before the step's own. */
enum { ORTIS_START, ORTIS_CONTROL_INPUTS };
enum { ORTIS_READY, ORTIS_DONE, ORTIS_CONTROL_OUTPUTS };

/* A clock edge at which `start` and `ready` are set takes the inputs and is the first of a step's `clocks`
 * edges. After the last one the outputs hold the results, and `done` is set for one clock. */
typedef struct ortis_schedule {
    const ortis_fixed *step;
    /* A tick is a clock edge. Every output is a register, but for a constant `ready`. */
    const ortis_fixed *clocked;
    size_t clocks, multipliers;
} ortis_schedule;

/* With a limit of 0, or one that the step is within, each product has a multiplier and a step takes a clock.
 */
ortis_schedule ortis_schedule_create(ortis_scope *scope, const ortis_fixed *step, size_t multiplier_limit);

#endif
