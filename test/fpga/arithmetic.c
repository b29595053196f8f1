/* Each operation of the step IR in fixed point, against its formula. */
#include "fixtures.h"

enum { STEPS = 4000 };

typedef struct bench {
    ortis_hardware *hardware;
    rig r;
} bench;

static bench bench_start(const ortis_component_type *type, const ortis_hardware_options *options)
{
    bench b = {.r = rig_start(circuit_of(type, 0), 1e-6)};
    b.hardware = ortis_hardware_create(b.r.solver, options);
    assert_string_equal(ortis_hardware_message(b.hardware), "");
    ortis_simulation_destroy(b.r.simulation);
    b.r.simulation = ortis_simulation_create(b.r.solver, ortis_hardware_engine(b.hardware, "fixed"));
    return b;
}

static void bench_stop(bench *b)
{
    ortis_simulation_destroy(b->r.simulation);
    b->r.simulation = NULL;
    ortis_hardware_destroy(b->hardware);
    rig_stop(&b->r);
}

static const double EVEN_X[] = {-4, -2, 0, 2, 4}, UNEVEN_X[] = {-4, -0.3, 0, 0.7, 4},
                    TABLE_Y[] = {1, -2, 0, 5, 3};

CUSTOM_TYPE(operations)
{
    ortis_model_resistor(m, t[0], t[1], 1);
    ortis_signal a = ortis_model_input(m, "a", ""), b = ortis_model_input(m, "b", "");
    ortis_signal less = ortis_model_less(m, a, b),
                 negative = ortis_model_less(m, b, ortis_model_constant(m, 0));
    const ortis_signal results[] = {
        ortis_model_sum(m, 0.3, (ortis_signal[]){a, b}, (double[]){1.2345, -0.001}, 2),
        ortis_model_multiply(m, a, b),
        ortis_model_divide(m, a, b),
        ortis_model_divide(m, ortis_model_constant(m, 1000), b),
        ortis_model_min(m, a, b),
        ortis_model_limit(m, a, ortis_model_constant(m, -0.1),
                          ortis_model_max(m, b, ortis_model_constant(m, 1))),
        ortis_model_floor(m, a),
        ortis_model_lookup(m, a, EVEN_X, TABLE_Y, 5),
        ortis_model_lookup(m, a, UNEVEN_X, TABLE_Y, 5),
        ortis_model_select(m, ortis_model_or(m, less, negative), a, b),
        ortis_model_lookup(m, a, EVEN_X, (double[]){2, 2, 2, 2, 2}, 5),
        ortis_model_select(
            m, ortis_model_select(m, less, negative, ortis_model_less(m, a, ortis_model_constant(m, 1))), a,
            b),
    };
    ortis_model_outputs(m, "out", "", results, sizeof results / sizeof *results);
    ortis_model_output(m, "bit", "", ortis_model_and(m, less, ortis_model_not(m, negative)));
}

static double interpolate(const double *x, double at)
{
    size_t k = 0;
    at = fmin(fmax(at, x[0]), x[4]);
    while (k < 3 && at > x[k + 1])
        k++;
    return TABLE_Y[k] + (TABLE_Y[k + 1] - TABLE_Y[k]) * (at - x[k]) / (x[k + 1] - x[k]);
}

/* a is within 5, and the magnitude of b from 0.5 to 8. */
static void draw_operands(uint64_t *seed, double *row)
{
    row[0] = 10 * random_uniform(seed) - 5;
    row[1] = random_decades(seed, 0.5, 8) * (random_below(seed, 2) ? 1 : -1);
}

TEST(every_operation_holds_on_operands_that_it_was_not_sized_on)
{
    static const double ranges[] = {12, 80, 20, 4000, 13, 5, 9, 7, 7, 13, 1, 13, 1};
    static double stimulus[STEPS][2];
    uint64_t seed = 1;
    for (size_t k = 0; k < STEPS; k++)
        draw_operands(&seed, stimulus[k]);
    bench b =
        bench_start(&operations, &ORTIS_HARDWARE_OPTIONS(.stimulus = stimulus[0], .stimulus_rows = STEPS));
    const double *got = b.r.outputs + ortis_ir_find_output(b.r.ir, "x_out[0]");
    for (size_t k = 0; k < STEPS; k++) {
        draw_operands(&seed, b.r.inputs);
        rig_run(&b.r, 1);
        double x = b.r.inputs[0], y = b.r.inputs[1];
        const double want[] = {0.3 + 1.2345 * x - 0.001 * y,
                               x * y,
                               x / y,
                               1000 / y,
                               fmin(x, y),
                               fmin(fmax(x, -0.1), fmax(y, 1)),
                               floor(x),
                               interpolate(EVEN_X, x),
                               interpolate(UNEVEN_X, x),
                               x < y || y < 0 ? x : y,
                               2,
                               (x < y ? y < 0 : x < 1) ? x : y,
                               x < y && y >= 0};
        /* The target is an RMS error of 1e-4 of the range; single errors may be a few times that. */
        for (size_t output = 0; output < sizeof want / sizeof *want; output++)
            assert_near(got[output], want[output], 3e-4 * ranges[output]);
    }

    b.r.inputs[1] = 0;
    assert_int_equal(ortis_simulation_step(b.r.simulation, b.r.inputs, b.r.outputs), ORTIS_ERROR_OVERFLOW);
    assert_contains(ortis_simulation_message(b.r.simulation), "x.quotient");
    bench_stop(&b);
}

