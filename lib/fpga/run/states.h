/* The way between the states of the step IR, in double precision, and the registers of its hardware. */
#ifndef ORTIS_FPGA_RUN_STATES_H
#define ORTIS_FPGA_RUN_STATES_H

#include "fpga/fixed/machine.h"
#include "fpga/size/retime.h"

typedef struct ortis_state_bridge ortis_state_bridge;

/* `ir` is the step before retiming, and the machine runs `f`. */
ortis_state_bridge *ortis_state_bridge_create(ortis_scope *scope, const ortis_ir *ir,
                                              const ortis_aheads *aheads, const ortis_fixed *f,
                                              ortis_fixed_machine *machine);

/* One double for each state of the IR. A state beyond its register's range leaves the guard, and the machine
 * as it was. With no states, the machine is reset. */
void ortis_state_bridge_restore(ortis_scope *scope, ortis_state_bridge *bridge, const double *states);
void ortis_state_bridge_save(ortis_state_bridge *bridge, bool has_stepped, double *states);

#endif
