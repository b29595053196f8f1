/* Covers the addends of a vector of sums by terms, greedily: each time by the term that takes most for its
 * cost. */
#include "schedule/terms.h"
#include <string.h>

/* A possible term: the addend that it takes from each row. */
typedef struct candidate {
    ortis_source taken[ORTIS_LANES];
    double coverage;
} candidate;

typedef struct cover {
    ortis_assembler *a;
    ortis_addends *rows;
    double urgency[ORTIS_LANES]; /* the longest rows decide how many terms there will be */
    double all;                  /* of the urgency */
    candidate best;
    double worth; /* of the best */
} cover;

static const ortis_source NOTHING = {ORTIS_NONE, 0};

/* The lanes of a vector that a row still needs. */
static uint8_t *needed(const cover *c, int lane, uint32_t vector)
{
    return &ortis_instruction_at(c->a, vector)->uncovered[lane];
}

static ortis_source if_needed(const cover *c, int lane, ortis_source source)
{
    return *needed(c, lane, source.vector) >> source.lane & 1 ? source : NOTHING;
}

static int lowest_lane(ortis_lane_set lanes)
{
    int lane = 0;
    while (!(lanes >> lane & 1))
        lane++;
    return lane;
}

/* An addend from the vector: the one in the lane `preferred`, or else one that needs a shuffle anyway, or
 * else any. */
static ortis_source any_from(const cover *c, int lane, uint32_t vector, ortis_lane_set preferred)
{
    ortis_lane_set lanes = *needed(c, lane, vector), moved = lanes & ~(1U << lane);
    if (!lanes)
        return NOTHING;
    return (ortis_source){vector, lowest_lane(lanes & preferred ? preferred : moved ? moved : lanes)};
}

static void set_taken(const cover *c, candidate *option, int lane, ortis_source source)
{
    option->taken[lane] = source;
    option->coverage += source.vector == ORTIS_NONE ? 0 : c->urgency[lane];
}

static void consider(cover *c, const candidate *option, double cost)
{
    if (option->coverage / cost > c->worth) {
        c->best = *option;
        c->worth = option->coverage / cost;
    }
}

/* The vector as it is, and the shuffles of it that exist, cost a term and no more. */
static void consider_existing(cover *c, uint32_t vector)
{
    enum { LOOK_BACK = 16 };
    const ortis_assembler *a = c->a;
    candidate option = {0};
    for (int lane = 0; lane < a->width; lane++)
        set_taken(c, &option, lane, if_needed(c, lane, (ortis_source){vector, lane}));
    consider(c, &option, 1);
    uint32_t old = ortis_instruction_at(a, vector)->derived;
    for (int tried = 0; old != ORTIS_NONE && tried < LOOK_BACK; tried++) {
        const uint32_t *from = ortis_instruction_at(a, old)->operands;
        option.coverage = 0;
        for (int lane = 0; lane < a->width; lane++) {
            ortis_source held = ortis_picked(a, old, lane);
            set_taken(c, &option, lane,
                      held.vector != ORTIS_NONE ? if_needed(c, lane, held)
                                                : any_from(c, lane, from[!*needed(c, lane, from[0])], 0));
        }
        consider(c, &option, 1.01);
        old = ortis_earlier_derived(a, vector, old);
    }
}

/* The distance by which most addends from the vector move. Like distances make shuffles that others can
 * share. */
static int usual_distance(const cover *c, uint32_t vector)
{
    int usual = 0, most = -1, width = c->a->width;
    for (int distance = 1; distance < width; distance++) {
        int count = 0;
        for (int lane = 0; lane < width; lane++)
            count += *needed(c, lane, vector) >> ((lane + distance) & (width - 1)) & 1;
        usual = count > most ? distance : usual;
        most = count > most ? count : most;
    }
    return usual;
}

