/* Large sparse systems, which are eliminated before GSL gets their core. */
#include "numeric/system.h"
#include "support.h"
#include <stdio.h>

enum { SIZE = 400 };

/* Rows are unknowns. Each is tied to one equation strongly, in a shuffled order, so pivots must be looked
 * for. */
static ortis_sparse random_matrix(ortis_scope *scope, size_t others, uint64_t *seed)
{
    size_t shift = random_below(seed, SIZE);
    ortis_entries entries = {0};
    for (size_t unknown = 0; unknown < SIZE; unknown++) {
        ortis_entries_add(scope, &entries, unknown, (7 * unknown + shift) % SIZE, 2.0 * (double)others + 1);
        for (size_t k = 0; k < others; k++)
            ortis_entries_add(scope, &entries, unknown, random_below(seed, k % 2 ? SIZE : 5),
                              2 * random_uniform(seed) - 1);
    }
    return ortis_sparse_create(scope, SIZE, SIZE, &entries);
}

static void solve_random(ortis_scope *scope, void *context)
{
    uint64_t *seed = context;
    ortis_sparse transposed = random_matrix(scope, *seed % 12, seed);
    ortis_system *system = ortis_system_create(scope, &transposed);
    assert_int_equal(ortis_system_undetermined(system), ORTIS_NONE);
    double right[SIZE] = {0};
    ortis_entries side = {0};
    for (size_t unknown = 0; unknown < SIZE; unknown++) {
        ortis_row column = ortis_sparse_row(&transposed, unknown);
        right[unknown] = random_below(seed, 4) ? 0 : random_uniform(seed);
        for (size_t k = 0; k < column.count; k++)
            ortis_entries_add(scope, &side, 0, column.at[k].column, right[unknown] * column.at[k].value);
    }
    const ortis_accumulator *x = ortis_system_solve(system, (ortis_row){side.at, side.count});
    for (size_t unknown = 0; unknown < SIZE; unknown++)
        assert_near(x->values[unknown], right[unknown], 1e-13); /* rounding: the matrix is well conditioned */
}

TEST(a_known_solution_is_found_whatever_the_fill)
{
    for (uint64_t round = 0; round < 12; round++)
        run_guarded(solve_random, &(uint64_t){round});
}

static void factor_singular(ortis_scope *scope, void *context)
{
    size_t twin = *(size_t *)context;
    ortis_entries entries = {0};
    for (size_t unknown = 0; unknown < SIZE; unknown++)
        ortis_entries_add(scope, &entries, unknown, unknown == twin ? twin - 1 : unknown, 1);
    ortis_sparse transposed = ortis_sparse_create(scope, SIZE, SIZE, &entries);
    assert_int_equal(ortis_system_undetermined(ortis_system_create(scope, &transposed)), twin);
}

TEST(an_open_unknown_is_named_in_the_core_and_before_it)
{
    run_guarded(factor_singular, &(size_t){3});
    run_guarded(factor_singular, &(size_t){SIZE - 3});
}

/* A band around these equations would be as wide as they are many. */
TEST(a_tree_of_resistors_from_micro_to_giga_ohms_divides_exactly)
{
    enum { NODES = 8191 };
    static double ohms[NODES + 1], below[NODES + 1], volts[NODES + 1] = {1};
    uint64_t seed = 1;
    ortis_circuit *c =
        ortis_circuit_add_ideal_voltage_source(ortis_circuit_create("tree"), "source", "n0", "0", 1);
    for (size_t k = NODES; k > 0; k--) {
        char label[16], node[16], parent[16];
        double load = random_decades(&seed, 1e3, 1e9);
        ohms[k] = random_decades(&seed, 1e-6, 10);
        below[k] += 1 / load;
        below[k / 2] += 1 / (ohms[k] + 1 / below[k]);
        (void)snprintf(node, sizeof node, "n%zu", k);
        (void)snprintf(parent, sizeof parent, "n%zu", k / 2);
        (void)snprintf(label, sizeof label, "wire%zu", k);
        ortis_circuit_add_resistor(c, label, parent, node, ohms[k]);
        ortis_circuit_add_resistor(c, node, node, "0", load);
    }
    rig r = rig_start(c, 1e-6);
    rig_run(&r, 1);
    for (size_t k = 1; k <= NODES; k++) {
        char output[16];
        (void)snprintf(output, sizeof output, "v_n%zu", k);
        volts[k] = volts[k / 2] / (1 + ohms[k] * below[k]);
        assert_near(rig_get(&r, output), volts[k], 1e-14);
    }
    rig_stop(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_solution_is_found_whatever_the_fill),
        cmocka_unit_test(an_open_unknown_is_named_in_the_core_and_before_it),
        cmocka_unit_test(a_tree_of_resistors_from_micro_to_giga_ohms_divides_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
