/* A product of thin matrices is found behind the entries that stand apart from it. */
#include "numeric/low_rank.h"
#include "support.h"

enum { ROWS = 40, COLUMNS = 2 * ROWS, MOST = 8 };

/* Each further part is a thousand times weaker, as in a circuit. Column j stands apart in row j / 2. */
static ortis_dense random_matrix(ortis_scope *scope, size_t rank, uint64_t seed)
{
    ortis_dense matrix = {ROWS, COLUMNS, ORTIS_NEW(scope, double, (size_t)ROWS *COLUMNS)};
    for (size_t k = 0; k < rank; k++) {
        double shares[ROWS], strength = rank > MOST ? 1 : pow(1e-3, (double)k);
        for (size_t i = 0; i < ROWS; i++)
            shares[i] = strength * (1 + random_uniform(&seed));
        for (size_t j = 0; j < COLUMNS; j++) {
            double weight = 1 + random_uniform(&seed);
            for (size_t i = 0; i < ROWS; i++)
                ortis_dense_row(&matrix, i)[j] += shares[i] * weight;
        }
    }
    for (size_t j = 0; j < COLUMNS; j++)
        ortis_dense_row(&matrix, j / 2)[j] -= 100;
    return matrix;
}

static void check_rank(ortis_scope *scope, void *context)
{
    size_t rank = *(size_t *)context, left = 0;
    ortis_dense matrix = random_matrix(scope, rank, rank);
    ortis_low_rank found = ortis_find_low_rank(scope, &matrix, MOST);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < COLUMNS; j++) {
            double sum = ortis_dense_row(&found.rest, i)[j];
            left += sum != 0;
            for (size_t k = 0; k < found.basis.rows; k++)
                sum += ortis_dense_row(&found.shares, i)[k] * ortis_dense_row(&found.basis, k)[j];
            assert_near(sum, ortis_dense_row(&matrix, i)[j], 2e-12); /* 2e-14 of the row's largest entry */
        }
    assert_int_equal(found.basis.rows, rank > MOST ? MOST : rank);
    assert_true(rank > MOST ? left > ROWS * COLUMNS / 2 : left == COLUMNS);
}

static void expect_rank(size_t rank)
{
    run_guarded(check_rank, &rank);
}

TEST(a_low_rank_is_found_and_leaves_one_entry_a_column)
{
    for (size_t rank = 1; rank <= 4; rank++)
        expect_rank(rank);
}

TEST(a_full_rank_stays_in_the_rest)
{
    expect_rank(ROWS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_low_rank_is_found_and_leaves_one_entry_a_column),
        cmocka_unit_test(a_full_rank_stays_in_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
