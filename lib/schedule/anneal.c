/* Anneals a placement on an estimate of its cost that a move can update in constant time.
 *
 * The operands that one pack takes from another make a bundle. Those that stay in their lane cost one vector
 * term together. The others cost a term and a shuffle for each layer that holds at most one operand a lane,
 * and less if they all move by the same distance. Every price is concave, so that half-empty vectors drain.
 */
#include "schedule/lanes.h"

/* In hundredths of a vector term, by the number of lanes in use. */
typedef const int16_t prices[ORTIS_LANES + 1];
static prices PACK = {0, 60, 68, 75, 80, 84, 87, 89, 90};
static prices ALIGNED_TERM = {0, 40, 57, 70, 81, 89, 95, 98, 100};
static prices SHUFFLED_TERM = {0, 60, 74, 85, 94, 101, 106, 109, 110};
static prices ALIGNED_OPERAND = {0, 10, 10, 10, 10, 10, 10, 10, 10};
static prices SHUFFLED_OPERAND = {0, 30, 32, 35, 36, 38, 39, 39, 40};
static prices DISTANCE = {0, 15, 19, 22, 25, 27, 28, 29, 30};
enum { MOVE = 20 };

typedef struct link {
    uint32_t user, source; /* clusters */
    uint32_t kind;         /* a hash of the two roles and the operand's position */
    uint32_t source_kind;  /* a hash of the source's role */
    bool in_sum;
} link;

/* Bundles are found by a hash alone. A clash only blurs the estimate. */
typedef struct bundle {
    uint8_t by_distance[ORTIS_LANES], by_lane[ORTIS_LANES], by_layer[ORTIS_LANES];
} bundle;

typedef struct annealer {
    const ortis_clusters *clusters;
    const uint32_t *slot;
    ORTIS_LIST(link) links;
    link *links_of;       /* each cluster in turn: those that it is an end of */
    uint32_t *first_link; /* in that list, for each cluster */
    bundle *bundles;
    uint32_t bundle_bits;
    uint8_t *pack_sizes;
    uint8_t *moves; /* the users of each move of a value to another lane, which one shuffle serves */
} annealer;

/* A change of the cost, with the counters that it has changed, so that it can be undone without the work. */
typedef struct tally {
    int cost;
    uint8_t **counted;
} tally;

/* Returns the lower of the counts before and after. */
static inline int count(tally *t, uint8_t *counter, int change)
{
    *t->counted++ = counter;
    return change > 0 ? (*counter)++ : --*counter;
}

/* A clash of bundles can count past the last price; the last step then repeats. */
static inline void charge(tally *t, uint8_t *counter, int change, prices table)
{
    int lower = count(t, counter, change);
    lower = lower < ORTIS_LANES ? lower : ORTIS_LANES - 1;
    t->cost += change * (table[lower + 1] - table[lower]);
}

enum { COUNTERS_A_LINK = 4 };

static inline tally count_link(const annealer *a, tally t, const link *l, int change)
{
    uint32_t to = a->slot[l->user], from = a->slot[l->source], distance = (from - to) % ORTIS_LANES;
    uint32_t hash = (l->kind + to / ORTIS_LANES * 0x85ebca6bU + from / ORTIS_LANES * 0xc2b2ae35U);
    bundle *b = &a->bundles[(hash ^ hash >> 15) * 0x9e3779b1U >> (32 - a->bundle_bits)];
    if (distance == 0) {
        charge(&t, &b->by_distance[0], change, l->in_sum ? ALIGNED_TERM : ALIGNED_OPERAND);
        return t;
    }
    uint8_t *move =
        &a->moves[(l->source_kind + from * ORTIS_LANES + distance) * 0x9e3779b1U >> (30 - a->bundle_bits)];
    t.cost += (count(&t, move, change) == 0) * change * MOVE;
    int layer = count(&t, &b->by_lane[to % ORTIS_LANES], change) % ORTIS_LANES;
    charge(&t, &b->by_layer[layer], change, l->in_sum ? SHUFFLED_TERM : SHUFFLED_OPERAND);
    charge(&t, &b->by_distance[distance], change, DISTANCE);
    return t;
}

static inline tally count_packs(const annealer *a, tally t, uint32_t cluster, int change)
{
    const ortis_clusters *c = a->clusters;
    uint8_t *sizes = a->pack_sizes + a->slot[cluster] / ORTIS_LANES * c->role_count;
    for (uint32_t k = c->start[cluster]; k < c->start[cluster + 1]; k++)
        charge(&t, &sizes[c->role[c->members[k]]], change, PACK);
    return t;
}

