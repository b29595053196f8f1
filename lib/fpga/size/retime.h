/* Shortens the chains of multiplications in a step, which set the hardware's longest path. */
#ifndef ORTIS_FPGA_SIZE_RETIME_H
#define ORTIS_FPGA_SIZE_RETIME_H

#include "ir/ir.h"

/* A sum of states that has become a state of this name. */
typedef struct ortis_ahead {
    const char *name;
    uint32_t sum; /* in the IR before retiming */
} ortis_ahead;
typedef ORTIS_LIST(ortis_ahead) ortis_aheads;

/* An IR with the same ports and, but for rounding, the same results. Lists its new states in `aheads`. */
ortis_ir *ortis_retime(ortis_scope *scope, const ortis_ir *ir, ortis_aheads *aheads);

#endif
