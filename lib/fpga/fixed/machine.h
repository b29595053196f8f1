/* The interpreter, which defines what the fixed-point IR means. */
#ifndef ORTIS_FPGA_FIXED_MACHINE_H
#define ORTIS_FPGA_FIXED_MACHINE_H

#include "fpga/fixed/fixed.h"

typedef struct ortis_fixed_machine ortis_fixed_machine;

/* It starts as after a reset. */
ortis_fixed_machine *ortis_fixed_machine_create(ortis_scope *scope, const ortis_fixed *f);
void ortis_fixed_machine_reset(ortis_fixed_machine *machine);
/* Takes an integer for each input. Returns the first check that fires in this tick, or ORTIS_NONE. */
uint32_t ortis_fixed_machine_tick(ortis_fixed_machine *machine, const int64_t *inputs);
/* The outputs of the latest tick. */
void ortis_fixed_machine_read(const ortis_fixed_machine *machine, int64_t *outputs);
/* Any value of that tick, and the registers after it, which may be set within their bounds. */
int64_t ortis_fixed_machine_value(const ortis_fixed_machine *machine, uint32_t value);
int64_t *ortis_fixed_machine_registers(ortis_fixed_machine *machine);

#endif
