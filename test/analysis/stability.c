/* The stability analysis refuses solvers that diverge, and no circuit that does not or that does so itself.
 */
#include "fixtures.h"
#include <stdio.h>

static const double STEP = 1e-6;

typedef struct verdict {
    ortis_status status;
    ortis_stability found;
    char culprit[ORTIS_MAX_NAME + 1];
} verdict;

static verdict judge(const ortis_circuit *c, double step)
{
    ortis_solver *solver = ortis_circuit_compile(c, &ORTIS_OPTIONS(.time_step = step));
    verdict v = {ortis_solver_status(solver), *ortis_solver_stability(solver), ""};
    memcpy(v.culprit, ortis_solver_culprit(solver), strlen(ortis_solver_culprit(solver)));
    ortis_solver_destroy(solver);
    return v;
}

/* The safe step must be accepted, and lie in the range. */
static void assert_too_fast(ortis_circuit *c, double least, double most)
{
    verdict v = judge(c, STEP);
    assert_int_equal(v.status, ORTIS_ERROR_UNSTABLE);
    assert_string_equal(v.culprit, "x");
    assert_near(v.found.safe_step, (least + most) / 2, 0.5001 * (most - least));
    assert_int_equal(judge(c, v.found.safe_step).status, ORTIS_OK);
    assert_refused(c, STEP, " s is safe");
}

static double accepted_growth(ortis_circuit *c)
{
    verdict v = judge(c, STEP);
    assert_int_equal(v.status, ORTIS_OK);
    assert_true(v.found.trials > 0);
    assert_near(v.found.safe_step, STEP, 0);
    ortis_circuit_destroy(c);
    return v.found.growth;
}

/* A lossless bridge whose legs, in parallel, ring with a rail's capacitor at this many radians a step. */
static ortis_circuit *add_tank(ortis_circuit *c, const char *label, double angle)
{
    char p[32], n[32];
    (void)snprintf(p, sizeof p, "%s_p", label);
    (void)snprintf(n, sizeof n, "%s_n", label);
    ortis_circuit_add_bridge_3leg(c, label, p, "0", n, "0", "0", "0", STEP / angle, 3 * STEP / angle, 0);
    ortis_circuit_set(c, label, "initial_upper_voltage", 100);
    return ortis_circuit_set(c, label, "initial_lower_voltage", -100);
}

static ortis_circuit *tank(double angle)
{
    return add_tank(ortis_circuit_create("test"), "x", angle);
}

TEST(a_converter_that_rings_within_a_few_steps_is_refused)
{
    assert_too_fast(tank(0.2), 5e-8, 2e-7);
    assert_too_fast(tank(2), 5e-9, 2e-8);
    assert_too_fast(tank(3000), 2e-12, 2e-11);
}

/* The same tank from bare switches. A bridge's diodes would damp it whenever its rails swing past each other.
 */
CUSTOM_TYPE(bare_tank)
{
    const ortis_node ground = t[0];
    ortis_signal rails[2], gates[3];
    ortis_model_gates(m, "sw_ctrl", gates, 3);
    for (int k = 0; k < 2; k++) {
        ortis_node rail = ortis_model_node(m, k ? "n" : "p");
        ortis_model_initial(m, ortis_model_capacitor(m, rail, ground, STEP / p[0]), k ? -100 : 100);
        rails[k] = ortis_model_voltage(m, rail, ground);
        ortis_model_output(m, k ? "cn_voltage" : "cp_voltage", "V", rails[k]);
    }
    for (int k = 0; k < 3; k++) {
        ortis_branch leg = ortis_model_inductor(m, ground, ground, 3 * STEP / p[0], 0);
        ortis_signal pole = ortis_model_select(m, gates[k], rails[0], rails[1]);
        ortis_model_cell(m, leg, pole, pole);
        if (k == 0)
            ortis_model_output(m, "la_current", "A", ortis_model_current(m, leg));
    }
}

