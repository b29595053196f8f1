/* The converters, with an eye on the faults of ORTiS Solver Codegen. test/cases has their waveforms. */
#include "fixtures.h"

static const double STEP = 50e-9;

static ortis_circuit *on_rails(double volts, double resistance)
{
    ortis_circuit *c =
        ortis_circuit_add_voltage_source(ortis_circuit_create("test"), "vp", "p", "0", volts, resistance);
    return ortis_circuit_add_voltage_source(c, "vn", "0", "n", volts, resistance);
}

TEST(each_series_switch_has_its_own_values_and_acts_in_the_same_step)
{
    ortis_circuit *c =
        ortis_circuit_add_ideal_voltage_source(ortis_circuit_create("test"), "s", "1", "0", 10);
    ortis_circuit_add_series_rl_switch(c, "a", "1", "0", 1e-6, 0);
    ortis_circuit_add_series_rl_switch(c, "b", "1", "2", 5e-6, 0);
    rig r = rig_start(ortis_circuit_add_inductor(c, "l", "2", "0", 5e-6), STEP);
    rig_set(&r, "a_sw", 1);
    rig_set(&r, "b_sw", 1);
    rig_run(&r, 1);
    assert_near(rig_get(&r, "a_l_current"), 0.5, 1e-9);
    assert_near(rig_get(&r, "b_l_current"), 0.05, 1e-9);
    assert_near(rig_get(&r, "l_l_current"), 0.05, 1e-9);
    rig_set(&r, "b_sw", 0);
    rig_run(&r, 1);
    assert_near(rig_get(&r, "a_l_current"), 1, 1e-9);
    assert_near(rig_get(&r, "l_l_current"), 0, 1e-9);
    rig_stop(&r);
}

TEST(light_loads_and_small_capacitors_stay_bounded)
{
    ortis_circuit *c = ortis_circuit_add_bridge_3leg(on_rails(100, 0.01), "inv", "p", "0", "n", "a", "b", "c",
                                                     1e-6, 1e-4, 0);
    ortis_circuit_add_resistor(c, "light", "a", "0", 1e6);
    ortis_circuit_add_series_rl_switch(c, "s", "p", "d", 1e-6, 0);
    rig r = rig_start(ortis_circuit_add_resistor(c, "lighter", "d", "0", 1e9), STEP);
    rig_set(&r, "inv_sw_en", 1);
    rig_set(&r, "inv_sw_ctrl[0]", 1);
    rig_set(&r, "s_sw", 1);
    rig_run(&r, 20000);
    assert_near(rig_get(&r, "v_a"), 100, 1e-3);
    assert_near(rig_get(&r, "v_b"), -100, 1e-3);
    assert_near(rig_get(&r, "v_d"), 100, 1e-3);
    rig_stop(&r);
}

/* The leg feeds ground through 1 mH, from rails that start at 100 V. */
static ortis_circuit *half_bridge(ortis_circuit *c, double current)
{
    ortis_circuit_add_diode_bridge_1leg(c, "x", "p", "0", "n", "0", 1e-3, 1e-3, 0, 0.7);
    ortis_circuit_set(c, "x", "initial_upper_voltage", 100);
    ortis_circuit_set(c, "x", "initial_lower_voltage", -100);
    return ortis_circuit_set(c, "x", "initial_current_a", current);
}

TEST(in_dead_time_the_opposite_diode_carries_the_current_to_zero)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        rig r = rig_start(half_bridge(on_rails(100, 1e-3), 2 * sign), STEP);
        rig_run(&r, 200);
        assert_near(rig_get(&r, "x_leg_a_inductor_current"), sign, 1e-4);
        rig_run(&r, 202);
        for (int k = 0; k < 100; k++) {
            rig_run(&r, 1);
            assert_near(rig_get(&r, "x_leg_a_inductor_current"), 0, 1e-7);
        }
        assert_near(rig_get(&r, "x_shoot_through"), 0, 0);
        rig_stop(&r);
    }
}

