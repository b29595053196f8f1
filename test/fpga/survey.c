/* The blocks of a long run that the gains are taken from. */
#include "fpga/size/survey.h"
#include "support.h"

TEST(the_blocks_reach_from_the_first_step_to_the_last_and_never_overlap)
{
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        size_t taken = 100 + random_below(&seed, 10000), left_out = round % 2 * random_below(&seed, 1000000);
        ortis_survey survey = {.stimulus.steps = taken + left_out, .reversible_steps = taken};
        survey.block = (size_t)sqrt((double)taken) + 1;
        size_t end = 0, widest_gap = 0, blocks = (taken + survey.block - 1) / survey.block;
        assert_int_equal(ortis_block_start(&survey, 0), 0);
        for (size_t block = 0; block < blocks; block++) {
            size_t start = ortis_block_start(&survey, block);
            assert_true(start >= end);
            widest_gap = start - end > widest_gap ? start - end : widest_gap;
            end = start + (block + 1 < blocks ? survey.block : taken - block * survey.block);
        }
        assert_int_equal(end, survey.stimulus.steps);
        assert_true(widest_gap * (blocks - 1) < left_out + blocks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_blocks_reach_from_the_first_step_to_the_last_and_never_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
