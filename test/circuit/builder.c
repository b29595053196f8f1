/* The fluent builder and its messages. */
#include "support.h"

static ortis_circuit *divider(void)
{
    ortis_circuit *c = ortis_circuit_create("divider");
    ortis_circuit_add_voltage_source(c, "src", "out", "0", 12, 1);
    return ortis_circuit_add_resistor(c, "load", "out", "0", 3);
}

TEST(first_error_sticks_and_names_component_value_and_range)
{
    ortis_circuit *c = divider();
    assert_ptr_equal(ortis_circuit_add_capacitor(c, "cout", "out", "0", -22e-6), c);
    ortis_circuit_add_resistor(c, "later", "out", "0", 0);
    assert_int_equal(ortis_circuit_status(c), ORTIS_ERROR_ARGUMENT);
    assert_string_equal(ortis_circuit_message(c), "cout: capacitance is -2.2e-05 F, must be positive");
    assert_string_equal(ortis_circuit_culprit(c), "cout");
    assert_refused(c, 1e-6, "cout: capacitance is -2.2e-05 F, must be positive");
}

TEST(bad_names_are_refused)
{
    assert_refused(ortis_circuit_create("../up"), 0, "\"../up\" must be");
    assert_refused(ortis_circuit_create("1st"), 0, "must not start with a digit");
    assert_refused(ortis_circuit_create(NULL), 0, "circuit's name");
    assert_refused(ortis_circuit_add_resistor(divider(), "a*/", "out", "0", 1), 0, "label \"a*/\"");
    assert_refused(ortis_circuit_add_resistor(divider(), "r", "a b", "0", 1), 0, "r: the node \"a b\"");
    assert_refused(ortis_circuit_add_resistor(divider(), "r", NULL, "0", 1), 0, "r: the node");
    assert_refused(ortis_circuit_add_resistor(divider(), "load", "out", "0", 1), 0,
                   "load: another component");
}

TEST(wrong_counts_and_values_are_refused)
{
    const ortis_component_type *resistor = ortis_component_type_find("Resistor");
    const char *nodes[] = {"out", "0", "x"};
    const double values[] = {1, 2};
    assert_refused(ortis_circuit_add(divider(), resistor, "r", nodes, 3, values, 1), 0,
                   "2 terminals (p, n), but got 3");
    assert_refused(ortis_circuit_add(divider(), resistor, "r", nodes, 2, values, 2), 0,
                   "(resistance), but got 2");
    assert_refused(ortis_circuit_add(divider(), resistor, "r", nodes, 2, values, 0), 0,
                   "(resistance), but got 0");
    assert_refused(ortis_circuit_add(divider(), resistor, "r", NULL, 2, values, 1), 0, "NULL");
    assert_refused(ortis_circuit_add(divider(), NULL, "r", nodes, 2, values, 1), 0,
                   "component type is missing");
    assert_refused(ortis_circuit_add_resistor(divider(), "r", "out", "0", NAN), 0, "must be a finite number");
    assert_refused(ortis_circuit_create("empty"), 0, "no components");
}

TEST(a_circuit_with_storage_needs_a_time_step)
{
    assert_refused(ortis_circuit_add_inductor(divider(), "l", "out", "0", 1), 0, "l: needs a time step");
    assert_refused(divider(), -1, "time step is -1 s");
}

TEST(a_parameter_can_be_changed_before_compiling)
{
    rig r = rig_start(ortis_circuit_set(divider(), "load", "resistance", 5), 0);
    rig_run(&r, 1);
    assert_near(rig_get(&r, "v_out"), 10, 1e-12);
    rig_stop(&r);
    assert_refused(ortis_circuit_set(divider(), "load", "resistance", -1), 0, "must be positive");
    assert_refused(ortis_circuit_set(divider(), "load", "ohms", 1), 0, "no parameter ohms");
    assert_refused(ortis_circuit_set(divider(), "lode", "resistance", 1), 0, "lode: no component");
}

TEST(components_are_found_by_label_and_read_back)
{
    ortis_circuit *c = ortis_circuit_add_resistor(divider(), "refused", "out", "0", -1);
    ortis_component_view load = ortis_circuit_component(c, ortis_circuit_find(c, "load"));
    assert_string_equal(ortis_circuit_name(c), "divider");
    assert_string_equal(load.nodes[0], "out");
    assert_near(load.parameters[0], 3, 0);
    assert_int_equal(ortis_circuit_find(c, "refused"), ORTIS_NONE);
    assert_int_equal(ortis_circuit_find(c, "absent"), ORTIS_NONE);
    ortis_circuit_destroy(c);
}

TEST(null_is_a_circuit_without_memory)
{
    assert_null(ortis_circuit_add_resistor(NULL, "r", "1", "0", 1));
    assert_int_equal(ortis_circuit_status(NULL), ORTIS_ERROR_MEMORY);
    assert_refused(NULL, 0, "out of memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_error_sticks_and_names_component_value_and_range),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(wrong_counts_and_values_are_refused),
        cmocka_unit_test(a_circuit_with_storage_needs_a_time_step),
        cmocka_unit_test(a_parameter_can_be_changed_before_compiling),
        cmocka_unit_test(components_are_found_by_label_and_read_back),
        cmocka_unit_test(null_is_a_circuit_without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
