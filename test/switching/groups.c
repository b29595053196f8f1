/* How devices are grouped, what that costs, and where it ends. */
#include "support.h"
#include <stdio.h>

typedef struct name {
    char text[24];
} name;

static name numbered(const char *stem, int number)
{
    name made;
    (void)snprintf(made.text, sizeof made.text, "%s%d", stem, number);
    return made;
}
#define N(stem, number) numbered(stem, number).text

static name gate_of(int number)
{
    name made;
    (void)snprintf(made.text, sizeof made.text, "s%d_sw", number);
    return made;
}

/* Three-phase inverters, each with its own star load, on one bus. */
static ortis_circuit *inverters(int count)
{
    ortis_circuit *c = ortis_circuit_create("inverters");
    ortis_circuit_add_voltage_source(c, "v", "bus", "0", 100, 1e-4);
    for (int leg = 0; leg < 3 * count; leg++) {
        ortis_circuit_add_transistor(c, N("upper", leg), "bus", N("mid", leg), 0.5, 0.7);
        ortis_circuit_add_transistor(c, N("lower", leg), N("mid", leg), "0", 0.5, 0.7);
        ortis_circuit_add_inductor(c, N("l", leg), N("mid", leg), N("star", leg / 3), 1e-3);
    }
    return c;
}

TEST(each_inverter_is_a_group_of_three_cells)
{
    ortis_circuit *c = inverters(10);
    ortis_switch_groups *groups = ortis_switch_groups_create(c, 1e-7);
    ortis_circuit_destroy(c);
    assert_int_equal(ortis_switch_groups_status(groups), ORTIS_OK);
    for (int k = 0; k < 10; k++) {
        const ortis_switch_group *group = ortis_switch_groups_at(groups, (size_t)k);
        assert_non_null(group);
        assert_string_equal(group->labels[0], N("upper", 3 * k));
        assert_int_equal(group->label_count, 6);
        assert_int_equal(group->cells, 3);
        assert_int_equal(group->modes, 27);
        assert_in_range(group->coefficients, 1, ortis_switch_groups_at(groups, 0)->coefficients);
    }
    assert_null(ortis_switch_groups_at(groups, 10));
    ortis_switch_groups_destroy(groups);
}

TEST(a_shoot_through_in_a_cell_draws_its_current_and_raises_the_flag)
{
    rig r = rig_start(inverters(1), 1e-7);
    rig_set(&r, "upper0_sw", 1);
    rig_run(&r, 10);
    assert_true(rig_get(&r, "devices_unsettled") == 0);
    rig_set(&r, "lower0_sw", 1);
    rig_run(&r, 3);
    assert_near((100 - rig_get(&r, "v_bus")) / 1e-4, 100, 1);
    rig_set(&r, "lower0_sw", 0);
    rig_run(&r, 3);
    assert_true(rig_get(&r, "devices_unsettled") == 1);
    rig_stop(&r);
}

TEST(a_shoot_through_among_few_devices_is_exact)
{
    ortis_circuit *c = ortis_circuit_create("leg");
    ortis_circuit_add_voltage_source(c, "v", "bus", "0", 100, 1);
    ortis_circuit_add_switch(c, "upper", "bus", "mid", 1);
    ortis_circuit_add_switch(c, "lower", "mid", "0", 2);
    ortis_circuit_add_inductor(c, "l", "mid", "0", 1e-3);
    rig r = rig_start(c, 1e-6);
    rig_set(&r, "upper_sw", 1);
    rig_set(&r, "lower_sw", 1);
    rig_run(&r, 1000);
    assert_near(rig_get(&r, "l_l_current"), 50 * (1 - exp(-1)), 0.01);
    rig_stop(&r);
}

/* Switched resistors from a hub that only a resistor feeds. */
static ortis_circuit *load_bank(int count)
{
    ortis_circuit *c =
        ortis_circuit_add_voltage_source(ortis_circuit_create("bank"), "v", "hub", "0", 100, 10);
    for (int k = 0; k < count; k++) {
        ortis_circuit_add_switch(c, N("s", k), "hub", N("n", k), 1);
        ortis_circuit_add_resistor(c, N("r", k), N("n", k), "0", 9);
    }
    return c;
}

TEST(switched_resistors_are_exact_in_every_mode)
{
    rig r = rig_start(load_bank(6), 1e-6);
    for (int mode = 0; mode < 64; mode++) {
        int closed = 0;
        for (int k = 0; k < 6; k++) {
            rig_set(&r, gate_of(k).text, (mode >> k) & 1);
            closed += (mode >> k) & 1;
        }
        rig_run(&r, 1);
        assert_near(rig_get(&r, "v_hub"), 100.0 / (1 + closed), 1e-9);
    }
    rig_stop(&r);
}

TEST(too_many_modes_are_refused_with_a_hint_that_works)
{
    assert_refused(load_bank(40), 1e-6, "the 40 devices s0, s1, s2");
    assert_refused(load_bank(40), 1e-6, "A capacitor at node hub");
    rig r = rig_start(ortis_circuit_add_capacitor(load_bank(40), "c", "hub", "0", 100e-6), 1e-6);
    for (int k = 0; k < 40; k++)
        rig_set(&r, gate_of(k).text, 1);
    rig_run(&r, 1000);
    assert_near(rig_get(&r, "v_hub"), 100.0 / 41, 1e-6);
    rig_stop(&r);
}

TEST(a_failed_circuit_has_no_groups)
{
    ortis_circuit *c = load_bank(40);
    ortis_switch_groups *groups = ortis_switch_groups_create(c, 1e-6);
    assert_int_equal(ortis_switch_groups_status(groups), ORTIS_ERROR_LIMIT);
    assert_contains(ortis_switch_groups_message(groups), "the limit is 4096");
    assert_null(ortis_switch_groups_at(groups, 0));
    ortis_switch_groups_destroy(groups);
    ortis_circuit_destroy(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_inverter_is_a_group_of_three_cells),
        cmocka_unit_test(a_shoot_through_in_a_cell_draws_its_current_and_raises_the_flag),
        cmocka_unit_test(a_shoot_through_among_few_devices_is_exact),
        cmocka_unit_test(switched_resistors_are_exact_in_every_mode),
        cmocka_unit_test(too_many_modes_are_refused_with_a_hint_that_works),
        cmocka_unit_test(a_failed_circuit_has_no_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