/* Adds to a shuffle of one vector what it can take from a second. */
static void consider_pair(cover *c, const candidate *alone, uint32_t second, int distance)
{
    /* Four lanes are AVX2, which takes up to three instructions to shuffle two vectors. */
    double cost = c->a->width == 4 ? 2.3 : 1.75, coverage = alone->coverage;
    for (int lane = 0; lane < c->a->width; lane++)
        coverage +=
            c->urgency[lane] * ((alone->taken[lane].vector == ORTIS_NONE) & (*needed(c, lane, second) != 0));
    if (coverage / cost <= c->worth)
        return;
    candidate both = *alone;
    for (int lane = 0; lane < c->a->width; lane++) {
        ortis_source slid = {second, (lane + distance) & (c->a->width - 1)};
        if (alone->taken[lane].vector == ORTIS_NONE)
            set_taken(c, &both, lane, any_from(c, lane, second, 1U << slid.lane));
        else if (alone->taken[lane].lane != slid.lane && if_needed(c, lane, slid).vector != ORTIS_NONE)
            both.taken[lane] = slid;
    }
    consider(c, &both, cost);
}

static void consider_new(cover *c, uint32_t vector, const ortis_indices *others)
{
    int distance = usual_distance(c, vector), width = c->a->width;
    candidate alone = {0};
    for (int lane = 0; lane < width; lane++)
        set_taken(c, &alone, lane, any_from(c, lane, vector, 1U << ((lane + distance) & (width - 1))));
    consider(c, &alone, width == 4 ? 1.5 : 1.7);
    for (size_t k = 0; k < others->count && alone.coverage < c->all; k++)
        if (others->at[k] != vector)
            consider_pair(c, &alone, others->at[k], distance);
}

/* The vectors that the first addends of each row come from. */
static void list_vectors(const cover *c, ortis_indices *vectors)
{
    enum { FROM_EACH_ROW = 12, MOST = 16 };
    vectors->count = 0;
    for (size_t k = 0; k < FROM_EACH_ROW; k++)
        for (int lane = 0; lane < c->a->width && vectors->count < MOST; lane++) {
            size_t at = 0;
            if (k >= c->rows[lane].count)
                continue;
            while (at < vectors->count && vectors->at[at] != c->rows[lane].at[k].source.vector)
                at++;
            if (at == vectors->count)
                ORTIS_PUSH(c->a->scope, *vectors, c->rows[lane].at[k].source.vector);
        }
}

static ortis_vector_term take_best(cover *c)
{
    ortis_vector_term term = {0};
    for (int lane = 0; lane < c->a->width; lane++) {
        ortis_addends *row = &c->rows[lane];
        ortis_source taken = c->best.taken[lane];
        if (taken.vector == ORTIS_NONE)
            continue;
        size_t at = 0;
        while (row->at[at].source.vector != taken.vector || row->at[at].source.lane != taken.lane)
            at++;
        term.weights[lane] = row->at[at].weight;
        term.lanes |= 1U << lane;
        *needed(c, lane, taken.vector) &= (uint8_t) ~(1U << taken.lane);
        /* Terms come from the start of a row, so the gap closes from there. */
        memmove(row->at + 1, row->at, at * sizeof *row->at);
        row->at++;
        row->count--;
    }
    term.vector = ortis_arrange(c->a, c->best.taken);
    return term;
}

ortis_vector_terms ortis_cover(ortis_assembler *a, ortis_addends *rows)
{
    ortis_vector_terms list = {0};
    ortis_indices vectors = {0};
    cover c = {.a = a, .rows = rows};
    for (int lane = 0; lane < a->width; lane++)
        for (size_t k = 0; k < rows[lane].count; k++)
            *needed(&c, lane, rows[lane].at[k].source.vector) |=
                (uint8_t)(1U << rows[lane].at[k].source.lane);
    for (list_vectors(&c, &vectors); vectors.count; list_vectors(&c, &vectors)) {
        c.all = c.worth = 0;
        for (int lane = 0; lane < a->width; lane++)
            c.all += c.urgency[lane] = (double)rows[lane].count;
        for (size_t k = 0; k < vectors.count && c.worth < c.all; k++)
            consider_existing(&c, vectors.at[k]);
        for (size_t k = 0; k < vectors.count && c.worth * 1.76 < c.all; k++)
            consider_new(&c, vectors.at[k], &vectors);
        ortis_vector_term term = take_best(&c);
        ORTIS_PUSH(a->scope, list, term);
    }
    ortis_free(vectors.at);
    return list;
}