TEST(a_diode_threshold_is_no_drop)
{
    for (int k = 0; k < 4; k++) {
        double sign = k % 2 ? 1 : -1, forward = k < 2 ? 0.6 : 0.8;
        ortis_circuit *c =
            ortis_circuit_add_voltage_source(on_rails(100, 1e-4), "s", "a", "0", sign * (100 + forward), 1);
        ortis_circuit_add_diode_bridge_1leg(c, "x", "p", "0", "n", "a", 1e-6, 1e-5, 0, 0.7);
        ortis_circuit_set(c, "x", "initial_upper_voltage", 100);
        rig r = rig_start(ortis_circuit_set(c, "x", "initial_lower_voltage", -100), STEP);
        rig_run(&r, 5000);
        assert_near(rig_get(&r, "x_leg_a_inductor_current"), forward > 0.7 ? -sign * forward : 0, 1e-3);
        rig_stop(&r);
    }
}

TEST(shoot_through_raises_a_lasting_flag_and_shorts_the_link)
{
    rig r = rig_start(half_bridge(on_rails(100, 1), 0), STEP);
    rig_set(&r, "x_switch_gates[0]", 1);
    rig_run(&r, 10);
    assert_near(rig_get(&r, "x_shoot_through"), 0, 0);
    rig_set(&r, "x_switch_gates[1]", 1);
    rig_run(&r, 1);
    assert_near(rig_get(&r, "x_shoot_through"), 1, 0);
    rig_run(&r, 100);
    assert_near(rig_get(&r, "x_positive_capacitor_voltage") - rig_get(&r, "x_negative_capacitor_voltage"),
                100 * 2e-4, 1e-4);
    rig_set(&r, "x_switch_gates[1]", 0);
    rig_run(&r, 10);
    assert_near(rig_get(&r, "x_shoot_through"), 1, 0);
    rig_stop(&r);
}

TEST(the_diodes_of_a_leg_short_a_reversed_link)
{
    rig r = rig_start(
        ortis_circuit_add_diode_bridge_1leg(on_rails(-100, 1), "x", "p", "0", "n", "a", 1e-3, 1e-3, 0, 0.7),
        STEP);
    rig_run(&r, 1000);
    assert_near(rig_get(&r, "x_positive_capacitor_voltage"), -100 * 1e-4, 1e-4);
    rig_stop(&r);
}

TEST(the_ideal_bridge_shorts_a_reversed_link_too)
{
    rig r = rig_start(
        ortis_circuit_add_bridge_3leg(on_rails(-100, 1), "x", "p", "0", "n", "a", "b", "c", 1e-3, 1e-3, 0),
        STEP);
    rig_run(&r, 1000);
    assert_near(rig_get(&r, "x_cp_voltage"), 0, 0.5);
    rig_stop(&r);
}

static ortis_circuit *dual_active_bridge(void)
{
    ortis_circuit *c =
        ortis_circuit_add_ideal_voltage_source(ortis_circuit_create("test"), "s1", "1", "0", 100);
    ortis_circuit_add_ideal_voltage_source(c, "s2", "2", "0", 30);
    return ortis_circuit_add_dual_active_bridge(c, "x", "1", "0", "2", "0", 0.1, 0.1, 2, 1, 1e3, 1e3, 1e-5,
                                                1e-5, 1e-5, 1e-6, 2);
}