TEST(the_refused_solver_does_diverge_at_the_stated_rate)
{
    ortis_circuit *c =
        ortis_circuit_add(ortis_circuit_create("test"), &bare_tank, "x", NODES("0"), VALUES(0.1));
    double growth = judge(c, STEP).found.growth;
    assert_true(growth > 1e-5);
    rig r = rig_start_on(c, &ORTIS_OPTIONS(.time_step = STEP, .unchecked = 1), ortis_engine_interpreter());
    assert_int_equal(ortis_solver_stability(r.solver)->trials, 0);
    uint64_t seed = 4;
    for (int k = 0; k < 10000; k++) {
        for (int leg = 0; leg < 3; leg++)
            r.inputs[leg] = (double)random_below(&seed, 2);
        rig_run(&r, 1);
    }
    double volts = hypot(rig_get(&r, "x_cp_voltage"), rig_get(&r, "x_cn_voltage"));
    double amplitude = hypot(volts, 3 * rig_get(&r, "x_la_current"));
    assert_near(log(amplitude / 100) / 10000, growth, 0.5 * growth); /* it depends on the gates */
    rig_stop(&r);
}

TEST(the_one_fast_converter_among_many_is_named)
{
    ortis_circuit *c = ortis_circuit_create("test");
    uint64_t seed = 3;
    for (int k = 0; k < 100; k++) {
        char label[16];
        (void)snprintf(label, sizeof label, "slow%d", k);
        add_tank(c, k == 60 ? "x" : label, k == 60 ? 0.1 : random_decades(&seed, 1e-4, 0.01));
    }
    assert_too_fast(c, 1e-7, 5e-7);
}

TEST(gates_that_blocks_drive_are_tried_in_every_state)
{
    ortis_circuit *c = ortis_circuit_add_step(tank(0.2), "late", 1, 0, 1);
    assert_too_fast(ortis_circuit_connect(c, "late_on", "x_sw_en"), 5e-8, 2e-7);
}

TEST(lossless_circuits_are_accepted)
{
    assert_near(accepted_growth(tank(0.02)), 0, 0);
    ortis_circuit *c = tank(0.01);
    for (int k = 0; k < 50; k++) {
        char from[16], to[16], coil[16];
        (void)snprintf(from, sizeof from, k ? "n%d" : "x_p", k);
        (void)snprintf(to, sizeof to, "n%d", k + 1);
        (void)snprintf(coil, sizeof coil, "l%d", k);
        ortis_circuit_add_inductor(c, coil, from, to, 2e-6);
        ortis_circuit_add_capacitor(c, to, to, "0", 1e-6);
    }
    assert_near(accepted_growth(c), 0, 0);
}

TEST(couplings_whose_lack_would_cause_growth_are_kept)
{
    ortis_circuit *c = ortis_circuit_create("test");
    for (int k = 0; k < 8; k++) {
        const char from[] = {(char)('0' + k), 0}, to[] = {(char)('1' + k), 0}, coil[] = {'l', to[0], 0};
        ortis_circuit_add_inductor(c, coil, from, to, STEP);
        ortis_circuit_add_capacitor(c, to, to, "0", STEP);
    }
    ortis_circuit_add_series_rl_switch(c, "x", "8", "0", 1, 0);
    /* A tolerance that the user gives is kept, even if it is the usual one. */
    ortis_solver *coarse = ortis_circuit_compile(c, &ORTIS_OPTIONS(.time_step = STEP, .tolerance = 1e-5));
    assert_int_equal(ortis_solver_status(coarse), ORTIS_ERROR_UNSTABLE);
    ortis_solver_destroy(coarse);
    assert_near(accepted_growth(c), 0, 0);
}

TEST(a_circuit_that_grows_by_itself_is_accepted_with_its_rate)
{
    ortis_circuit *c = ortis_circuit_add_inductor(ortis_circuit_create("test"), "l", "1", "0", 1e-5);
    ortis_circuit_add_capacitor(c, "c", "1", "0", 1e-5);
    assert_near(accepted_growth(ortis_circuit_add_vccs(c, "x", "1", "0", "1", "0", -0.02)), 1e-3, 1e-6);
}

