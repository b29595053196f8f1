/* The generated C builds without warnings for each compiler and vector width, and agrees with the
 * interpreter. */
#include "schedule/lanes.h"
#include "support.h"
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#define STRICT " -std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
static const char *const COMPILERS[] = {
    "gcc" STRICT,
    "clang" STRICT,
    "gcc -DORTIS_NO_VECTORS" STRICT,
    "clang -DORTIS_NO_VECTORS" STRICT,
#ifdef __x86_64__
    "gcc -mno-avx512f" STRICT,
    "clang -mno-avx512f" STRICT,
    "gcc -mno-sse3" STRICT, /* these two pick their step as they run */
    "clang -mno-sse3" STRICT,
    "gcc -mno-sse3 -DORTIS_NO_DISPATCH" STRICT,
    "clang -mno-sse3 -DORTIS_NO_DISPATCH" STRICT,
#endif
};
enum { COMPILER_COUNT = sizeof COMPILERS / sizeof *COMPILERS };

/* A name that lasts until a few more have been made. */
static const char *name(const char *stem, size_t number)
{
    static char names[16][32];
    static size_t next;
    char *made = names[next++ % 16];
    (void)snprintf(made, sizeof *names, "%s%zu", stem, number);
    return made;
}

/* Both engines get the same random inputs. Halfway, the native one takes the interpreter's state. */
static void expect_agreement(ortis_circuit *circuit, const char *compiler, size_t steps, uint64_t seed)
{
    assert_int_equal(setenv("CC", compiler, 1), 0);
    rig r = rig_start(circuit, 50e-9);
    ortis_simulation *native = ortis_simulation_create(r.solver, ortis_engine_native());
    assert_string_equal(ortis_simulation_message(native), "");
    size_t count = ortis_ir_output_count(r.ir);
    double *got = calloc(count + 1, sizeof(double)), peak = 1;
    for (size_t step = 0; step < steps; step++) {
        for (size_t k = 0; k < ortis_ir_input_count(r.ir); k++)
            if (step == 0 || random_below(&seed, 10) == 0)
                r.inputs[k] = ortis_ir_input(r.ir, k)->type == ORTIS_BIT ? random_below(&seed, 3) > 0
                                                                         : 4 * random_uniform(&seed) - 2;
        if (step == steps / 2) {
            assert_int_equal(ortis_simulation_hand_over(native, r.simulation), ORTIS_OK);
            assert_int_equal(ortis_simulation_reset(native), ORTIS_OK);
            assert_int_equal(ortis_simulation_hand_over(r.simulation, native), ORTIS_OK);
        }
        rig_run(&r, 1);
        assert_int_equal(ortis_simulation_step(native, r.inputs, got), ORTIS_OK);
        for (size_t k = 0; k < count; k++)
            peak = fmax(peak, fabs(r.outputs[k]));
        for (size_t k = 0; k < count; k++) /* rounding, summed over the steps and passed through a gain */
            if (!(fabs(got[k] - r.outputs[k]) <= 1e-11 * peak))
                fail_msg("%s: %s is %.17g, not %.17g, in step %zu", compiler, ortis_ir_output(r.ir, k)->name,
                         got[k], r.outputs[k], step);
    }
    free(got);
    ortis_simulation_destroy(native);
    rig_stop(&r);
}

/* A random tree of cables, with a converter on each bus. A `reach` of 1 makes it a chain. */
static ortis_circuit *grid(size_t converters, size_t reach, uint64_t seed)
{
    ortis_circuit *c = ortis_circuit_create("grid");
    ortis_circuit_add_voltage_source(c, "vp", "p0", "0", 400, 0.01);
    ortis_circuit_add_functional_voltage_source(c, "vn", "n0", "0", 0.01);
    for (size_t k = 1; k <= converters; k++) {
        size_t parent = k - 1 - random_below(&seed, k < reach ? k : reach);
        ortis_circuit_add_inductor(c, name("lp", k), name("p", parent), name("p", k),
                                   random_decades(&seed, 1e-6, 2e-6));
        ortis_circuit_add_inductor(c, name("ln", k), name("n", parent), name("n", k),
                                   random_decades(&seed, 1e-6, 2e-6));
        ortis_circuit_add_bridge_3leg(c, name("inv", k), name("p", k), "0", name("n", k), name("a", 3 * k),
                                      name("a", 3 * k + 1), name("a", 3 * k + 2),
                                      random_decades(&seed, 5e-4, 1e-3), 1e-4, 0.01);
        for (size_t leg = 3 * k; leg < 3 * k + 3; leg++) {
            ortis_circuit_add_resistor(c, name("r", leg), name("a", leg), "0", random_decades(&seed, 5, 20));
            if (reach == 1 || random_below(&seed, 4))
                ortis_circuit_add_capacitor(c, name("c", leg), name("a", leg), "0", 1e-6);
        }
    }
    return c;
}

