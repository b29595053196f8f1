/* The IR's builder, its copying pass, its verifier and its public view. */
#include "fixtures.h"
#include "ir/evaluate.h"

/* Defines a test whose body has a guarded scope and an empty IR, and must end with the given message. */
#define IR_TEST(name, complaint)                                                                             \
    static void name##_body(ortis_scope *scope, ortis_ir *ir);                                               \
    static void name##_guarded(ortis_scope *scope, void *context __attribute__((unused)))                    \
    {                                                                                                        \
        name##_body(scope, ortis_ir_create(scope, "graph", 1));                                              \
    }                                                                                                        \
    TEST(name)                                                                                               \
    {                                                                                                        \
        ortis_scope scope = {0};                                                                             \
        assert_int_equal(ortis_guard(&scope, name##_guarded, NULL) == ORTIS_OK, !*(complaint));              \
        ortis_scope_close(&scope);                                                                           \
        assert_contains(scope.error.message, complaint);                                                     \
    }                                                                                                        \
    static void name##_body(ortis_scope *scope __attribute__((unused)), ortis_ir *ir)

static ortis_port port_called(const char *name, ortis_type type)
{
    return (ortis_port){name, name, name, "", type, .component = ORTIS_NONE};
}

static uint32_t input(ortis_ir *ir, const char *name, ortis_type type)
{
    ortis_port port = port_called(name, type);
    return ortis_ir_add_input(ir, &port);
}

static void output(ortis_ir *ir, const char *name, uint32_t value)
{
    ortis_port port = port_called(name, ir->values.at[value].type);
    ortis_ir_add_output(ir, &port, value);
}

IR_TEST(equal_values_are_shared_and_idle_ones_vanish, "")
{
    uint32_t a = input(ir, "a", ORTIS_REAL), b = input(ir, "b", ORTIS_REAL), bit = input(ir, "g", ORTIS_BIT);
    assert_int_equal(ortis_ir_sum2(ir, 2, a, 3, b), ortis_ir_sum2(ir, 3, b, 2, a));
    assert_int_not_equal(ortis_ir_sum2(ir, 2, a, 3, b), ortis_ir_sum2(ir, 3, a, 2, b));
    assert_int_equal(ortis_ir_sum2(ir, 1, a, -1, a), ORTIS_ZERO);
    assert_int_equal(ortis_ir_sum2(ir, 0.25, a, 0.75, a), a);
    assert_int_equal(ortis_ir_constant(ir, ORTIS_REAL, -0.0), ORTIS_ZERO);
    assert_int_not_equal(ortis_ir_constant(ir, ORTIS_BIT, 0), ORTIS_ZERO);
    assert_int_equal(ortis_ir_unary(ir, ORTIS_OP_NOT, ortis_ir_unary(ir, ORTIS_OP_NOT, bit)), bit);
    assert_int_equal(ortis_ir_select(ir, bit, a, a), a);
}

/* A value of the IR, beside what plain C makes of the same expression. */
typedef struct twin {
    uint32_t value;
    double number;
} twin;

static twin random_real(ortis_ir *ir, uint64_t *seed, twin a, twin b, twin bit)
{
    static const double x[] = {-1, 0, 2}, y[] = {3, 1, 2};
    double weight = (double)random_below(seed, 5) - 2;
    switch (random_below(seed, 8)) {
    case 0:
        return (twin){ortis_ir_sum2(ir, weight, a.value, 1, b.value), weight * a.number + b.number};
    case 1:
        return (twin){ortis_ir_binary(ir, ORTIS_OP_PRODUCT, a.value, b.value), a.number * b.number};
    case 2:
        return (twin){ortis_ir_binary(ir, ORTIS_OP_MIN, a.value, b.value), fmin(a.number, b.number)};
    case 3:
        return (twin){ortis_ir_binary(ir, ORTIS_OP_MAX, a.value, b.value), fmax(a.number, b.number)};
    case 4:
        return (twin){ortis_ir_unary(ir, ORTIS_OP_FLOOR, a.value), floor(a.number)};
    case 5:
        return (twin){ortis_ir_select(ir, bit.value, a.value, b.value),
                      bit.number != 0 ? a.number : b.number};
    case 6:
        return (twin){ortis_ir_lookup(ir, &(ortis_table){3, x, y}, a.value),
                      a.number < 0 ? fmin(3, 1 - 2 * a.number) : fmin(2, 1 + a.number / 2)};
    default:
        return (twin){ortis_ir_binary(ir, ORTIS_OP_QUOTIENT, a.value, ortis_ir_constant(ir, ORTIS_REAL, -2)),
                      a.number / -2};
    }
}

static twin random_bit(ortis_ir *ir, uint64_t *seed, twin a, twin b, twin p, twin q)
{
    switch (random_below(seed, 4)) {
    case 0:
        return (twin){ortis_ir_binary(ir, ORTIS_OP_LESS, a.value, b.value), a.number < b.number};
    case 1:
        return (twin){ortis_ir_binary(ir, ORTIS_OP_AND, p.value, q.value), p.number * q.number};
    case 2:
        return (twin){ortis_ir_binary(ir, ORTIS_OP_OR, p.value, q.value), fmax(p.number, q.number)};
    default:
        return (twin){ortis_ir_unary(ir, ORTIS_OP_NOT, p.value), 1 - p.number};
    }
}

/* The numbers are short binary fractions, so every order of evaluation gives the same bits. */
IR_TEST(folding_and_copying_keep_the_meaning_of_random_expressions, "")
{
    enum { POOL = 12 };
    for (uint64_t trial = 0; trial < 1000; trial++) {
        uint64_t seed = trial;
        ir = ortis_ir_create(scope, "random", 1);
        const double inputs[] = {(double)random_below(&seed, 13) / 2 - 3, (double)random_below(&seed, 2)};
        twin reals[POOL] = {{input(ir, "a", ORTIS_REAL), inputs[0]}};
        twin bits[POOL] = {{input(ir, "g", ORTIS_BIT), inputs[1]}};
        for (size_t k = 1; k < 3; k++) {
            double constant = (double)random_below(&seed, 5) / 2 - 1, truth = (double)k - 1;
            reals[k] = (twin){ortis_ir_constant(ir, ORTIS_REAL, constant), constant};
            bits[k] = (twin){ortis_ir_constant(ir, ORTIS_BIT, truth), truth};
        }
        for (size_t k = 3; k < POOL; k++) {
            twin a = reals[random_below(&seed, k)], b = reals[random_below(&seed, k)];
            twin p = bits[random_below(&seed, k)], q = bits[random_below(&seed, k)];
            reals[k] = random_real(ir, &seed, a, b, p);
            bits[k] = random_bit(ir, &seed, a, b, p, q);
        }
        output(ir, "real", reals[POOL - 1].value);
        output(ir, "bit", bits[POOL - 1].value);
        ir = ortis_ir_rewrite(scope, ir, NULL, NULL);
        ortis_ir_verify(scope, ir);
        double *values = ORTIS_NEW(scope, double, ir->values.count);
        ortis_evaluator_step(ortis_evaluator_create(scope, ir), inputs, NULL, values);
        assert_near(values[ir->outputs.at[0].value], reals[POOL - 1].number, 0);
        assert_near(values[ir->outputs.at[1].value], bits[POOL - 1].number, 0);
    }
}

IR_TEST(states_advance_together_and_dead_ones_are_dropped, "")
{
    uint32_t dead = ortis_ir_add_state(ir, "dead", "", ORTIS_REAL, 9);
    uint32_t a = ortis_ir_add_state(ir, "a", "", ORTIS_REAL, 1);
    uint32_t b = ortis_ir_add_state(ir, "b", "", ORTIS_REAL, 2);
    ortis_ir_set_next(ir, a, b);
    ortis_ir_set_next(ir, b, a);
    ortis_ir_set_next(ir, dead, ortis_ir_sum2(ir, 1, dead, 1, a));
    input(ir, "unused", ORTIS_REAL);
    output(ir, "out", a);
    ir = ortis_ir_rewrite(scope, ir, NULL, NULL);
    assert_int_equal(ortis_ir_state_count(ir), 2);
    assert_int_equal(ortis_ir_input_count(ir), 1);
    double states[] = {ir->states.at[0].initial, ir->states.at[1].initial};
    ortis_evaluator_step(ortis_evaluator_create(scope, ir), (double[]){0}, states,
                         ORTIS_NEW(scope, double, ir->values.count));
    assert_true(states[0] == 2 && states[1] == 1);
}

IR_TEST(the_verifier_finds_a_wrong_type, "a not, is malformed")
{
    ortis_ir_unary(ir, ORTIS_OP_NOT, input(ir, "a", ORTIS_REAL));
    ortis_ir_verify(scope, ir);
}

IR_TEST(the_verifier_finds_an_infinite_weight, "not finite")
{
    ortis_ir_binary(ir, ORTIS_OP_QUOTIENT, input(ir, "a", ORTIS_REAL), ORTIS_ZERO);
    ortis_ir_verify(scope, ir);
}

TEST(the_public_view_describes_the_ports)
{
    rig r = rig_start(sample_circuit(), SAMPLE_STEP);
    assert_string_equal(ortis_ir_name(r.ir), "sample");
    assert_near(ortis_ir_time_step(r.ir), SAMPLE_STEP, 0);
    const ortis_port *gate = ortis_ir_input(r.ir, ortis_ir_find_input(r.ir, "inv_sw_ctrl[2]"));
    assert_string_equal(gate->field, "inv_sw_ctrl");
    assert_string_equal(gate->signal, "sw_ctrl");
    assert_true(gate->type == ORTIS_BIT && gate->index == 2 && gate->length == 3);
    assert_string_equal(ortis_ir_component_label(r.ir, gate->component), "inv");
    assert_int_equal(ortis_ir_value(r.ir, gate->value)->op, ORTIS_OP_INPUT);
    const ortis_port *node = ortis_ir_output(r.ir, ortis_ir_find_output(r.ir, "v_b"));
    assert_string_equal(node->unit, "V");
    assert_true(node->type == ORTIS_REAL && node->length == 0 && node->component == ORTIS_NONE);
    for (size_t a = 0; a < ortis_ir_state_count(r.ir); a++)
        for (size_t b = 0; b < a; b++)
            assert_string_not_equal(ortis_ir_state(r.ir, a)->name, ortis_ir_state(r.ir, b)->name);
    rig_stop(&r);
}

TEST(the_public_view_takes_any_index_and_null)
{
    rig r = rig_start(sample_circuit(), SAMPLE_STEP);
    for (int k = 0; k < 2; k++) {
        const ortis_ir *ir = k ? r.ir : NULL;
        assert_null(ortis_ir_value(ir, ortis_ir_value_count(ir)));
        assert_null(ortis_ir_state(ir, ortis_ir_state_count(ir)));
        assert_null(ortis_ir_input(ir, ortis_ir_input_count(ir)));
        assert_null(ortis_ir_output(ir, SIZE_MAX));
        assert_null(ortis_ir_table(ir, ortis_ir_table_count(ir)));
        assert_null(ortis_ir_component_label(ir, ortis_ir_component_count(ir)));
        assert_int_equal(ortis_ir_find_input(ir, NULL), ORTIS_NONE);
        assert_int_equal(ortis_ir_find_input(ir, "v_a"), ORTIS_NONE);
        assert_int_equal(ortis_ir_find_output(ir, ""), ORTIS_NONE);
    }
    assert_string_equal(ortis_ir_name(NULL), "");
    assert_string_equal(ortis_op_name(ORTIS_OP_SELECT), "select");
    assert_string_equal(ortis_op_name((ortis_op)-1), "unknown");
    assert_non_null(ortis_status_text((ortis_status)1000));
    assert_null(ortis_component_type_at(SIZE_MAX));
    assert_null(ortis_component_type_find(NULL));
    rig_stop(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_values_are_shared_and_idle_ones_vanish),
        cmocka_unit_test(folding_and_copying_keep_the_meaning_of_random_expressions),
        cmocka_unit_test(states_advance_together_and_dead_ones_are_dropped),
        cmocka_unit_test(the_verifier_finds_a_wrong_type),
        cmocka_unit_test(the_verifier_finds_an_infinite_weight),
        cmocka_unit_test(the_public_view_describes_the_ports),
        cmocka_unit_test(the_public_view_takes_any_index_and_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
