/* Compiles, runs, splits and emits a drawn circuit. Whatever is refused must have a message, nothing may be a
 * fault in ortis, a run from a saved state must repeat itself, and split hardware must give the same bits. */
#include "target.h"
#include "base/map.h"
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 16 };

static void require(bool holds, const char *what, const char *message)
{
    if (holds)
        return;
    fprintf(stderr, "%s: \"%s\"\n", what, message);
    abort();
}

static void judge(ortis_status status, const char *message)
{
    bool is_refusal = *message && status != ORTIS_ERROR_INTERNAL && status != ORTIS_ERROR_MEMORY;
    require(status == ORTIS_OK || is_refusal, ortis_status_text(status), message);
}

static double *zeros(size_t count)
{
    double *values = calloc(count + 1, sizeof *values);
    require(values, "calloc", "out of memory");
    return values;
}

static bool run(ortis_simulation *simulation, const double *inputs, double *last_outputs)
{
    ortis_status status = ortis_simulation_run(simulation, STEPS, inputs, STEPS, last_outputs, STEPS);
    judge(status, ortis_simulation_message(simulation));
    return status == ORTIS_OK;
}

/* A hash of the last outputs, or 0 if the run fails. */
static uint64_t simulate(const ortis_solver *solver, const ortis_engine *engine, const double *inputs)
{
    size_t count = ortis_ir_output_count(ortis_solver_ir(solver));
    double *outputs = zeros(count);
    ortis_simulation *simulation = ortis_simulation_create(solver, engine);
    uint64_t hash = run(simulation, inputs, outputs) ? ortis_hash(1, outputs, count * sizeof *outputs) : 0;
    ortis_simulation_destroy(simulation);
    free(outputs);
    return hash;
}

static void simulate_and_repeat(const ortis_solver *solver, const double *inputs, bool by_hand_over)
{
    const ortis_ir *ir = ortis_solver_ir(solver);
    size_t states = ortis_ir_state_count(ir), outputs = ortis_ir_output_count(ir);
    double *state = zeros(states), *rows = zeros(2 * outputs);
    ortis_simulation *first = ortis_simulation_create(solver, ortis_engine_interpreter());
    ortis_simulation *second = ortis_simulation_create(solver, ortis_engine_interpreter());
    if (run(first, inputs, NULL) && ortis_simulation_save(first, state, states) == ORTIS_OK) {
        ortis_status moved = by_hand_over ? ortis_simulation_hand_over(first, second)
                                          : ortis_simulation_restore(second, state, states, STEPS);
        judge(moved, ortis_simulation_message(second));
        if (moved == ORTIS_OK && run(first, inputs, rows) && run(second, inputs, rows + outputs))
            for (size_t k = 0; k < outputs; k++)
                require(rows[k] == rows[outputs + k], "a repeated run differs", ortis_ir_output(ir, k)->name);
    }
    ortis_simulation_destroy(first);
    ortis_simulation_destroy(second);
    free(state);
    free(rows);
}

/* With no folder, an emission stops just short of the disk. */
static void emit(ortis_solver *solver, const ortis_emitter *emitter)
{
    ortis_status status = ortis_solver_emit(solver, emitter, "");
    judge(status, ortis_solver_message(solver));
}

static void split(const ortis_circuit *circuit, ortis_solver *solver, const ortis_hardware *hardware,
                  const double *inputs, size_t count)
{
    ortis_parts *parts =
        ortis_parts_create(circuit, solver,
                           &ORTIS_PARTS_OPTIONS(.count = ortis_circuit_assignment(circuit, 0) ? 0 : count,
                                                .hardware = hardware));
    judge(ortis_parts_status(parts), ortis_parts_message(parts));
    uint64_t bits = simulate(solver, ortis_parts_engine(parts, hardware ? "fixed" : "interpreter"), inputs);
    if (hardware && ortis_parts_status(parts) == ORTIS_OK)
        require(bits == simulate(solver, ortis_hardware_engine(hardware, "fixed"), inputs), "the parts",
                "give other bits than the whole");
    emit(solver, ortis_parts_emitter(parts, hardware ? "verilog" : "ir"));
    ortis_parts_destroy(parts);
}

static void make_hardware(const ortis_circuit *circuit, ortis_solver *solver, const double *inputs,
                          size_t multipliers)
{
    ortis_hardware *hardware = ortis_hardware_create(
        solver, &ORTIS_HARDWARE_OPTIONS(.stimulus = inputs, .stimulus_rows = STEPS, .steps = 8 * STEPS,
                                        .multipliers = multipliers));
    judge(ortis_hardware_status(hardware), ortis_hardware_message(hardware));
    simulate(solver, ortis_hardware_engine(hardware, "fixed"), inputs);
    emit(solver, ortis_hardware_emitter(hardware, "hls"));
    emit(solver, ortis_hardware_emitter(hardware, "cycle"));
    emit(solver, ortis_hardware_emitter(hardware, "verilog"));
    split(circuit, solver, hardware, inputs, 2);
    ortis_hardware_destroy(hardware);
}

static void list_groups(const ortis_circuit *circuit, double time_step)
{
    ortis_switch_groups *groups = ortis_switch_groups_create(circuit, time_step);
    judge(ortis_switch_groups_status(groups), ortis_switch_groups_message(groups));
    ortis_switch_groups_destroy(groups);
}

static ortis_options draw_options(tape *t)
{
    static const double time_steps[] = {1e-6, 1e-6, 1e-6, 5e-8, 5e-8, 1e-4, 1e-12, 0};
    static const double tolerances[] = {0, 0, 1e-3, 1e-14};
    static const char *const probes[] = {"v_1", "v_2", "a_out"};
    ortis_options options = ORTIS_OPTIONS(.time_step = PICK(t, time_steps), .probes = probes);
    options.tolerance = PICK(t, tolerances);
    options.probe_count = draw(t, 8) == 7 ? 1 + draw(t, 3) : 0;
    return options;
}

/* A stage that takes hundreds of times as long as compiling runs on that few inputs. A hash chooses them: a
 * choice on the tape would pass to an input's mutants, and the fuzzer would do little else. */
static bool one_in(uint64_t count, const uint8_t *bytes, size_t size)
{
    return (ortis_hash(count, bytes, size) >> 16) % count == 0;
}

bool try_bytes(const uint8_t *bytes, size_t size)
{
    tape t = {bytes, bytes + size};
    ortis_options options = draw_options(&t);
    options.unchecked = !one_in(200, bytes, size);
    ortis_circuit *circuit = draw_circuit(&t);
    ortis_solver *solver = ortis_circuit_compile(circuit, &options);
    bool compiled = ortis_solver_status(solver) == ORTIS_OK;
    judge(ortis_solver_status(solver), ortis_solver_message(solver));
    size_t cells = STEPS * ortis_ir_input_count(ortis_solver_ir(solver));
    double *inputs = zeros(cells);
    for (size_t k = 0; k < cells; k++)
        inputs[k] = (double)(k * k % 7 % 3) / 2;
    simulate_and_repeat(solver, inputs, size % 2);
    if (one_in(16, bytes, size))
        list_groups(circuit, options.time_step);
    if (one_in(30, bytes, size))
        split(circuit, solver, NULL, inputs, 1 + size % 4);
    if (one_in(250, bytes, size))
        emit(solver, ortis_emitter_c());
    if (one_in(300, bytes, size))
        make_hardware(circuit, solver, inputs, size % 3);
    free(inputs);
    ortis_solver_destroy(solver);
    ortis_circuit_destroy(circuit);
    return compiled;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    try_bytes(bytes, size);
    return 0;
}