TEST(converters_agree_under_every_compiler)
{
    for (size_t k = 0; k < COMPILER_COUNT; k++) {
        expect_agreement(grid(1, 1, k), COMPILERS[k], 300, k);
        expect_agreement(grid(2 + k % 2, 3, k), COMPILERS[k], 300, k);
    }
}

TEST(a_long_circuit_agrees_when_cut_into_blocks)
{
    expect_agreement(grid(400, 1, 1), COMPILERS[0], 40, 1);
    expect_agreement(grid(100, 2, 2), COMPILERS[2], 40, 2);
}

TEST(an_irregular_circuit_agrees_with_its_shuffles_kept_as_bytes)
{
    for (size_t k = 0; k < 2; k++)
        expect_agreement(grid(50, 6, k), COMPILERS[k], 40, k);
}

static size_t count_operands(const ortis_ir *ir)
{
    size_t count = 0;
    for (size_t v = 0; v < ir->values.count; v++)
        count += ir->values.at[v].arity;
    return count;
}

static void expect_fewer_terms(ortis_scope *scope, void *solver)
{
    const ortis_ir *ir = ortis_solver_ir(solver);
    assert_true(4 * count_operands(ortis_share_dense_sums(scope, ir)) < 3 * count_operands(ir));
}

TEST(converters_on_one_bus_agree_through_their_shared_sums)
{
    for (uint64_t round = 0; round < 2; round++) {
        uint64_t seed = round;
        ortis_circuit *c = ortis_circuit_create("bus");
        ortis_circuit_add_voltage_source(c, "vp", "p", "0", 400, 0.01);
        ortis_circuit_add_functional_voltage_source(c, "vn", "n", "0", 0.01);
        for (size_t k = 0; k < 25; k++) {
            ortis_circuit_add_bridge_3leg(c, name("inv", k), "p", "0", "n", name("a", k), name("b", k),
                                          name("c", k), random_decades(&seed, 5e-4, round ? 5e-3 : 5e-4),
                                          1e-4, 0.01);
            ortis_circuit_add_resistor(c, name("r", k), name("a", k), name("b", k), 10);
            ortis_circuit_add_resistor(c, name("s", k), name("c", k), "0", 10);
        }
        ortis_solver *solver = ortis_circuit_compile(c, &ORTIS_OPTIONS(.time_step = 50e-9));
        run_guarded(expect_fewer_terms, solver);
        ortis_solver_destroy(solver);
        expect_agreement(c, COMPILERS[round], 2000, round);
    }
}

enum { POOL = 64 };
typedef struct pool {
    ortis_signal signals[POOL];
    size_t count;
} pool;

static ortis_signal pick(const pool *from, uint64_t *seed)
{
    return from->signals[random_below(seed, from->count)];
}

static ortis_signal random_real(ortis_model *m, const pool *reals, const pool *bits, uint64_t *seed)
{
    static const double x[] = {-1.5, -0.2, 0, 0.3, 2}, y[] = {1, -1, 0.5, 0.25, 2};
    ortis_signal a = pick(reals, seed), b = pick(reals, seed), c = pick(reals, seed), bit = pick(bits, seed);
    ortis_signal zero = ortis_model_constant(m, 0), tenth = ortis_model_constant(m, 0.1);
    switch (random_below(seed, 9)) {
    case 0:
        return ortis_model_sum(m, random_uniform(seed), (ortis_signal[]){a, b, c},
                               (double[]){0.3, -0.7, 0.11}, 3);
    case 1:
        return ortis_model_subtract(m, a, b);
    case 2:
        return ortis_model_multiply(m, ortis_model_scale(m, 0.37, a), b);
    case 3: /* divides by zero wherever the result is not chosen */
        return ortis_model_select(
            m, ortis_model_less(m, tenth, b),
            ortis_model_add(m, c, ortis_model_divide(m, a, ortis_model_max(m, b, zero))), c);
    case 4:
        return ortis_model_min(m, a, b);
    case 5:
        return ortis_model_max(m, a, b);
    case 6:
        return ortis_model_floor(m, ortis_model_sum(m, 0.123456, &a, NULL, 1));
    case 7:
        return ortis_model_lookup(m, a, x, y, 5 - random_below(seed, 4));
    default:
        return ortis_model_select(m, bit, a, b);
    }
}

static ortis_signal random_bit(ortis_model *m, const pool *reals, const pool *bits, uint64_t *seed)
{
    ortis_signal a = pick(bits, seed), b = pick(bits, seed), c = pick(bits, seed), x = pick(reals, seed);
    switch (random_below(seed, 5)) {
    case 0:
        return ortis_model_less(m, x, ortis_model_constant(m, random_uniform(seed)));
    case 1:
        return ortis_model_not(m, a);
    case 2:
        return ortis_model_and(m, a, b);
    case 3:
        return ortis_model_or(m, a, b);
    default:
        return ortis_model_select(m, a, b, c);
    }
}

