/* Random moves on a placement, from a fixed seed. */
#include "base/sort.h"
#include "schedule/lanes.h"
#include <math.h>

struct ortis_mover {
    const ortis_clusters *clusters;
    ortis_placement *placement;
    uint32_t *occupant;       /* of each slot */
    uint32_t *order, movable; /* the clusters that may move, by family and rank */
    uint64_t random;
};

static uint32_t random_below(ortis_mover *mover, uint32_t count)
{
    mover->random = mover->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((mover->random >> 32) * count >> 32);
}

ortis_mover *ortis_mover_create(ortis_scope *scope, const ortis_clusters *clusters,
                                ortis_placement *placement, uint64_t seed)
{
    ortis_mover *mover = ORTIS_NEW(scope, ortis_mover, 1);
    *mover = (ortis_mover){
        .clusters = clusters, .placement = placement, .random = ortis_hash(0, &seed, sizeof seed)};
    mover->occupant = ortis_alloc_indices(scope, placement->group_count * ORTIS_LANES);
    uint64_t *keys = ORTIS_NEW(scope, uint64_t, clusters->count);
    for (uint32_t c = 0; c < clusters->count; c++) {
        bool movable = placement->slot[c] / ORTIS_LANES >= placement->pinned_groups;
        mover->occupant[placement->slot[c]] = c;
        mover->movable += movable;
        keys[c] = movable ? (uint64_t)clusters->family[c] << 32 | clusters->rank[c] : UINT64_MAX;
    }
    mover->order = ortis_sorted_order(scope, keys, clusters->count);
    return mover;
}

/* The lane of a neighbour is the likeliest to save a shuffle. */
static uint32_t choose_lane(ortis_mover *mover, uint32_t cluster)
{
    const ortis_graph *graph = &mover->clusters->neighbours;
    uint32_t first = graph->start[cluster], count = graph->start[cluster + 1] - first;
    if (!count || random_below(mover, 5) >= 2)
        return random_below(mover, ORTIS_LANES);
    return mover->placement->slot[graph->neighbours[first + random_below(mover, count)]] % ORTIS_LANES;
}

/* A cluster goes to some lane of its own group, or of the group of a relative that is not far away. */
bool ortis_mover_propose(ortis_mover *mover, ortis_move *move)
{
    enum { REACH = 48, RARELY = 8 };
    if (!mover->movable)
        return false;
    uint32_t at = random_below(mover, mover->movable), cluster = mover->order[at];
    uint32_t reach = mover->movable < 2 * REACH ? mover->movable / 2 : REACH;
    uint32_t near = at + random_below(mover, 2 * reach + 1) - reach;
    const ortis_placement *p = mover->placement;
    uint32_t group = p->slot[cluster] / ORTIS_LANES;
    if (near < mover->movable &&
        mover->clusters->family[mover->order[near]] == mover->clusters->family[cluster])
        group = p->slot[mover->order[near]] / ORTIS_LANES;
    else if (!random_below(mover, RARELY))
        group =
            (uint32_t)p->pinned_groups + random_below(mover, (uint32_t)(p->group_count - p->pinned_groups));
    uint32_t slot = group * ORTIS_LANES + choose_lane(mover, cluster);
    *move = (ortis_move){{mover->placement->slot[cluster], slot}, {cluster, mover->occupant[slot]}};
    return slot != move->slots[0];
}

void ortis_mover_exchange(ortis_mover *mover, const ortis_move *move)
{
    const uint32_t moved[2] = {mover->occupant[move->slots[1]], mover->occupant[move->slots[0]]};
    for (int k = 0; k < 2; k++) {
        mover->occupant[move->slots[k]] = moved[k];
        if (moved[k] != ORTIS_NONE)
            mover->placement->slot[moved[k]] = move->slots[k];
    }
}

double ortis_mover_tolerance(ortis_mover *mover, double temperature)
{
    /* -log(x) as 16 (1 - x^(1/16)): libm's last bits differ between machines, and the result must not. */
    enum { RESOLUTION = 1 << 24 };
    double chance = (double)random_below(mover, RESOLUTION) / RESOLUTION;
    return 16 * temperature * (1 - sqrt(sqrt(sqrt(sqrt(chance)))));
}
