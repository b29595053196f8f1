/* A short run of the builder's fuzz target on seeded random bytes, which needs no fuzzer. */
#include "support.h"
#include "target.h"

enum { LONGEST = 200 };

static size_t random_bytes(uint64_t seed, uint8_t *bytes)
{
    size_t size = random_below(&seed, LONGEST);
    for (size_t k = 0; k < size; k++)
        bytes[k] = (uint8_t)random_below(&seed, 256);
    return size;
}

TEST(random_calls_give_a_solver_or_a_message)
{
    enum { TRIALS = 8000 };
    int compiled = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        uint8_t bytes[LONGEST];
        size_t size = random_bytes(trial, bytes);
        compiled += try_bytes(bytes, size);
    }
    assert_in_range(compiled, TRIALS / 5, TRIALS - TRIALS / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_calls_give_a_solver_or_a_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
