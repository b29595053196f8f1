/* Folding changes when a product is made, and nothing else. */
#include "fpga/schedule/schedule.h"
#include "fpga/fixed/machine.h"
#include "support.h"

enum { INPUTS = 3, STATES = 4, OUTPUTS = 3, WORD = 17, STEPS = 30 };
static const ortis_fixed_bounds BOUNDS = {-(1 << (WORD - 1)), (1 << (WORD - 1)) - 1, false};

/* Keeps the low bits, as a number within the bounds. */
static uint32_t wrapped(ortis_fixed *f, uint32_t value)
{
    return ortis_fixed_sum(f, BOUNDS.low, &(ortis_fixed_term){.value = ortis_fixed_low_bits(f, value, WORD)},
                           1);
}

/* Products that read each other at random, so that their chains constrain the schedule. */
static ortis_fixed *random_step(ortis_scope *scope, uint64_t *seed, size_t products)
{
    const ortis_fixed_signal signal = {.name = "x", .unit = ""};
    ortis_fixed *f = ortis_fixed_create(scope, "random", 0, NULL);
    ortis_indices pool = {0};
    for (size_t k = 0; k < STATES + INPUTS; k++)
        ORTIS_PUSH(scope, pool,
                   k < STATES ? ortis_fixed_add_register(f, signal, BOUNDS, (int64_t)k)
                              : ortis_fixed_add_input(f, signal, BOUNDS));
    ortis_fixed_terms all = {0};
    for (size_t k = 0; k < products; k++) {
        uint32_t a = pool.at[random_below(seed, pool.count)], b = pool.at[random_below(seed, pool.count)];
        uint32_t product = ortis_fixed_binary(f, ORTIS_FIXED_MULTIPLY,
                                              ortis_fixed_shift(f, a, -(int)random_below(seed, 8)), b);
        ORTIS_PUSH(scope, all, (ortis_fixed_term){product, (int16_t) - (int)random_below(seed, 9), k % 2});
        ORTIS_PUSH(scope, pool, wrapped(f, product));
    }
    for (size_t k = 0; k < STATES; k++)
        ortis_fixed_set_next(f, pool.at[k], pool.at[random_below(seed, pool.count)], ORTIS_FIXED_TRUE);
    uint32_t total = ortis_fixed_sum(f, 0, all.at, all.count);
    for (size_t k = 0; k < OUTPUTS; k++)
        ORTIS_PUSH(scope, f->outputs,
                   (ortis_fixed_signal){"y", "", 0, k ? pool.at[random_below(seed, pool.count)] : total});
    return f;
}

static void draw_inputs(uint64_t *seed, int64_t *inputs)
{
    for (size_t k = 0; k < INPUTS; k++)
        inputs[k] = BOUNDS.low + (int64_t)random_below(seed, 1 << WORD);
}

static void fold_at_random(ortis_scope *scope, void *seed)
{
    size_t limit = 1 + random_below(seed, 12);
    const ortis_fixed *step = random_step(scope, seed, 1 + random_below(seed, 40));
    ortis_schedule schedule = ortis_schedule_create(scope, step, limit);
    assert_true(schedule.multipliers <= limit);
    assert_true(schedule.clocks * limit >= ortis_fixed_count(step, ORTIS_FIXED_MULTIPLY));

    ortis_fixed_machine *whole = ortis_fixed_machine_create(scope, step);
    ortis_fixed_machine *folded = ortis_fixed_machine_create(scope, schedule.clocked);
    int64_t in[ORTIS_CONTROL_INPUTS + INPUTS], out[ORTIS_CONTROL_OUTPUTS + OUTPUTS], want[OUTPUTS];
    for (int k = 0; k < STEPS; k++) {
        /* The outputs of a tick are the registers before it, so each step is followed by a clock of rest. */
        for (size_t clock = 0; clock <= schedule.clocks; clock++) {
            draw_inputs(seed, in + ORTIS_CONTROL_INPUTS);
            in[ORTIS_START] = clock == 0 || (clock < schedule.clocks && random_below(seed, 2));
            if (clock == 0)
                ortis_fixed_machine_tick(whole, in + ORTIS_CONTROL_INPUTS);
            ortis_fixed_machine_tick(folded, in);
            ortis_fixed_machine_read(folded, out);
            assert_int_equal(out[ORTIS_READY], clock % schedule.clocks == 0);
            assert_int_equal(out[ORTIS_DONE], clock == schedule.clocks);
        }
        ortis_fixed_machine_read(whole, want);
        assert_memory_equal(out + ORTIS_CONTROL_OUTPUTS, want, sizeof want);
    }
}

TEST(a_folded_step_equals_the_whole_and_keeps_to_its_multipliers)
{
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++)
        run_guarded(fold_at_random, &seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folded_step_equals_the_whole_and_keeps_to_its_multipliers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
