/* Places the values of a step in vector lanes, so that like values are computed together.
 *
 * Values that play the same part in the graph share a role. Values that belong together, such as a state and
 * its next value, form a cluster, which has each role at most once. Each cluster gets one lane of a group,
 * and the values of one role in one group are a pack: a vector. Only the graph decides, never a name. */
#ifndef ORTIS_SCHEDULE_LANES_H
#define ORTIS_SCHEDULE_LANES_H

#include "base/graph.h"
#include "ir/ir.h"

/* Memory is laid out for the widest vectors. Narrower ones work on parts of a pack. */
enum { ORTIS_LANES = 8, ORTIS_WORD = sizeof(double) };

/* A sum with more terms than this says nothing about which values are neighbours. */
enum { ORTIS_WIDE_SUM = 48 };

/* A large step is bound by its number of operations, and a small one by their longest chain. */
typedef enum ortis_goal { ORTIS_FEWEST_OPERATIONS, ORTIS_SHORTEST_CHAIN } ortis_goal;

/* Narrower vectors pass through memory and shuffles sooner. */
static inline int ortis_widest_for(ortis_goal goal)
{
    return goal == ORTIS_SHORTEST_CHAIN ? ORTIS_LANES / 2 : ORTIS_LANES;
}

/* Rewrites that leave the results as they are, to rounding. The first may return the IR itself. */
const ortis_ir *ortis_share_dense_sums(ortis_scope *scope, const ortis_ir *ir);
ortis_ir *ortis_reshape(ortis_scope *scope, const ortis_ir *ir, ortis_goal goal);

uint32_t ortis_heaviest_operand(const ortis_value *sum);
/* Whether a state's next value is a sum that reads the state itself. */
bool ortis_accumulates(const ortis_ir *ir, const ortis_value *state);

typedef struct ortis_clusters {
    const ortis_ir *ir;
    ortis_goal goal;
    uint32_t *role, *cluster; /* for each value; constants and inputs have neither. Roles rise along edges. */
    size_t role_count, count;
    uint32_t *start, *members; /* cluster c is members[start[c]] up to members[start[c + 1]] */
    uint64_t *shape;           /* equal for clusters with the same roles */
    uint32_t *family;          /* the first role; other families would share no pack with it */
    ortis_graph neighbours;
    uint32_t *rank; /* in an order that keeps neighbours close */
} ortis_clusters;

/* Returns the number of roles. */
size_t ortis_find_roles(ortis_scope *scope, const ortis_ir *ir, uint32_t *role);
ortis_clusters ortis_find_clusters(ortis_scope *scope, const ortis_ir *ir);

typedef struct ortis_placement {
    uint32_t *slot; /* for each cluster: group * ORTIS_LANES + lane */
    size_t group_count;
    size_t pinned_groups; /* the first ones follow the order of output arrays, and stay as they are */
} ortis_placement;

/* Sorts like clusters into groups. Likeness looks `depth` neighbours deep. Neighbours go to adjacent lanes
 * or, if `strided`, to the same lane of adjacent groups. */
ortis_placement ortis_place_in_order(ortis_scope *scope, const ortis_clusters *clusters, int depth,
                                     bool strided);

/* Improves a placement by simulated annealing, on a quick estimate of the shuffles that it needs.
 * The time taken follows `effort`. A temperature of 100 is the cost of one vector term. */
void ortis_anneal(ortis_scope *scope, const ortis_clusters *clusters, ortis_placement *placement,
                  size_t effort, double temperature, uint64_t seed);

/* Exchanges two random slots whose clusters could share packs. It is undone by exchanging them again. */
typedef struct ortis_mover ortis_mover;
typedef struct ortis_move {
    uint32_t slots[2], clusters[2]; /* the second cluster may be ORTIS_NONE */
} ortis_move;
ortis_mover *ortis_mover_create(ortis_scope *scope, const ortis_clusters *clusters,
                                ortis_placement *placement, uint64_t seed);
bool ortis_mover_propose(ortis_mover *mover, ortis_move *move);
void ortis_mover_exchange(ortis_mover *mover, const ortis_move *move);
/* The most by which the next move may raise the cost, and be kept. */
double ortis_mover_tolerance(ortis_mover *mover, double temperature);

typedef struct ortis_pack {
    uint32_t values[ORTIS_LANES]; /* ORTIS_NONE in an empty lane */
    uint32_t offset;              /* in bytes, if the pack is states or outputs */
    uint32_t role, group;
    uint32_t rank; /* of the group's first cluster */
} ortis_pack;
typedef ORTIS_LIST(ortis_pack) ortis_packs;

/* Where everything lives: in packs, and in the structs of the generated code. Offsets and sizes are in bytes;
 * a bit takes one byte among the ports and eight among the states. */
typedef struct ortis_layout {
    const ortis_ir *ir;
    ortis_goal goal;
    ortis_packs packs;
    ortis_packs stores; /* of the outputs */
    uint32_t *place;    /* for each value: pack * ORTIS_LANES + lane */
    uint32_t *input_offset, *output_offset;
    size_t real_inputs; /* these come first, with no gaps */
    size_t state_size, input_size, output_size;
} ortis_layout;

ortis_layout ortis_lay_out(ortis_scope *scope, const ortis_clusters *clusters,
                           const ortis_placement *placement);

/* The fastest layout that a bounded, repeatable search finds, with `share` of its usual effort. Its IR is the
 * given one, prepared for a CPU. */
ortis_layout ortis_find_layout(ortis_scope *scope, const ortis_ir *ir, double share);
/* The same without the search. */
ortis_layout ortis_plain_layout(ortis_scope *scope, const ortis_ir *ir);

#endif
