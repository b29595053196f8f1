/* The engine that evaluates the IR directly. */
#include "ir/evaluate.h"
#include "run/engine.h"
#include <string.h>

typedef struct interpreter {
    const ortis_ir *ir;
    const ortis_evaluator *evaluator;
    double *states, *values;
} interpreter;

static void *open_interpreter(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    (void)engine;
    interpreter *machine = ORTIS_NEW(scope, interpreter, 1);
    machine->ir = ir;
    machine->evaluator = ortis_evaluator_create(scope, ir);
    machine->states = ORTIS_NEW(scope, double, ir->states.count);
    machine->values = ORTIS_NEW(scope, double, ir->values.count);
    return machine;
}

static void advance(ortis_scope *scope, void *opened, uint64_t first, size_t steps, const double *inputs,
                    size_t stride, double *outputs)
{
    (void)scope, (void)first;
    const interpreter *machine = opened;
    for (size_t k = 0; k < steps; k++)
        ortis_evaluator_step(machine->evaluator, inputs + k * stride, machine->states, machine->values);
    for (size_t k = 0; k < machine->ir->outputs.count; k++)
        outputs[k] = machine->values[machine->ir->outputs.at[k].value];
}

static void save(ortis_scope *scope, void *opened, double *states)
{
    (void)scope;
    const interpreter *machine = opened;
    memcpy(states, machine->states, machine->ir->states.count * sizeof(double));
}

static void restore(ortis_scope *scope, void *opened, const double *states)
{
    (void)scope;
    const interpreter *machine = opened;
    memcpy(machine->states, states, machine->ir->states.count * sizeof(double));
}

static void reset(ortis_scope *scope, void *opened)
{
    (void)scope;
    const interpreter *machine = opened;
    for (size_t k = 0; k < machine->ir->states.count; k++)
        machine->states[k] = machine->ir->states.at[k].initial;
}

const ortis_engine *ortis_engine_interpreter(void)
{
    static const ortis_engine engine = {"interpreter", open_interpreter, advance, save, restore, reset, NULL};
    return &engine;
}