/* Counts the moved clusters out or in, and stops once the cost is above the limit. */
static inline tally count_move(const annealer *a, tally t, const ortis_move *move, int change, int limit)
{
    const uint32_t *moved = move->clusters;
    bool same_packs =
        move->slots[0] / ORTIS_LANES == move->slots[1] / ORTIS_LANES ||
        (moved[1] != ORTIS_NONE && a->clusters->shape[moved[0]] == a->clusters->shape[moved[1]]);
    for (int side = 0; side < 2 && moved[side] != ORTIS_NONE; side++) {
        if (!same_packs)
            t = count_packs(a, t, moved[side], change);
        const link *l = a->links_of + a->first_link[moved[side]],
                   *end = a->links_of + a->first_link[moved[side] + 1];
        for (; l < end && t.cost <= limit; l++)
            if (side == 0 || (l->user != moved[0] && l->source != moved[0]))
                t = count_link(a, t, l, change);
    }
    return t;
}

static void try_move(const annealer *a, ortis_mover *mover, const ortis_move *move, int limit,
                     uint8_t **journal)
{
    tally out = count_move(a, (tally){0, journal}, move, -1, limit);
    ortis_mover_exchange(mover, move);
    tally in = count_move(a, out, move, 1, limit);
    if (in.cost <= limit)
        return;
    ortis_mover_exchange(mover, move);
    while (in.counted > out.counted)
        --**--in.counted;
    while (out.counted > journal)
        ++**--out.counted;
}

static void find_links(ortis_scope *scope, annealer *a)
{
    const ortis_clusters *c = a->clusters;
    ortis_edges ends = {0};
    for (uint32_t v = 0; v < c->ir->values.count; v++) {
        const ortis_value *value = &c->ir->values.at[v];
        bool in_sum = value->op == ORTIS_OP_SUM;
        for (uint32_t k = 0; k < value->arity && value->arity <= ORTIS_WIDE_SUM; k++) {
            const uint32_t operand = value->operands[k],
                           kind[] = {c->role[v], c->role[operand], in_sum ? 0 : k};
            link l = {c->cluster[v], c->cluster[operand], (uint32_t)ortis_hash(0, kind, sizeof kind),
                      (uint32_t)ortis_hash(0, &kind[1], sizeof *kind), in_sum};
            if (l.source == ORTIS_NONE || (l.source == l.user && !in_sum))
                continue;
            uint32_t vertex = (uint32_t)(c->count + a->links.count);
            ORTIS_PUSH(scope, a->links, l);
            ORTIS_PUSH(scope, ends, (ortis_edge){l.user, vertex});
            if (l.source != l.user)
                ORTIS_PUSH(scope, ends, (ortis_edge){l.source, vertex});
        }
    }
    ortis_graph graph = ortis_graph_create(scope, c->count + a->links.count, &ends);
    a->first_link = graph.start;
    a->links_of = ORTIS_NEW(scope, link, ends.count);
    for (size_t k = 0; k < ends.count; k++)
        a->links_of[k] = a->links.at[graph.neighbours[k] - c->count];
}

/* On average, over the clusters that may move. */
static size_t links_of_a_move(const annealer *a, const ortis_placement *placement)
{
    size_t links = 0, movable = 1;
    for (size_t c = 0; c < a->clusters->count; c++)
        if (placement->slot[c] / ORTIS_LANES >= placement->pinned_groups) {
            links += a->first_link[c + 1] - a->first_link[c];
            movable++;
        }
    return 1 + links / movable;
}

void ortis_anneal(ortis_scope *scope, const ortis_clusters *clusters, ortis_placement *placement,
                  size_t effort, double temperature, uint64_t seed)
{
    const double final_temperature = 15;
    annealer a = {.clusters = clusters, .slot = placement->slot, .bundle_bits = 12};
    find_links(scope, &a);
    while ((size_t)1 << a.bundle_bits < 8 * a.links.count)
        a.bundle_bits++;
    a.bundles = ORTIS_NEW(scope, bundle, (size_t)1 << a.bundle_bits);
    a.moves = ORTIS_NEW(scope, uint8_t, (size_t)4 << a.bundle_bits);
    a.pack_sizes = ORTIS_NEW(scope, uint8_t, placement->group_count * clusters->role_count);
    uint8_t **journal =
        ORTIS_NEW(scope, uint8_t *, 2 * (COUNTERS_A_LINK * a.links.count + clusters->ir->values.count));
    for (size_t k = 0; k < a.links.count; k++)
        count_link(&a, (tally){0, journal}, &a.links.at[k], 1);
    for (uint32_t c = 0; c < clusters->count; c++)
        count_packs(&a, (tally){0, journal}, c, 1);

    ortis_mover *mover = ortis_mover_create(scope, clusters, placement, seed);
    size_t moves = effort / links_of_a_move(&a, placement);
    for (size_t k = 0; k < moves; k++) {
        double now = temperature + (final_temperature - temperature) * (double)k / (double)moves;
        ortis_move move;
        if (ortis_mover_propose(mover, &move))
            try_move(&a, mover, &move, (int)ortis_mover_tolerance(mover, now), journal);
    }
}
