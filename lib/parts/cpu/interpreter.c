/* The engine that evaluates the parts' IRs, and passes their words. */
#include "ir/evaluate.h"
#include "parts/cpu/split.h"

typedef struct running_part {
    ortis_evaluator *edge, *core;
    double *states, *inputs, *values;
    double *edge_inputs, *edge_values;
} running_part;

typedef struct interpreter {
    const ortis_cpu_split *split;
    running_part *parts;
} interpreter;

void *ortis_cpu_open_interpreter(ortis_scope *scope, const ortis_cpu_split *split)
{
    interpreter *machine = ORTIS_NEW(scope, interpreter, 1);
    *machine = (interpreter){split, ORTIS_NEW(scope, running_part, split->division.cut.count)};
    for (size_t p = 0; p < split->division.cut.count; p++) {
        const ortis_ir *core = split->parts[p].core, *edge = split->parts[p].edge;
        running_part *running = &machine->parts[p];
        running->edge = ortis_evaluator_create(scope, edge);
        running->core = ortis_evaluator_create(scope, core);
        running->states = ORTIS_NEW(scope, double, core->states.count);
        running->inputs = ORTIS_NEW(scope, double, core->inputs.count);
        running->values = ORTIS_NEW(scope, double, core->values.count);
        running->edge_inputs = ORTIS_NEW(scope, double, edge->inputs.count);
        running->edge_values = ORTIS_NEW(scope, double, edge->values.count);
    }
    return machine;
}

static void step_edge(const ortis_cpu_part *part, running_part *running, const double *inputs)
{
    for (size_t k = 0; k < part->inputs.count; k++)
        running->inputs[k] = inputs[part->inputs.at[k]];
    for (size_t k = 0; k < part->kept.count; k++)
        running->edge_inputs[k] = running->states[part->kept.at[k]];
    for (size_t k = 0; k < part->given.count; k++)
        running->edge_inputs[part->kept.count + k] = running->inputs[part->given.at[k]];
    ortis_evaluator_step(running->edge, running->edge_inputs, NULL, running->edge_values);
}

static void deliver(const interpreter *machine, const ortis_route *route)
{
    const ortis_cpu_part *parts = machine->split->parts;
    const ortis_port *sent = parts[route->from].edge->outputs.at + route->first_sent;
    double *received =
        machine->parts[route->to].inputs + parts[route->to].inputs.count + route->first_received;
    for (size_t k = 0; k < route->count; k++)
        received[k] = machine->parts[route->from].edge_values[sent[k].value];
}

static void advance(ortis_scope *scope, void *opened, uint64_t first, size_t steps, const double *inputs,
                    size_t stride, double *outputs)
{
    (void)scope, (void)first;
    const interpreter *machine = opened;
    const ortis_cut *cut = &machine->split->division.cut;
    const ortis_cpu_part *parts = machine->split->parts;
    running_part *running = machine->parts;
    for (size_t step = 0; step < steps; step++) {
        for (size_t p = 0; p < cut->count; p++)
            step_edge(&parts[p], &running[p], inputs + step * stride);
        for (size_t k = 0; k < cut->routes.count; k++)
            deliver(machine, &cut->routes.at[k]);
        for (size_t p = 0; p < cut->count; p++)
            ortis_evaluator_step(running[p].core, running[p].inputs, running[p].states, running[p].values);
    }
    for (size_t p = 0; p < cut->count; p++)
        for (size_t k = 0; k < parts[p].outputs.count; k++)
            outputs[parts[p].outputs.at[k]] = running[p].values[parts[p].core->outputs.at[k].value];
}

static void save(ortis_scope *scope, void *opened, double *states)
{
    (void)scope;
    const interpreter *machine = opened;
    for (size_t p = 0; p < machine->split->division.cut.count; p++)
        for (size_t k = 0; k < machine->split->parts[p].states.count; k++)
            states[machine->split->parts[p].states.at[k]] = machine->parts[p].states[k];
}

/* With no states, the initial ones. */
static void restore(ortis_scope *scope, void *opened, const double *states)
{
    (void)scope;
    const interpreter *machine = opened;
    for (size_t p = 0; p < machine->split->division.cut.count; p++) {
        const ortis_cpu_part *part = &machine->split->parts[p];
        for (size_t k = 0; k < part->states.count; k++)
            machine->parts[p].states[k] =
                states ? states[part->states.at[k]] : part->core->states.at[k].initial;
    }
}

static void reset(ortis_scope *scope, void *opened)
{
    restore(scope, opened, NULL);
}

ortis_engine ortis_cpu_interpreter(void)
{
    return (ortis_engine){"interpreter", NULL, advance, save, restore, reset, NULL};
}
