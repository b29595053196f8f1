#include "support.h"
#include "base/scope.h"
#include <stdlib.h>

void check_near(double got, double want, double tolerance, const char *what, const char *file, int line)
{
    if (fabs(got - want) <= tolerance)
        return;
    print_error("%s is %.12g, not %.12g within %g\n", what, got, want, tolerance);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text, part);
    _fail(file, line);
}

void check_refused(ortis_circuit *circuit, double time_step, const char *part, const char *file, int line)
{
    ortis_solver *solver = ortis_circuit_compile(circuit, &ORTIS_OPTIONS(.time_step = time_step));
    _assert_true(ortis_solver_status(solver) != ORTIS_OK, "the circuit is refused", file, line);
    check_contains(ortis_solver_message(solver), part, file, line);
    ortis_solver_destroy(solver);
    ortis_circuit_destroy(circuit);
}

void run_guarded(void (*work)(ortis_scope *, void *), void *context)
{
    ortis_scope scope = {0};
    assert_int_equal(ortis_guard(&scope, work, context), ORTIS_OK);
    ortis_scope_close(&scope);
}

rig rig_start_on(ortis_circuit *circuit, const ortis_options *options, const ortis_engine *engine)
{
    rig r = {.solver = ortis_circuit_compile(circuit, options)};
    ortis_circuit_destroy(circuit);
    r.simulation = ortis_simulation_create(r.solver, engine);
    assert_string_equal(ortis_simulation_message(r.simulation), "");
    r.ir = ortis_solver_ir(r.solver);
    r.inputs = calloc(ortis_ir_input_count(r.ir) + 1, sizeof(double));
    r.outputs = calloc(ortis_ir_output_count(r.ir) + 1, sizeof(double));
    return r;
}

rig rig_start(ortis_circuit *circuit, double time_step)
{
    return rig_start_on(circuit, &ORTIS_OPTIONS(.time_step = time_step), ortis_engine_interpreter());
}

void rig_set(rig *r, const char *input, double value)
{
    size_t index = ortis_ir_find_input(r->ir, input);
    if (index == ORTIS_NONE)
        fail_msg("there is no input %s", input);
    r->inputs[index] = value;
}

void rig_run(rig *r, size_t steps)
{
    if (ortis_simulation_run(r->simulation, steps, r->inputs, 1, r->outputs, steps) != ORTIS_OK)
        fail_msg("%s", ortis_simulation_message(r->simulation));
}

double rig_get(const rig *r, const char *output)
{
    size_t index = ortis_ir_find_output(r->ir, output);
    if (index == ORTIS_NONE)
        fail_msg("there is no output %s", output);
    return r->outputs[index];
}

void rig_stop(rig *r)
{
    ortis_simulation_destroy(r->simulation);
    ortis_solver_destroy(r->solver);
    free(r->inputs);
    free(r->outputs);
}

double random_uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (*seed ^ *seed >> 32) * 0x9e3779b97f4a7c15U;
    return ldexp((double)(mixed >> 11), -53);
}

size_t random_below(uint64_t *seed, size_t count)
{
    return (size_t)(random_uniform(seed) * (double)count);
}

double random_decades(uint64_t *seed, double low, double high)
{
    return low * pow(high / low, random_uniform(seed));
}