/* Three RC lags, each of 20 steps, in a loop with this gain. Beyond 8 it is unstable in truth. */
static ortis_circuit *three_lags(double gain)
{
    ortis_circuit *c =
        ortis_circuit_add_functional_voltage_source(ortis_circuit_create("test"), "s", "1", "0", 20);
    ortis_circuit_add_capacitor(c, "c1", "1", "0", 1e-6);
    ortis_circuit_add_resistor(c, "r2", "1", "2", 2e4);
    ortis_circuit_add_capacitor(c, "c2", "2", "0", 1e-9);
    ortis_circuit_add_resistor(c, "r3", "2", "3", 2e7);
    ortis_circuit_add_capacitor(c, "c3", "3", "0", 1e-12);
    ortis_circuit_add_gain(c, "x", -gain);
    return ortis_circuit_connect(ortis_circuit_connect(c, "v_3", "x_in"), "x_out", "s_v_in");
}

TEST(a_loop_is_refused_only_if_the_step_is_what_upsets_it)
{
    assert_near(accepted_growth(three_lags(5)), 0, 0);
    assert_true(accepted_growth(three_lags(27)) > 0.5 / 20);
    assert_too_fast(three_lags(7.6), 1e-7, 5e-7);
}

/* Draws nothing up to 100 V, and then p[0] siemens. */
CUSTOM_TYPE(arrester)
{
    ortis_signal voltage = ortis_model_voltage(m, t[0], t[1]);
    ortis_model_current_source(
        m, t[0], t[1], ortis_model_lookup(m, voltage, (double[]){100, 200}, (double[]){0, 100 * p[0]}, 2));
}

TEST(the_steepest_part_of_a_table_counts)
{
    assert_near(accepted_growth(ortis_circuit_add_capacitor(circuit_of(&arrester, 0.9), "c", "a", "0", 1e-6)),
                0, 0);
    assert_too_fast(ortis_circuit_add_capacitor(circuit_of(&arrester, 30), "c", "a", "0", 1e-6), 1e-8,
                    3.3e-8);
    assert_refused(ortis_circuit_add_resistor(circuit_of(&arrester, 30), "r", "a", "0", 1), STEP,
                   "no step is safe. Add a capacitor");
}

TEST(both_ends_of_a_tunable_range_count)
{
    ortis_circuit *c =
        ortis_circuit_add_functional_current_source(ortis_circuit_create("test"), "s", "1", "0");
    ortis_circuit_add_capacitor(c, "c", "1", "0", 1e-6);
    ortis_circuit_add_gain(c, "x", -0.1);
    ortis_circuit_connect(ortis_circuit_connect(c, "v_1", "x_in"), "x_out", "s_i_in");
    assert_int_equal(judge(c, STEP).status, ORTIS_OK);
    assert_refused(ortis_circuit_make_tunable(c, "x", "gain", -30, 0), STEP, " s is safe");
}

CUSTOM_TYPE(careless_load)
{
    ortis_model_capacitor(m, t[0], t[1], 1e-6);
    ortis_signal voltage = ortis_model_voltage(m, t[0], t[1]);
    ortis_model_current_source(m, t[0], t[1], ortis_model_divide(m, ortis_model_constant(m, p[0]), voltage));
}

TEST(a_division_by_zero_is_found_before_any_run)
{
    assert_refused(circuit_of(&careless_load, 100), STEP, "x: divides by zero");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_converter_that_rings_within_a_few_steps_is_refused),
        cmocka_unit_test(the_refused_solver_does_diverge_at_the_stated_rate),
        cmocka_unit_test(the_one_fast_converter_among_many_is_named),
        cmocka_unit_test(gates_that_blocks_drive_are_tried_in_every_state),
        cmocka_unit_test(lossless_circuits_are_accepted),
        cmocka_unit_test(couplings_whose_lack_would_cause_growth_are_kept),
        cmocka_unit_test(a_circuit_that_grows_by_itself_is_accepted_with_its_rate),
        cmocka_unit_test(a_loop_is_refused_only_if_the_step_is_what_upsets_it),
        cmocka_unit_test(the_steepest_part_of_a_table_counts),
        cmocka_unit_test(both_ends_of_a_tunable_range_count),
        cmocka_unit_test(a_division_by_zero_is_found_before_any_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
