/* The signal blocks. In each test the block is x, and the step is 1 us. */
#include "fixtures.h"

static const double STEP = 1e-6, TURN = 6.283185307179586;

static ortis_circuit *empty(void)
{
    return ortis_circuit_create("test");
}

/* Takes one step with the input at the value. */
static double respond(rig *r, const char *input, double value)
{
    rig_set(r, input, value);
    rig_run(r, 1);
    return rig_get(r, "x_out");
}

#define assert_sequence(circuit, input, ...) check_sequence(circuit, input, VALUES(__VA_ARGS__))

/* The values alternate: an input, and the output that it gives. */
static void check_sequence(ortis_circuit *c, const char *input, const double *values, size_t count)
{
    rig r = rig_start(c, STEP);
    for (size_t k = 0; k < count; k += 2)
        assert_near(respond(&r, input, values[k]), values[k + 1], 1e-12);
    rig_stop(&r);
}

static ortis_circuit *with_constant(ortis_circuit *c, const char *output, double value, const char *input)
{
    return ortis_circuit_connect(ortis_circuit_add_constant(c, "k", value), output, input);
}

TEST(arithmetic_and_logic_act_in_the_same_step)
{
    assert_sequence(ortis_circuit_set(ortis_circuit_add_gain(empty(), "x", 3), "x", "offset", 1), "x_in", 2,
                    7, -1, -2);
    assert_sequence(
        with_constant(ortis_circuit_add_sum(empty(), "x", VALUES(1, -2, 3)), "k_out", 5, "x_in[1]"),
        "x_in[2]", 1, -7);
    assert_sequence(with_constant(ortis_circuit_add_product(empty(), "x"), "k_out", 5, "x_b"), "x_a", -3,
                    -15);
    assert_sequence(ortis_circuit_add_limiter(empty(), "x", -1, 2), "x_in", -3, -1, 0.5, 0.5, 3, 2);
    assert_sequence(ortis_circuit_add_lookup(empty(), "x", VALUES(0, 1, 2, 5, 3, 0)), "x_in", -1, 1, 1, 3,
                    2.5, 2.5, 9, 0);
    assert_sequence(ortis_circuit_add_comparator(empty(), "x", 0), "x_a", -1, 0, 0, 0, 1e-9, 1);
    assert_sequence(ortis_circuit_add_comparator(empty(), "x", 2), "x_a", 0.9, 0, 1.1, 1, -0.9, 1, -1.1, 0,
                    0.9, 0);
    assert_sequence(with_constant(ortis_circuit_add_and_gate(empty(), "x"), "k_on", -2, "x_b"), "x_a", 0, 0,
                    1, 1);
    assert_sequence(with_constant(ortis_circuit_add_or_gate(empty(), "x"), "k_on", 0, "x_b"), "x_a", 0, 0, 1,
                    1);
    assert_sequence(ortis_circuit_add_not_gate(empty(), "x"), "x_in", 0, 1, 1, 0);
}

TEST(a_delay_and_a_sample_show_one_step_later)
{
    assert_sequence(ortis_circuit_add_delay(empty(), "x", 9), "x_in", 1, 9, 2, 1, 3, 2);
    assert_sequence(ortis_circuit_add_sample_hold(empty(), "x", 1e6 / 3), "x_in", 1, 0, 2, 1, 3, 1, 4, 1, 5,
                    4, 6, 4, 7, 4, 8, 7);
    ortis_circuit *c =
        ortis_circuit_add_step(ortis_circuit_add_sample_hold(empty(), "x", 0), "t", 2e-6, 0, 1);
    assert_sequence(ortis_circuit_connect(c, "t_on", "x_trigger"), "x_in", 1, 0, 2, 0, 3, 0, 4, 3, 5, 3);
}

TEST(a_sample_is_taken_once_in_each_period_of_any_length)
{
    const double periods[] = {2, 2.5, 7, 33.333, 200};
    for (size_t p = 0; p < 5; p++) {
        rig r = rig_start(ortis_circuit_add_sample_hold(empty(), "x", 1e6 / periods[p]), STEP);
        double held = 0, samples = 0;
        for (int k = 0; k < 20000; k++) {
            double out = respond(&r, "x_in", k);
            if (out != held)
                assert_near(out, ++samples * periods[p], 0.502);
            held = out;
        }
        assert_near(samples, 20000 / periods[p], 1.5);
        rig_stop(&r);
    }
}

