/* The public API of the hardware flow: ranges, overflow, small increments and refusals. */
#include "fixtures.h"

static ortis_solver *compile(ortis_circuit *circuit, double time_step)
{
    ortis_solver *solver = ortis_circuit_compile(circuit, &ORTIS_OPTIONS(.time_step = time_step));
    ortis_circuit_destroy(circuit);
    assert_string_equal(ortis_solver_message(solver), "");
    return solver;
}

/* 100 V through 1 ohm and 1 mH into 10 uF. */
static ortis_solver *ringing(void)
{
    ortis_circuit *c = ortis_circuit_create("ring");
    ortis_circuit_add_voltage_source(c, "vs", "2", "0", 100, 1);
    ortis_circuit_add_inductor(c, "l", "2", "3", 1e-3);
    return compile(ortis_circuit_add_capacitor(c, "c", "3", "0", 10e-6), 1e-6);
}

static double ringing_voltage(double t)
{
    double decay = 500, frequency = sqrt(1e8 - decay * decay);
    return 100 * (1 - exp(-decay * t) * (cos(frequency * t) + decay / frequency * sin(frequency * t)));
}

TEST(an_overshoot_beyond_the_source_voltage_fits)
{
    ortis_solver *solver = ringing();
    ortis_hardware *hardware = ortis_hardware_create(solver, NULL);
    ortis_simulation *simulation = ortis_simulation_create(solver, ortis_hardware_engine(hardware, "fixed"));
    size_t v3 = ortis_ir_find_output(ortis_solver_ir(solver), "v_3");
    double outputs[3], peak = 0;
    for (int step = 1; step <= 400; step++) {
        assert_int_equal(ortis_simulation_step(simulation, NULL, outputs), ORTIS_OK);
        assert_near(outputs[v3], ringing_voltage(step * 1e-6), 185 * 1e-4);
        peak = fmax(peak, outputs[v3]);
    }
    assert_near(peak, 185.45, 0.1);
    assert_true(ortis_hardware_output(hardware, v3)->high >= 2 * 185.45);
    ortis_simulation_destroy(simulation);
    ortis_hardware_destroy(hardware);
    ortis_solver_destroy(solver);
}

TEST(leaving_a_declared_range_is_reported_with_name_and_time_until_a_reset)
{
    /* The closed form first passes 128 V in step 194. */
    assert_true(ringing_voltage(193e-6) < 128 && ringing_voltage(194e-6) > 128);
    ortis_solver *solver = ringing();
    ortis_hardware *hardware = ortis_hardware_create(
        solver, &ORTIS_HARDWARE_OPTIONS(.ranges = &(ortis_range){"v_3", -128, 128}, .range_count = 1));
    assert_contains(ortis_hardware_report(hardware), "drives v_3 out of its declared range");
    const char *const engines[] = {"fixed", "hls", "cycle"};
    for (size_t k = 0; k < 3; k++) {
        ortis_simulation *simulation =
            ortis_simulation_create(solver, ortis_hardware_engine(hardware, engines[k]));
        for (int attempt = 0; attempt < 2; attempt++) {
            assert_int_equal(ortis_simulation_run(simulation, 400, NULL, 0, NULL, 1), ORTIS_ERROR_OVERFLOW);
            assert_contains(ortis_simulation_message(simulation),
                            "v_3 left its fixed-point range, -128 to 128, at t = 0.000194 s");
        }
        assert_int_equal(ortis_simulation_reset(simulation), ORTIS_OK);
        assert_int_equal(ortis_simulation_run(simulation, 193, NULL, 0, NULL, 1), ORTIS_OK);
        ortis_simulation_destroy(simulation);
    }
    ortis_hardware_destroy(hardware);
    ortis_solver_destroy(solver);
}

/* The state gains 0.5 uV a step, on top of 400 V. */
TEST(small_increments_on_a_large_state_are_kept)
{
    enum { STEPS = 200000 };
    ortis_circuit *c = ortis_circuit_create("slow");
    ortis_circuit_add_voltage_source(c, "vs", "2", "0", 401, 10);
    ortis_circuit_set(ortis_circuit_add_capacitor(c, "c", "2", "0", 10e-3), "c", "initial_voltage", 400);
    ortis_solver *solver = compile(c, 50e-9);
    const size_t sizing_steps[] = {0, 100, STEPS};
    for (size_t k = 0; k < 3; k++) {
        ortis_hardware *hardware =
            ortis_hardware_create(solver, &ORTIS_HARDWARE_OPTIONS(.steps = sizing_steps[k]));
        ortis_simulation *simulation =
            ortis_simulation_create(solver, ortis_hardware_engine(hardware, "fixed"));
        double v2 = 0;
        assert_int_equal(ortis_simulation_run(simulation, STEPS, NULL, 0, &v2, STEPS), ORTIS_OK);
        assert_near(v2, 401 - exp(-0.1), 0.002);
        ortis_simulation_destroy(simulation);
        ortis_hardware_destroy(hardware);
    }
    ortis_solver_destroy(solver);
}

