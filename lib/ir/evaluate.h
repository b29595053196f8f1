/* What the IR means, in double precision. A bit is 0 or 1. */
#ifndef ORTIS_IR_EVALUATE_H
#define ORTIS_IR_EVALUATE_H

#include "ir/ir.h"

/* One operation, on values[operand]. */
double ortis_ir_evaluate(const ortis_ir *ir, const ortis_value *value, const double *values);

/* An IR in the order that is quickest to evaluate. The IR must outlive it. */
typedef struct ortis_evaluator ortis_evaluator;
ortis_evaluator *ortis_evaluator_create(ortis_scope *scope, const ortis_ir *ir);

/* One step: fills in all the values, and then advances the states. */
void ortis_evaluator_step(const ortis_evaluator *evaluator, const double *inputs, double *states,
                          double *values);

#endif