/* With the gates held and the magnetising current still nothing, it is a resistive T. */
TEST(the_dual_active_bridge_is_its_circuit_at_either_polarity)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        rig r = rig_start(dual_active_bridge(), STEP);
        rig_set(&r, "x_Sw[0]", 1);
        rig_set(&r, "x_Sw[3]", 1);
        rig_set(&r, sign > 0 ? "x_Sw[4]" : "x_Sw[5]", 1);
        rig_set(&r, sign > 0 ? "x_Sw[7]" : "x_Sw[6]", 1);
        rig_run(&r, 2000);
        double core = (100 / 2.1 + sign * 60 / 4.4) / (1 / 2.1 + 1 / 4.4 + 1e-3);
        double primary = (100 - core) / 2.1, secondary = (core - sign * 60) / 4.4;
        assert_near(rig_get(&r, "x_I1out"), primary, 1e-3);
        assert_near(rig_get(&r, "x_I2out"), core * 100e-6 / 1e3, 1e-6);
        assert_near(rig_get(&r, "x_I3out"), secondary, 1e-3);
        assert_near(rig_get(&r, "s1_current"), -primary, 1e-3);
        assert_near(rig_get(&r, "s2_current"), sign * 2 * secondary, 2e-3);
        assert_near(rig_get(&r, "x_Vpout"), 100 - 0.1 * primary, 1e-3);
        assert_near(rig_get(&r, "x_Vsout"), sign * 30 + 0.2 * secondary, 1e-3);

        rig_set(&r, "x_Sw[3]", 0);
        rig_run(&r, 200);
        assert_near(rig_get(&r, "x_I1out"), 0, 1e-3);
        assert_near(rig_get(&r, "x_Vpout"), 0, 0);
        assert_near(rig_get(&r, "x_shoot_through"), 0, 0);
        rig_set(&r, "x_Sw[1]", 1);
        rig_run(&r, 1);
        assert_near(rig_get(&r, "x_shoot_through"), 1, 0);
        rig_stop(&r);
    }
}

/* The smaller inductance has an L / R far below the step while the precharge resistors are in. */
TEST(the_mmc_draws_its_current_through_the_precharge_resistors_until_they_are_shorted)
{
    const double inductances[] = {1e-4, 1e-6};
    for (int k = 0; k < 2; k++) {
        rig r = rig_start(ortis_circuit_add_mmc(on_rails(100, 10), "x", "p", "n", "0", "0", "0", 1e6,
                                                inductances[k], 5, 1, 50, 2),
                          STEP);
        rig_run(&r, 2000);
        assert_near(rig_get(&r, "x_la_up_current"), 100.0 / 255, 1e-5);
        assert_near(rig_get(&r, "x_lc_low_current"), -100.0 / 255, 1e-5);
        rig_set(&r, "x_swp", 1);
        rig_run(&r, 2000);
        assert_near(rig_get(&r, "x_lb_up_current"), 100.0 / 35, 1e-4);
        assert_near(rig_get(&r, "v_p"), 100 - 30 * 100.0 / 35, 1e-3);
        rig_stop(&r);
    }
}

TEST(a_bleed_resistor_acts_on_inserted_modules_too)
{
    rig r = rig_start(
        ortis_circuit_add_mmc(on_rails(0, 1), "x", "p", "n", "a", "b", "c", 100, 1e6, 0, 1e-6, 50, 3), STEP);
    rig_set(&r, "x_Sa[0]", 1);
    rig_run(&r, 2000);
    assert_near(rig_get(&r, "x_cap_a_voltages[0]"), 50 * exp(-1), 1e-4);
    assert_near(rig_get(&r, "x_cap_a_voltages[1]"), 50 * exp(-1), 1e-4);
    assert_near(rig_get(&r, "x_cap_b_voltages[2]"), -50 * exp(-1), 1e-4);
    rig_stop(&r);
}

static rig mmc_leg(double rails, double volts, double current)
{
    return rig_start(ortis_circuit_add_mmc_leg(on_rails(rails, 1e-6), "x", "p", "n", "0", 1, 1e-5, 1e-3, 0,
                                               volts, current, 0.7),
                     STEP);
}

TEST(a_blocked_arm_of_one_module_carries_its_current_to_zero)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        rig r = mmc_leg(100, 130, 4 * sign);
        rig_run(&r, 10000);
        assert_near(rig_get(&r, "x_lega_inductor_currents[0]"), 0, 1e-7);
        assert_near(rig_get(&r, "x_lega_inductor_currents[1]"), 0, 1e-7);
        /* A positive current swings the capacitor about the rail, by hypot(30 V, 4 A * 10 ohm). */
        assert_near(rig_get(&r, "x_lega_capacitor_voltages[0]"), sign > 0 ? 150 : 130, 1e-3);
        rig_stop(&r);
    }
}

TEST(an_arm_blocks_until_its_diodes_reach_their_threshold)
{
    for (int above = 0; above < 2; above++) {
        rig r = mmc_leg(above ? 100.8 : 100.6, 100, 0);
        rig_run(&r, 10000);
        assert_near(rig_get(&r, "x_lega_capacitor_voltages[1]"), above ? 101.6 : 100, 5e-3);
        rig_stop(&r);
    }
}