static void check_refusal(ortis_solver *solver, ortis_hardware_options options, ortis_status status,
                          const char *part)
{
    ortis_hardware *hardware = ortis_hardware_create(solver, &options);
    assert_int_equal(ortis_hardware_status(hardware), status);
    assert_contains(ortis_hardware_message(hardware), part);
    assert_null(ortis_hardware_summarize(hardware));
    assert_null(ortis_hardware_report(hardware));
    assert_int_equal(ortis_solver_emit(solver, ortis_hardware_emitter(hardware, "verilog"), "out"), status);
    ortis_simulation *simulation = ortis_simulation_create(solver, ortis_hardware_engine(hardware, "fixed"));
    assert_contains(ortis_simulation_message(simulation), part);
    ortis_simulation_destroy(simulation);
    ortis_hardware_destroy(hardware);
}

#define assert_no_hardware(solver, status, part, ...)                                                        \
    check_refusal(solver, ORTIS_HARDWARE_OPTIONS(__VA_ARGS__), status, part)
#define ONE_RANGE(...) .ranges = &(ortis_range){__VA_ARGS__}, .range_count = 1

TEST(bad_options_are_refused)
{
    const ortis_status bad = ORTIS_ERROR_ARGUMENT;
    ortis_solver *solver = ringing();
    assert_no_hardware(solver, bad, "the accuracy is -1", .accuracy = -1);
    assert_no_hardware(solver, bad, "the headroom is 0.5", .headroom = 0.5);
    assert_no_hardware(solver, bad, "the clock period", .clock_period = NAN);
    assert_no_hardware(solver, bad, "must be letters", .part = "x}; exec rm {");
    assert_no_hardware(solver, bad, "plain or AXI-Lite", .ports = (ortis_interface)7);
    assert_no_hardware(solver, bad, "no array", .range_count = 1);
    assert_no_hardware(solver, bad, "v_9 has a range, but", ONE_RANGE("v_9", 0, 1));
    assert_no_hardware(solver, bad, "has no name", ONE_RANGE(NULL, 0, 1));
    assert_no_hardware(solver, bad, "finite and rising", ONE_RANGE("v_3", 1, 1));
    assert_no_hardware(solver, bad, "v_3 starts at 0", ONE_RANGE("v_3", 1, 2));
    assert_no_hardware(solver, ORTIS_ERROR_UNSUPPORTED, "an accuracy of 1e-18 cannot be met",
                       .accuracy = 1e-18, .steps = 1000);
    assert_int_equal(count_entries("."), 0);
    ortis_solver_destroy(solver);
}

TEST(an_analog_input_needs_a_range_and_must_keep_to_it)
{
    ortis_solver *solver = compile(circuit_of(ortis_component_type_find("FunctionalVoltageSource"), 1), 1e-6);
    assert_no_hardware(solver, ORTIS_ERROR_ARGUMENT, "--range x_v_in=LOW:HIGH", .steps = 10);
    assert_no_hardware(solver, ORTIS_ERROR_ARGUMENT, "x_v_in is not finite in step 1",
                       .stimulus = (double[]){0, NAN}, .stimulus_rows = 2);
    assert_no_hardware(solver, ORTIS_ERROR_ARGUMENT, "2 rows, but no array", .stimulus_rows = 2);
    assert_no_hardware(solver, ORTIS_ERROR_OVERFLOW, "x_v_in left", .stimulus = (double[]){0, 6},
                       .stimulus_rows = 2, ONE_RANGE("x_v_in", -5, 5));

    ortis_hardware *hardware =
        ortis_hardware_create(solver, &ORTIS_HARDWARE_OPTIONS(ONE_RANGE("x_v_in", -5, 5)));
    ortis_simulation *simulation = ortis_simulation_create(solver, ortis_hardware_engine(hardware, "fixed"));
    double output = 0;
    assert_int_equal(ortis_simulation_step(simulation, &(double){5}, &output), ORTIS_OK);
    assert_near(output, 2.5, 5 * 1e-4);
    assert_int_equal(ortis_simulation_step(simulation, &(double){5.01}, &output), ORTIS_ERROR_OVERFLOW);
    /* A run may have stopped anywhere, so it cannot go on. */
    assert_int_equal(ortis_simulation_step(simulation, &(double){5}, &output), ORTIS_ERROR_OVERFLOW);
    assert_int_equal(ortis_simulation_reset(simulation), ORTIS_OK);
    assert_int_equal(ortis_simulation_step(simulation, &(double){5}, &output), ORTIS_OK);
    ortis_simulation_destroy(simulation);
    ortis_hardware_destroy(hardware);
    ortis_solver_destroy(solver);
}

