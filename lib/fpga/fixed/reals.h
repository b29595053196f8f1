/* The way between the integers of ports and registers, and the numbers that they stand for. */
#ifndef ORTIS_FPGA_FIXED_REALS_H
#define ORTIS_FPGA_FIXED_REALS_H

#include "fpga/fixed/fixed.h"

/* Rounds to nearest. False if the number had to saturate. */
bool ortis_fixed_encode(const ortis_fixed *f, const ortis_fixed_signal *signal, double real,
                        int64_t *integer);
/* The same for a row of inputs. Returns the first that had to saturate, or ORTIS_NONE. */
uint32_t ortis_fixed_encode_inputs(const ortis_fixed *f, const double *reals, int64_t *integers);
void ortis_fixed_decode_outputs(const ortis_fixed *f, const int64_t *integers, double *reals);

/* Leave the guard with ORTIS_ERROR_OVERFLOW, the signal's name and the time at which step `step` ends. */
_Noreturn void ortis_fixed_fail_check(ortis_scope *scope, const ortis_fixed *f, uint32_t check,
                                      uint64_t step);
_Noreturn void ortis_fixed_fail_input(ortis_scope *scope, const ortis_fixed *f, uint32_t input,
                                      uint64_t step);

#endif