TEST(waveforms_hold_at_the_end_of_the_step)
{
    ortis_circuit *c = ortis_circuit_add_step(empty(), "step", 3e-6, -1, 4);
    ortis_circuit_add_piecewise_linear(c, "lines", VALUES(1e-6, 2, 5e-6, 10, 5e-6, 0, 7e-6, 1));
    rig r = rig_start(c, STEP);
    const double lines[] = {2, 4, 6, 8, 10, 0.5, 1, 1, 1};
    for (int k = 0; k < 9; k++) {
        rig_run(&r, 1);
        assert_near(rig_get(&r, "step_out"), k < 3 ? -1 : 4, 0);
        assert_near(rig_get(&r, "step_on") + 2 * rig_get(&r, "step_off"), k < 3 ? 2 : 1, 0);
        assert_near(rig_get(&r, "lines_out"), lines[k], k == 5 ? 0.02 : 1e-9); /* the jump takes 1/16 step */
    }
    rig_stop(&r);
}

TEST(a_sine_is_exact_and_does_not_drift)
{
    ortis_circuit *c =
        ortis_circuit_set(ortis_circuit_add_sine(empty(), "x", 2, 1234.5, -1), "x", "offset", 3);
    rig r = rig_start(c, STEP);
    for (int k = 1; k <= 2000; k++) {
        rig_run(&r, 1);
        assert_near(rig_get(&r, "x_out"), 3 + 2 * sin(TURN * 1234.5 * k * STEP - 1), 1e-8);
    }
    rig_run(&r, 2000000 - 2000);
    assert_near(rig_get(&r, "x_angle"), TURN - 1, 3e-8); /* half of 2^-48 turns a step */
    rig_stop(&r);
}

TEST(the_frames_keep_amplitudes_and_undo_each_other)
{
    ortis_circuit *c = ortis_circuit_add_abc_to_dq(ortis_circuit_add_dq_to_abc(empty(), "to"), "back");
    ortis_circuit_connect(c, "to_a", "back_a");
    ortis_circuit_connect(c, "to_b", "back_b");
    rig r = rig_start(ortis_circuit_connect(c, "to_c", "back_c"), STEP);
    rig_set(&r, "to_d", 3);
    rig_set(&r, "to_q", -2);
    for (int k = -20; k < 20; k++) {
        rig_set(&r, "to_angle", 0.7 * k);
        rig_set(&r, "back_angle", 0.7 * k);
        rig_run(&r, 1);
        for (int phase = 0; phase < 3; phase++) {
            double angle = 0.7 * k - phase * TURN / 3;
            assert_near(rig_get(&r, (const char *[]){"to_a", "to_b", "to_c"}[phase]),
                        3 * sin(angle) - 2 * cos(angle), 1e-7);
        }
        assert_near(rig_get(&r, "back_d"), 3, 1e-7);
        assert_near(rig_get(&r, "back_q"), -2, 1e-7);
    }
    rig_stop(&r);
}

TEST(a_pi_leaves_its_limit_as_soon_as_the_error_turns)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        rig r = rig_start(ortis_circuit_add_pi(empty(), "x", 2, 1e4, -5, 5), STEP);
        for (int k = 0; k < 10000; k++)
            assert_near(respond(&r, "x_reference", sign), sign * (k ? fmin(2 + 0.01 * k, 5) : 0), 1e-9);
        rig_set(&r, "x_feedback", 1.5 * sign);
        rig_run(&r, 2);
        assert_near(rig_get(&r, "x_out"), sign * (3 - 1), 0.02);
        rig_stop(&r);
    }
}

TEST(a_pi_loop_around_a_filter_settles_at_its_reference)
{
    ortis_circuit *c = ortis_circuit_add_functional_voltage_source(empty(), "s", "1", "0", 100);
    ortis_circuit_add_capacitor(c, "c", "1", "0", 10e-6);
    ortis_circuit_add_pi(c, "x", 1, 1e3, -20, 20);
    ortis_circuit_connect(c, "v_1", "x_feedback");
    rig r = rig_start(with_constant(ortis_circuit_connect(c, "x_out", "s_v_in"), "k_out", 5, "x_reference"),
                      STEP);
    rig_run(&r, 1000);
    assert_near(rig_get(&r, "v_1"), 5 * (1 - exp(-1)), 5e-3); /* the zero cancels the pole */
    rig_run(&r, 30000);
    assert_near(rig_get(&r, "v_1"), 5, 1e-9);
    rig_stop(&r);
}

static rig pwm(double period, double dead, bool sawtooth, bool fractional, double duty)
{
    ortis_circuit *c = ortis_circuit_add_pwm(empty(), "x", 1e6 / period, dead * STEP);
    ortis_circuit_set(c, "x", "sawtooth", sawtooth);
    rig r = rig_start(ortis_circuit_set(c, "x", "fractional", fractional), STEP);
    rig_set(&r, "x_duty", duty);
    return r;
}