CUSTOM_TYPE(integrator)
{
    ortis_model_resistor(m, t[0], t[1], 1);
    ortis_signal a = ortis_model_input(m, "a", ""), b = ortis_model_input(m, "b", "");
    ortis_signal total = ortis_model_memory(m, "total", ORTIS_REAL, 0);
    ortis_model_remember(
        m, total,
        ortis_model_add(m, total,
                        ortis_model_sum(m, 0, (ortis_signal[]){a, b}, (double[]){1.37e-3, -2.91e-4}, 2)));
    ortis_model_output(m, "total", "", total);
}

TEST(rounding_has_no_bias_and_a_state_at_rest_stays_there)
{
    const ortis_range ranges[] = {{"x_a", -1, 1}, {"x_b", -1, 1}};
    bench b =
        bench_start(&integrator, &ORTIS_HARDWARE_OPTIONS(.ranges = ranges, .range_count = 2, .steps = 2000));
    rig_run(&b.r, 100000);
    assert_true(rig_get(&b.r, "x_total") == 0);

    /* Each pair of steps adds up to nothing. Cutting bits off would lose half a unit a step, and the guard
     * bits leave at most an eighth. */
    enum { PAIRS = 50000 };
    uint64_t seed = 2;
    for (size_t k = 0; k < (size_t)2 * PAIRS; k++) {
        for (int input = 0; input < 2; input++)
            b.r.inputs[input] = k % 2 ? -b.r.inputs[input] : 2 * random_uniform(&seed) - 1;
        rig_run(&b.r, 1);
    }
    rig_run(&b.r, 1);
    double unit =
        ldexp(1, ortis_hardware_output(b.hardware, ortis_ir_find_output(b.r.ir, "x_total"))->exponent);
    assert_near(rig_get(&b.r, "x_total"), 0, 0.15 * 2 * PAIRS * unit);
    bench_stop(&b);
}

static const double ADVANCE = 0x1.23456789ap-14;
enum { COUNT_END = 300000 };

CUSTOM_TYPE(timers)
{
    ortis_model_resistor(m, t[0], t[1], 1);
    ortis_signal phase = ortis_model_memory(m, "phase", ORTIS_REAL, 0),
                 count = ortis_model_memory(m, "count", ORTIS_REAL, 0);
    ortis_signal ahead = ortis_model_add(m, phase, ortis_model_constant(m, ADVANCE));
    ortis_model_remember(m, phase, ortis_model_subtract(m, ahead, ortis_model_floor(m, ahead)));
    ortis_model_remember(m, count,
                         ortis_model_min(m, ortis_model_add(m, count, ortis_model_constant(m, 1)),
                                         ortis_model_constant(m, COUNT_END)));
    ortis_model_output(m, "phase", "", phase);
    ortis_model_output(m, "count", "", count);
}

TEST(clocks_and_counters_stay_exact_far_beyond_the_sizing_run)
{
    enum { LONG_RUN = 500000 };
    bench b = bench_start(&timers, &ORTIS_HARDWARE_OPTIONS(.steps = 200));
    rig_run(&b.r, LONG_RUN + 1);
    assert_true(rig_get(&b.r, "x_phase") == fmod(LONG_RUN * ADVANCE, 1));
    assert_true(rig_get(&b.r, "x_count") == COUNT_END);
    bench_stop(&b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_holds_on_operands_that_it_was_not_sized_on),
        cmocka_unit_test(rounding_has_no_bias_and_a_state_at_rest_stays_there),
        cmocka_unit_test(clocks_and_counters_stay_exact_far_beyond_the_sizing_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
