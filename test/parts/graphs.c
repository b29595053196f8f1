/* The graph algorithms, against exhaustive search and against cuts that are known. */
#include "parts/cut/mincut.h"
#include "parts/cut/partition.h"
#include "support.h"

static int64_t cost_of(const ortis_arcs *arcs, unsigned with_source)
{
    int64_t cost = 0;
    for (size_t k = 0; k < arcs->count; k++)
        if (with_source >> arcs->at[k].from & 1 && !(with_source >> arcs->at[k].to & 1))
            cost += arcs->at[k].cost;
    return cost;
}

static void check_random_network(ortis_scope *scope, void *seed)
{
    enum { NODES = 10 };
    ortis_arcs arcs = {0};
    for (size_t count = 5 + random_below(seed, 40); count--;) {
        uint32_t from = (uint32_t)random_below(seed, NODES), to = (uint32_t)random_below(seed, NODES);
        ORTIS_PUSH(scope, arcs, (ortis_arc){from, to, 1 + (int64_t)random_below(seed, 9)});
    }
    const bool *sides = ortis_minimum_cut(scope, NODES, &arcs);
    unsigned found = 0;
    for (unsigned node = 0; node < NODES; node++)
        found |= (unsigned)sides[node] << node;
    assert_true(sides[ORTIS_SOURCE] && !sides[ORTIS_SINK]);
    for (unsigned other = 1; other < 1U << NODES; other += 4)
        assert_true(cost_of(&arcs, found) < cost_of(&arcs, other) ||
                    (cost_of(&arcs, found) == cost_of(&arcs, other) && (found & other) == found));
}

TEST(the_minimum_cut_is_the_cheapest_and_nearest_to_the_source)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++)
        run_guarded(check_random_network, &seed);
}

/* Cliques that single edges join into a ring. */
static void check_ring(ortis_scope *scope, void *context)
{
    enum { CLIQUES = 60, SIZE = 5, COUNT = CLIQUES * SIZE };
    size_t groups = *(size_t *)context, crossing = 0, sizes[COUNT] = {0};
    int64_t loads[COUNT];
    ortis_workload work = {.count = COUNT, .loads = loads};
    for (uint32_t v = 0; v < COUNT; v++) {
        loads[v] = 100;
        for (uint32_t other = v + 1; other % SIZE; other++)
            ORTIS_PUSH(scope, work.edges, (ortis_edge){v, other});
        if (v % SIZE == SIZE - 1)
            ORTIS_PUSH(scope, work.edges, (ortis_edge){v, (v + 1) % COUNT});
    }
    const uint32_t *group = ortis_partition(scope, &work, groups, 0.002, 0);
    for (size_t k = 0; k < work.edges.count; k++)
        crossing += group[work.edges.at[k].from] != group[work.edges.at[k].to];
    for (size_t v = 0; v < COUNT; v++)
        sizes[group[v]]++;
    for (size_t k = 0; k < groups; k++)
        assert_int_equal(sizes[k], COUNT / groups);
    assert_int_equal(crossing, groups == COUNT ? work.edges.count : groups);
}

TEST(a_ring_is_cut_evenly_and_once_for_each_group)
{
    size_t groups[] = {2, 3, 5, 12, 300};
    for (size_t k = 0; k < ORTIS_LENGTH(groups); k++)
        run_guarded(check_ring, &groups[k]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_minimum_cut_is_the_cheapest_and_nearest_to_the_source),
        cmocka_unit_test(a_ring_is_cut_evenly_and_once_for_each_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