static void assert_gates(rig r, const char *pattern)
{
    for (int period = 0; period < 1000; period++)
        for (const char *gate = pattern; *gate; gate++) {
            rig_run(&r, 1);
            if (period > 0)
                assert_int_equal(".ulX"[(int)(rig_get(&r, "x_upper") + 2 * rig_get(&r, "x_lower"))], *gate);
        }
    rig_stop(&r);
}

TEST(pwm_gates_follow_the_carrier_and_never_lose_their_dead_time)
{
    assert_gates(pwm(10, 0, false, false, 0.4), "uulllllluu");
    assert_gates(pwm(10, 0, true, false, 0.3), "uuulllllll");
    assert_gates(pwm(10, 2, true, false, 0.3), "..u..lllll");
    assert_gates(pwm(10, 0.1, true, false, 0.3), ".uu.llllll");
    assert_gates(pwm(10, 2, true, false, 0.1), "...lllllll");
    for (int sawtooth = 0; sawtooth < 2; sawtooth++) {
        assert_gates(pwm(5, 1, sawtooth, false, 1), "uuuuu");
        assert_gates(pwm(5, 1, sawtooth, false, 0), "lllll");
    }
}

TEST(the_dead_time_holds_whatever_the_duty_does)
{
    uint64_t seed = 1;
    rig r = pwm(20, 3, false, false, 0);
    int last_on[2] = {-9, -9};
    for (int k = 0; k < 20000; k++) {
        if (random_below(&seed, 6) == 0)
            rig_set(&r, "x_duty", 2 * random_uniform(&seed) - 0.5);
        rig_run(&r, 1);
        for (int side = 0; side < 2; side++)
            if (rig_get(&r, side ? "x_lower" : "x_upper") != 0) {
                assert_true(k - last_on[!side] > 3);
                last_on[side] = k;
            }
    }
    assert_true(last_on[0] > 19000 && last_on[1] > 19000);
    rig_stop(&r);
}

/* How much of step k lies in the interval, which repeats. */
static double covered(int k, double from, double to, double period)
{
    double total = 0, base = period * floor(k / period);
    for (int turn = -1; turn <= 1; turn++)
        total += fmax(0, fmin(k + 1, base + turn * period + to) - fmax(k, base + turn * period + from));
    return total;
}

TEST(fractional_gates_keep_edges_and_dead_time_exact)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 40; trial++) {
        double period = random_decades(&seed, 12, 300), dead = trial % 4 ? 2.5 * random_uniform(&seed) : 0;
        double duty = 0.1 + 0.8 * random_uniform(&seed), rise = trial % 2 ? 0 : -duty * period / 2;
        rig r = pwm(period, dead, trial % 2, true, duty);
        rig_run(&r, 300);
        for (int k = 300; k < 1300; k++) {
            rig_run(&r, 1);
            assert_near(rig_get(&r, "x_upper"), covered(k, rise + dead, rise + duty * period, period), 1e-8);
            assert_near(rig_get(&r, "x_lower"),
                        covered(k, rise + duty * period + dead, rise + period, period), 1e-8);
        }
        rig_stop(&r);
    }
}

TEST(legs_share_a_carrier_with_any_range_and_delay)
{
    ortis_circuit *c = ortis_circuit_set(ortis_circuit_add_pwm(empty(), "x", 1e5, 0), "x", "legs", 2);
    ortis_circuit_set(c, "x", "low", -1);
    rig r = rig_start(ortis_circuit_set(c, "x", "shift", 0.3), STEP);
    rig_set(&r, "x_duty[0]", -0.6);
    rig_set(&r, "x_duty[1]", 0.2);
    for (int k = 0; k < 10; k++) {
        rig_run(&r, 1);
        assert_near(rig_get(&r, "x_upper[0]"), k == 2 || k == 3, 0);
        assert_near(rig_get(&r, "x_lower[1]"), k >= 6, 0);
    }
    rig_stop(&r);
}

TEST(a_registered_pwm_acts_on_the_duty_of_the_step_before)
{
    rig r =
        rig_start(ortis_circuit_set(ortis_circuit_add_pwm(empty(), "x", 1e4, 0), "x", "registered", 1), STEP);
    for (int k = 0; k < 20; k++) {
        rig_set(&r, "x_duty", k % 2);
        rig_run(&r, 1);
        assert_near(rig_get(&r, "x_upper"), k % 2 == 0, 0);
    }
    rig_stop(&r);
}