TEST(a_module_never_charges_backwards_and_is_emptied_by_shoot_through)
{
    rig r = mmc_leg(0, 100, 0);
    rig_set(&r, "x_gates_upper[0]", 1);
    rig_run(&r, 10000);
    assert_near(rig_get(&r, "x_lega_capacitor_voltages[0]"), 0, 0.1);
    assert_near(rig_get(&r, "x_lega_inductor_currents[0]"), -10, 1e-3);
    assert_near(rig_get(&r, "x_shoot_through"), 0, 0);
    rig_set(&r, "x_gates_lower[0]", 1);
    rig_set(&r, "x_gates_lower[1]", 1);
    rig_run(&r, 20);
    assert_near(rig_get(&r, "x_lega_capacitor_voltages[1]"), 0, 0.02);
    assert_near(rig_get(&r, "x_shoot_through"), 1, 0);
    rig_stop(&r);
}

TEST(converters_start_from_their_initial_conditions)
{
    static const char *const pairs[][2] = {{"initial_v1", "x_V1out"},
                                           {"initial_v2", "x_V2out"},
                                           {"initial_i1", "x_I1out"},
                                           {"initial_i2", "x_I2out"},
                                           {"initial_i3", "x_I3out"}};
    ortis_circuit *c = dual_active_bridge();
    for (int k = 0; k < 5; k++)
        ortis_circuit_set(c, "x", pairs[k][0], k + 1);
    ortis_circuit_add_mmc(c, "m", "1", "0", "0", "0", "0", 1e6, 1e-3, 0, 1e-3, 50, 2);
    ortis_circuit_set(c, "m", "initial_current_b_low", 6);
    ortis_circuit_add_bridge_3leg(c, "b", "p", "0", "n", "0", "0", "0", 1e-3, 1e-3, 0);
    ortis_circuit_set(c, "b", "initial_current_c", 7);
    ortis_circuit_set(c, "b", "initial_lower_voltage", -8);
    rig r = rig_start(c, 1e-15);
    for (int k = 0; k < 4; k++)
        rig_set(&r, (const char *[]){"x_Sw[0]", "x_Sw[3]", "x_Sw[4]", "x_Sw[7]"}[k], 1);
    rig_run(&r, 1);
    for (int k = 0; k < 5; k++)
        assert_near(rig_get(&r, pairs[k][1]), k + 1, 1e-4);
    assert_near(rig_get(&r, "m_lb_low_current"), 6, 1e-4);
    assert_near(rig_get(&r, "b_lc_current"), 7, 1e-4);
    assert_near(rig_get(&r, "b_cn_voltage"), -8, 1e-4);
    rig_stop(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_series_switch_has_its_own_values_and_acts_in_the_same_step),
        cmocka_unit_test(light_loads_and_small_capacitors_stay_bounded),
        cmocka_unit_test(in_dead_time_the_opposite_diode_carries_the_current_to_zero),
        cmocka_unit_test(a_diode_threshold_is_no_drop),
        cmocka_unit_test(shoot_through_raises_a_lasting_flag_and_shorts_the_link),
        cmocka_unit_test(the_diodes_of_a_leg_short_a_reversed_link),
        cmocka_unit_test(the_ideal_bridge_shorts_a_reversed_link_too),
        cmocka_unit_test(the_dual_active_bridge_is_its_circuit_at_either_polarity),
        cmocka_unit_test(the_mmc_draws_its_current_through_the_precharge_resistors_until_they_are_shorted),
        cmocka_unit_test(a_bleed_resistor_acts_on_inserted_modules_too),
        cmocka_unit_test(a_blocked_arm_of_one_module_carries_its_current_to_zero),
        cmocka_unit_test(an_arm_blocks_until_its_diodes_reach_their_threshold),
        cmocka_unit_test(a_module_never_charges_backwards_and_is_emptied_by_shoot_through),
        cmocka_unit_test(converters_start_from_their_initial_conditions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
