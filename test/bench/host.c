/* Times the library from C. subject.h defines PARTS, the rows of a circuit.
 * Prints the best seconds to build it, compile it, emit its C into a folder, and take one native step. */
#include "subject.h"
#include <math.h>
#include <ortis/ortis.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 3, STEPS = 500, LAPS = 200 };

static const struct part {
    const char *type, *label;
    size_t node_count, value_count;
    const char *nodes[6];
    double values[3];
} parts[] = {PARTS};

/* The seconds since the call before. */
static double lap(void)
{
    static struct timespec before;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double seconds = (double)(now.tv_sec - before.tv_sec) + 1e-9 * (double)(now.tv_nsec - before.tv_nsec);
    before = now;
    return seconds;
}

int main(int argc, char **argv)
{
    double best[] = {INFINITY, INFINITY, INFINITY, INFINITY};
    bool failed = false;
    for (int round = 0; round < ROUNDS; round++) {
        lap();
        ortis_circuit *c = ortis_circuit_create("subject");
        for (const struct part *p = parts; p < parts + sizeof parts / sizeof *parts; p++)
            ortis_circuit_add(c, ortis_component_type_find(p->type), p->label, p->nodes, p->node_count,
                              p->values, p->value_count);
        best[0] = fmin(best[0], lap());
        ortis_solver *solver = ortis_circuit_compile(c, &ORTIS_OPTIONS(.time_step = 50e-9));
        best[1] = fmin(best[1], lap());
        failed |= ortis_solver_emit(solver, ortis_emitter_c(), argv[argc - 1]) != ORTIS_OK;
        best[2] = fmin(best[2], lap());

        ortis_simulation *simulation = ortis_simulation_create(solver, ortis_engine_native());
        double *inputs = calloc(ortis_ir_input_count(ortis_solver_ir(solver)), sizeof(double));
        double *outputs = calloc(ortis_ir_output_count(ortis_solver_ir(solver)), sizeof(double));
        lap();
        for (int laps = 0; laps < LAPS; laps++) {
            for (int k = 0; k < STEPS; k++)
                failed |= ortis_simulation_step(simulation, inputs, outputs) != ORTIS_OK;
            best[3] = fmin(best[3], lap() / STEPS);
        }
        free(inputs);
        free(outputs);
        ortis_simulation_destroy(simulation);
        ortis_solver_destroy(solver);
        ortis_circuit_destroy(c);
    }
    printf("%g %g %g %g\n", best[0], best[1], best[2], best[3]);
    return failed;
}