/* A registered duty starts at a half, so with that duty the two must agree from the first step. */
TEST(a_registered_pwm_has_the_same_carrier)
{
    for (int variant = 0; variant < 10; variant++) {
        ortis_circuit *c = ortis_circuit_add_pwm(ortis_circuit_add_pwm(empty(), "x", 1e4, 0), "y", 1e4, 0);
        for (int k = 0; k < 2; k++) {
            ortis_circuit_set(c, k ? "y" : "x", "shift", 0.113 * variant - 0.3);
            ortis_circuit_set(c, k ? "y" : "x", "sawtooth", variant % 2);
        }
        rig r = rig_start(ortis_circuit_set(c, "x", "registered", 1), STEP);
        rig_set(&r, "x_duty", 0.5);
        rig_set(&r, "y_duty", 0.5);
        for (int k = 0; k < 250; k++) {
            rig_run(&r, 1);
            assert_near(rig_get(&r, "x_upper"), rig_get(&r, "y_upper"), 0);
        }
        rig_stop(&r);
    }
}

static ortis_circuit *loop_through(ortis_circuit *c, const char *input)
{
    ortis_circuit_add_gain(c, "half", 0.5);
    ortis_circuit_connect(c, "x_out", "half_in");
    return ortis_circuit_connect(c, "half_out", input);
}

TEST(a_loop_of_blocks_needs_a_state)
{
    assert_refused(loop_through(ortis_circuit_add_sum(empty(), "x", VALUES(1, 1)), "x_in[0]"), STEP,
                   "half, x form a loop with no state");
    assert_sequence(loop_through(ortis_circuit_add_pi(empty(), "x", 1, 0, -9, 9), "x_feedback"),
                    "x_reference", 4, 0, 4, 4, 4, 2, 4, 3);
}

TEST(senseless_parameters_are_refused)
{
    assert_refused(ortis_circuit_add_limiter(empty(), "x", 2, 1), STEP,
                   "x: the low limit 2 is above the high limit 1");
    assert_refused(ortis_circuit_add_pi(empty(), "x", 1, -1, 0, 1), STEP, "must have the same sign");
    assert_refused(ortis_circuit_add_sine(empty(), "x", 1, 6e5, 0), STEP, "allows at most 500000 Hz");
    assert_refused(ortis_circuit_add_sine(empty(), "x", 1, 50, 0), 0, "x: needs a time step");
    assert_refused(ortis_circuit_add_pwm(empty(), "x", 1e5, 5e-6), STEP, "under half a period");
    assert_refused(ortis_circuit_set(ortis_circuit_add_pwm(empty(), "x", 1e5, 0), "x", "low", 1), STEP,
                   "must be below high");
    assert_refused(ortis_circuit_add_piecewise_linear(empty(), "x", VALUES(2, 0, 1, 0)), STEP,
                   "1 s follows 2 s");
    assert_refused(ortis_circuit_add_piecewise_linear(empty(), "x", VALUES(0, 0, 1, 0, 2)), STEP,
                   "takes pairs");
    assert_refused(ortis_circuit_add_lookup(empty(), "x", VALUES(1, 0, 1, 2)), STEP, "with x rising");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_and_logic_act_in_the_same_step),
        cmocka_unit_test(a_delay_and_a_sample_show_one_step_later),
        cmocka_unit_test(a_sample_is_taken_once_in_each_period_of_any_length),
        cmocka_unit_test(waveforms_hold_at_the_end_of_the_step),
        cmocka_unit_test(a_sine_is_exact_and_does_not_drift),
        cmocka_unit_test(the_frames_keep_amplitudes_and_undo_each_other),
        cmocka_unit_test(a_pi_leaves_its_limit_as_soon_as_the_error_turns),
        cmocka_unit_test(a_pi_loop_around_a_filter_settles_at_its_reference),
        cmocka_unit_test(pwm_gates_follow_the_carrier_and_never_lose_their_dead_time),
        cmocka_unit_test(the_dead_time_holds_whatever_the_duty_does),
        cmocka_unit_test(fractional_gates_keep_edges_and_dead_time_exact),
        cmocka_unit_test(legs_share_a_carrier_with_any_range_and_delay),
        cmocka_unit_test(a_registered_pwm_acts_on_the_duty_of_the_step_before),
        cmocka_unit_test(a_registered_pwm_has_the_same_carrier),
        cmocka_unit_test(a_loop_of_blocks_needs_a_state),
        cmocka_unit_test(senseless_parameters_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