TEST(a_state_takes_a_range_by_its_own_name)
{
    ortis_solver *solver = ringing();
    const char *name = ortis_ir_state(ortis_solver_ir(solver), 0)->name;
    ortis_hardware *hardware = ortis_hardware_create(solver, &ORTIS_HARDWARE_OPTIONS(ONE_RANGE(name, -2, 2)));
    ortis_simulation *simulation = ortis_simulation_create(solver, ortis_hardware_engine(hardware, "fixed"));
    assert_int_equal(ortis_simulation_run(simulation, 400, NULL, 0, NULL, 1), ORTIS_ERROR_OVERFLOW);
    assert_contains(ortis_simulation_message(simulation), name);
    assert_contains(ortis_simulation_message(simulation), "-2 to 2");
    ortis_simulation_destroy(simulation);
    ortis_hardware_destroy(hardware);
    ortis_solver_destroy(solver);
}

CUSTOM_TYPE(squaring)
{
    ortis_model_resistor(m, t[0], t[1], 1);
    ortis_signal x = ortis_model_memory(m, "x", ORTIS_REAL, 0);
    const ortis_signal terms[] = {ortis_model_multiply(m, x, x), ortis_model_input(m, "a", "")};
    ortis_model_remember(m, x, ortis_model_sum(m, 0, terms, (double[]){1, 1e-6}, 2));
    ortis_model_output(m, "x", "", x);
}

/* x -> x^2 + a / 1e6 stays bounded only for a up to 250,000. */
TEST(a_sizing_run_that_diverges_is_refused)
{
    ortis_solver *solver = compile(circuit_of(&squaring, 0), 1e-6);
    assert_no_hardware(solver, ORTIS_ERROR_UNSTABLE, "diverges in double precision",
                       .stimulus = (double[]){1e6}, .stimulus_rows = 1);
    ortis_solver_destroy(solver);
}

TEST(hardware_serves_only_its_own_solver_and_known_names)
{
    ortis_solver *solver = ringing(), *other = ringing();
    ortis_hardware *hardware = ortis_hardware_create(solver, &ORTIS_HARDWARE_OPTIONS(.steps = 100));
    assert_int_equal(ortis_solver_emit(other, ortis_hardware_emitter(hardware, "hls"), "out"),
                     ORTIS_ERROR_ARGUMENT);
    assert_contains(ortis_solver_message(other), "another solver");
    assert_null(ortis_hardware_emitter(hardware, "vhdl"));
    assert_null(ortis_hardware_input(hardware, 0));
    const ortis_engine *engines[] = {ortis_hardware_engine(hardware, "float"),
                                     ortis_hardware_engine(NULL, "fixed")};
    for (size_t k = 0; k < 2; k++) {
        ortis_simulation *simulation = ortis_simulation_create(solver, engines[k]);
        assert_int_equal(ortis_simulation_status(simulation), k ? ORTIS_ERROR_MEMORY : ORTIS_ERROR_ARGUMENT);
        ortis_simulation_destroy(simulation);
    }
    ortis_hardware_destroy(hardware);
    ortis_solver_destroy(other);
    ortis_solver_destroy(solver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overshoot_beyond_the_source_voltage_fits),
        cmocka_unit_test(leaving_a_declared_range_is_reported_with_name_and_time_until_a_reset),
        cmocka_unit_test(small_increments_on_a_large_state_are_kept),
        test_in_scratch_folder(bad_options_are_refused),
        test_in_scratch_folder(an_analog_input_needs_a_range_and_must_keep_to_it),
        cmocka_unit_test(a_state_takes_a_range_by_its_own_name),
        test_in_scratch_folder(a_sizing_run_that_diverges_is_refused),
        test_in_scratch_folder(hardware_serves_only_its_own_solver_and_known_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