/* Random expressions over every operation. Components with the same seed are alike, and share vectors. */
static void build_expressions(ortis_model *m, const ortis_node *terminals, const double *parameters)
{
    (void)terminals;
    uint64_t seed = (uint64_t)parameters[0];
    pool reals = {.count = 5}, bits = {.count = 11};
    ortis_signal number = ortis_model_memory(m, "number", ORTIS_REAL, 0.5),
                 flag = ortis_model_memory(m, "flag", ORTIS_BIT, 1);
    ortis_model_inputs(m, "x", "", reals.signals, 3);
    ortis_model_gates(m, "g", bits.signals, 9);
    reals.signals[3] = number;
    reals.signals[4] = ortis_model_constant(m, parameters[1]);
    bits.signals[9] = flag;
    bits.signals[10] = ortis_model_bit(m, parameters[1] > 0.5);
    for (size_t rounds = 1 + random_below(&seed, 14); rounds--;) {
        reals.signals[reals.count] = random_real(m, &reals, &bits, &seed);
        reals.count++;
        bits.signals[bits.count] = random_bit(m, &reals, &bits, &seed);
        bits.count++;
    }
    /* The memory forgets, so that rounding does not build up. */
    static const double x[] = {-100, 100}, y[] = {-1, 1};
    ortis_signal next = ortis_model_lookup(m, reals.signals[reals.count - 1], x, y, 2);
    ortis_model_remember(m, number, random_below(&seed, 3) ? next : reals.signals[random_below(&seed, 5)]);
    ortis_model_remember(m, flag, pick(&bits, &seed));
    ortis_model_outputs(m, "reals", "*/", reals.signals, reals.count);
    ortis_model_outputs(m, "bits", "", bits.signals + 8, bits.count - 8);
    for (size_t k = 0; k < 3; k++) {
        ortis_model_output(m, name("real", k), "", pick(&reals, &seed));
        ortis_model_output(m, name("bit", k), "", pick(&bits, &seed));
    }
}

TEST(random_expressions_agree_under_every_compiler)
{
    static const ortis_component_type type = {
        .size = sizeof type, .name = "Expressions", .variadic = true, .build = build_expressions};
    const char *asked = getenv("ORTIS_TEST_ROUNDS");
    for (uint64_t round = 0; round < (asked ? strtoull(asked, NULL, 10) : 2U * COMPILER_COUNT); round++) {
        uint64_t seed = round;
        ortis_circuit *c = ortis_circuit_create("expressions");
        for (size_t k = 0, count = 1 + random_below(&seed, 10); k < count; k++) {
            const double parameters[] = {(double)(2 * round + (k % 4 == 3)), random_uniform(&seed)};
            ortis_circuit_add(c, &type, name("e", k), NULL, 0, parameters, 2);
        }
        expect_agreement(c, COMPILERS[round % COMPILER_COUNT], 60, seed);
    }
}

static void expect_normal_states(const rig *r)
{
    double states[256];
    assert_int_equal(ortis_simulation_save(r->simulation, states, ortis_ir_state_count(r->ir)), ORTIS_OK);
    for (size_t k = 0; k < ortis_ir_state_count(r->ir); k++)
        assert_true(states[k] == 0 || fabs(states[k]) > DBL_MIN);
}

/* Subnormal numbers are what makes a step slow. They come at the front of a wave, and at the end of a decay.
 */
TEST(no_state_becomes_subnormal_and_rest_is_exactly_zero)
{
    assert_int_equal(setenv("CC", COMPILERS[0], 1), 0);
    ortis_circuit *c =
        ortis_circuit_add_functional_voltage_source(ortis_circuit_create("cable"), "src", "n0", "0", 1);
    for (size_t k = 0; k < 100; k++) {
        ortis_circuit_add_inductor(c, name("l", k), name("n", k), name("n", k + 1), 1e-6);
        ortis_circuit_add_capacitor(c, name("c", k), name("n", k + 1), "0", 1e-6);
        ortis_circuit_add_resistor(c, name("r", k), name("n", k + 1), "0", 0.5);
        ortis_circuit_add_resistor(c, name("s", k), name("n", k), name("n", k + 1), 1e3);
    }
    rig r = rig_start_on(c, &ORTIS_OPTIONS(.time_step = 1e-6), ortis_engine_native());
    rig_run(&r, 10);
    assert_true(rig_get(&r, "v_n50") == 0);
    for (int step = 0; step < 50; step++) {
        rig_set(&r, "src_v_in", step < 10);
        rig_run(&r, 1);
        expect_normal_states(&r);
    }
    rig_run(&r, 4000000);
    expect_normal_states(&r);
    assert_true(rig_get(&r, "v_n50") == 0);
    rig_stop(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(converters_agree_under_every_compiler),
        cmocka_unit_test(a_long_circuit_agrees_when_cut_into_blocks),
        cmocka_unit_test(an_irregular_circuit_agrees_with_its_shuffles_kept_as_bytes),
        cmocka_unit_test(converters_on_one_bus_agree_through_their_shared_sums),
        cmocka_unit_test(random_expressions_agree_under_every_compiler),
        cmocka_unit_test(no_state_becomes_subnormal_and_rest_is_exactly_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
