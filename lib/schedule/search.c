/* Searches for a fast layout: orderly starts, annealing, and last a polish on the real program.
 * The effort is a fixed function of the size, so the result is repeatable and the time bounded. */
#include "schedule/program.h"
#include <string.h>

typedef struct search {
    const ortis_clusters *clusters;
    ortis_placement trial, best;
    double trial_cycles, best_cycles;
    double share; /* of the usual effort */
    size_t effort;
    double temperature;
    uint64_t seed;
} search;

static void measure(ortis_scope *scratch, void *context)
{
    search *s = context;
    ortis_layout layout = ortis_lay_out(scratch, s->clusters, &s->trial);
    ortis_program program = ortis_vectorize(scratch, &layout, ortis_widest_for(layout.goal));
    s->trial_cycles = ortis_program_cycles(scratch, &program, layout.state_size);
}

static void copy_placement(const search *s, ortis_placement *to, const ortis_placement *from)
{
    memcpy(to->slot, from->slot, s->clusters->count * sizeof *to->slot);
    to->group_count = from->group_count;
    to->pinned_groups = from->pinned_groups;
}

static double judge_trial(ortis_scope *scope, search *s)
{
    ortis_with_scratch(scope, measure, s);
    if (s->best_cycles == 0 || s->trial_cycles < s->best_cycles) {
        copy_placement(s, &s->best, &s->trial);
        s->best_cycles = s->trial_cycles;
    }
    return s->trial_cycles;
}

static void anneal(ortis_scope *scratch, void *context)
{
    search *s = context;
    ortis_anneal(scratch, s->clusters, &s->trial, s->effort, s->temperature, s->seed++);
}

static void polish(ortis_scope *scope, search *s, size_t moves)
{
    const double first_temperature = 1.1, last_temperature = 0.1; /* in clock cycles */
    copy_placement(s, &s->trial, &s->best);
    ortis_mover *mover = ortis_mover_create(scope, s->clusters, &s->trial, s->seed);
    double cycles = s->best_cycles;
    for (size_t k = 0; k < moves; k++) {
        ortis_move move;
        if (!ortis_mover_propose(mover, &move))
            continue;
        double temperature =
            first_temperature + (last_temperature - first_temperature) * (double)k / (double)moves;
        ortis_mover_exchange(mover, &move);
        if (judge_trial(scope, s) - cycles <= ortis_mover_tolerance(mover, temperature))
            cycles = s->trial_cycles;
        else
            ortis_mover_exchange(mover, &move);
    }
}

/* In proportion to the time that it takes to judge a placement. */
static size_t judging_work(const ortis_ir *ir)
{
    size_t work = 1;
    for (size_t v = 0; v < ir->values.count; v++) {
        size_t arity = ir->values.at[v].arity;
        work += arity * (1 + ortis_least(arity, ORTIS_WIDE_SUM) / 8);
    }
    return work;
}

static void anneal_from_best(ortis_scope *scope, search *s, size_t effort, double temperature)
{
    copy_placement(s, &s->trial, &s->best);
    s->effort = (size_t)(s->share * (double)effort);
    s->temperature = temperature;
    ortis_with_scratch(scope, anneal, s);
    judge_trial(scope, s);
}

/* A small placement is melted and frozen anew, twice. A larger one would not find its order again in the
 * time. */
static void anneal_best(ortis_scope *scope, search *s)
{
    enum { LARGEST_MELTED = 350, MOST_TO_MELT = 6000000, MOST_TO_SOFTEN = 15000000 };
    const double melting = 100, softening = 48;
    size_t count = s->clusters->count;
    for (int round = 0; round < 2 && count <= LARGEST_MELTED; round++)
        anneal_from_best(scope, s, ortis_least(400 * count * count, MOST_TO_MELT), melting);
    anneal_from_best(scope, s, ortis_least(30 * count * count, MOST_TO_SOFTEN), softening);
}

static ortis_clusters prepare(ortis_scope *scope, const ortis_ir *ir, ortis_goal goal)
{
    ortis_clusters clusters = ortis_find_clusters(scope, ortis_reshape(scope, ir, goal));
    clusters.goal = goal;
    return clusters;
}

ortis_layout ortis_plain_layout(ortis_scope *scope, const ortis_ir *ir)
{
    ortis_clusters clusters = prepare(scope, ortis_share_dense_sums(scope, ir), ORTIS_FEWEST_OPERATIONS);
    ortis_placement placement = ortis_place_in_order(scope, &clusters, 1, false);
    return ortis_lay_out(scope, &clusters, &placement);
}

static ortis_layout search_for(ortis_scope *scope, const ortis_ir *ir, ortis_goal goal, double share,
                               double *cycles)
{
    enum {
        DEPTHS = 3,
        LARGEST_ANNEALED = 2000,
        LARGEST_POLISHED = 400,
        POLISHING_WORK = 600000,
        LARGEST_WORK = 250000
    };
    ortis_clusters clusters = prepare(scope, ir, goal);
    search s = {.clusters = &clusters, .share = share};
    s.trial.slot = ORTIS_NEW(scope, uint32_t, clusters.count);
    s.best.slot = ORTIS_NEW(scope, uint32_t, clusters.count);
    size_t work = judging_work(ir);
    for (int start = work > LARGEST_WORK ? 2 * (DEPTHS - 1) : 0; start < 2 * DEPTHS; start++) {
        ortis_placement orderly = ortis_place_in_order(scope, &clusters, start / 2, start % 2);
        copy_placement(&s, &s.trial, &orderly);
        judge_trial(scope, &s);
    }
    if (clusters.count <= LARGEST_ANNEALED && work <= LARGEST_WORK)
        anneal_best(scope, &s);
    /* Annealing knows nothing of the chains that bound a small step. */
    if (clusters.count <= LARGEST_POLISHED)
        polish(scope, &s, ortis_least(300 * clusters.count, (size_t)(share * POLISHING_WORK) / work));
    *cycles = s.best_cycles;
    return ortis_lay_out(scope, &clusters, &s.best);
}

ortis_layout ortis_find_layout(ortis_scope *scope, const ortis_ir *ir, double share)
{
    enum { LARGEST_CHAIN_BOUND = 300 };
    double lean_cycles, short_cycles;
    ir = ortis_share_dense_sums(scope, ir);
    ortis_layout lean = search_for(scope, ir, ORTIS_FEWEST_OPERATIONS, share, &lean_cycles);
    if (ir->values.count > LARGEST_CHAIN_BOUND)
        return lean;
    ortis_layout quick = search_for(scope, ir, ORTIS_SHORTEST_CHAIN, share, &short_cycles);
    return short_cycles < lean_cycles ? quick : lean;
}
