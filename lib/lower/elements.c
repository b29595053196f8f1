/* Lowers the elements: poses each group's problem from the step map, and has it solved.
 *
 * A group is solved twice. Its emfs come from currents at the end of the step and mean voltages, so a blocked
 * current ends at zero and an inductor gets its true volt-seconds. Its currents come from mean currents and
 * later voltages, so a capacitor gets its true charge and does not ring. */
#include "lower/groups.h"
#include "lower/lowering.h"
#include "lower/modes.h"
#include <math.h>

/* Below this share of the largest of its unit in a row, an entry is not worth a term. */
static const double WEAK = 1e-8;
/* Below any turns ratio. */
static const double LEAST_RATIO = 1e-3;
/* Above this step over L/R, a group's emfs wait for its currents, which doubles the length of its chain. */
static const double FAST_DECAY = 0.01;
/* The weights of the emfs' problem grow as the inverse of its end share. */
static const double LEAST_END_SHARE = 0.02;

typedef struct ortis_solving {
    ortis_grouping groups;
    const ortis_element *elements;
    bool *reads_solved; /* for each signal */
    uint32_t *values;   /* for each element: the latest of this step */
    uint32_t *results;  /* the same, including the turn that is being solved */
} ortis_solving;

void ortis_lower_prepare_elements(ortis_lowering *l)
{
    const ortis_ir *signals = l->model->signals;
    if (!ortis_element_count(l->model))
        return;
    ortis_solving *s = l->solving = ORTIS_NEW(l->scope, ortis_solving, 1);
    s->groups = ortis_group_elements(l->network, l->map);
    s->elements = l->model->devices->elements.at;
    s->values = ortis_alloc_indices(l->scope, ortis_element_count(l->model));
    s->results = ortis_alloc_indices(l->scope, ortis_element_count(l->model));
    s->reads_solved = ORTIS_NEW(l->scope, bool, signals->values.count);
    for (uint32_t v = 0; v < signals->values.count; v++) {
        const ortis_leaf *leaf = ortis_model_leaf_of(l->model, v);
        s->reads_solved[v] = leaf && leaf->kind == ORTIS_LEAF_SOLVED;
        for (uint32_t k = 0; k < signals->values.at[v].arity; k++)
            s->reads_solved[v] = s->reads_solved[v] || s->reads_solved[signals->values.at[v].operands[k]];
    }
}

static uint32_t held(ortis_lowering *l, uint32_t signal)
{
    return ortis_lower_signal(l, signal, ORTIS_AT_MIDDLE);
}

static ortis_unknown describe(ortis_lowering *l, uint32_t e)
{
    const ortis_element *element = &l->solving->elements[e];
    return (ortis_unknown){.low = {held(l, element->low.value), held(l, element->low.present)},
                           .high = {held(l, element->high.value), held(l, element->high.present)},
                           .pinned = held(l, element->pinned),
                           .is_current = element->kind == ORTIS_ELEMENT_FLOW,
                           .component = element->component};
}

/* Rings of currents alone are solved first, and those of emfs alone last. */
static int rank_of(const ortis_solving *s, uint32_t element)
{
    const ortis_ring *ring = &s->groups.rings[s->groups.ring_of_element[element]];
    return ring->has_kind[false] - ring->has_kind[true];
}

/* A column as the element `reader` sees it. Resistors are solved before all else, in turn. */
static uint32_t read_column(ortis_lowering *l, uint32_t c, uint32_t reader)
{
    const ortis_solving *s = l->solving;
    uint32_t signal = l->network->columns.at[c].signal, e = s->groups.element_of_column[c];
    if (!s->reads_solved[signal])
        return ortis_lower_column(l, c);
    if (e == ORTIS_NONE)
        return ortis_lower_unchanged(l, c);
    bool for_switch = s->elements[reader].kind != ORTIS_ELEMENT_RESISTOR;
    if (s->elements[e].kind == ORTIS_ELEMENT_RESISTOR)
        return for_switch || e < reader ? ortis_lower_column(l, c) : ortis_lower_unchanged(l, c);
    if (for_switch && rank_of(s, e) < rank_of(s, reader))
        return held(l, signal);
    if (s->groups.ring_of_element[e] == s->groups.ring_of_element[reader] && s->values[e] != ORTIS_NONE)
        return s->values[e];
    /* This step's gates are known, and mostly settle what another group's emf will be. */
    ortis_unknown other = describe(l, e);
    uint32_t value = ortis_bounded(l->ir, ORTIS_OP_MAX, ortis_lower_unchanged(l, c), other.low);
    return ortis_ir_select(l->ir, other.pinned, other.low.value,
                           ortis_bounded(l->ir, ORTIS_OP_MIN, value, other.high));
}

static void find_floors(const ortis_lowering *l, ortis_row row, double floors[2])
{
    floors[0] = floors[1] = 1e-5 * WEAK * ortis_row_peak(row);
    for (size_t k = 0; k < row.count; k++) {
        double *floor = &floors[l->network->columns.at[row.at[k].column].is_current];
        *floor = fmax(*floor, WEAK * fabs(row.at[k].value));
    }
}

/* An element's mean current, were its own emf 0. */
static uint32_t mean_current(ortis_lowering *l, uint32_t e)
{
    ortis_row row = ortis_sparse_row(&l->map->means, e);
    ortis_terms terms = {0};
    double floors[2];
    find_floors(l, row, floors);
    for (size_t k = 0; k < row.count; k++) {
        uint32_t c = row.at[k].column;
        bool own = c == l->solving->groups.column_of_element[e];
        if (own || fabs(row.at[k].value) <= floors[l->network->columns.at[c].is_current])
            continue;
        ortis_term term = {read_column(l, c, e), row.at[k].value};
        ORTIS_PUSH(l->scope, terms, term);
    }
    return ortis_ir_sum(l->ir, 0, terms.at, terms.count);
}

/* x = -excess * (current + admittance * x). The quotient reads only the input, so it is off the main chain.
 */
static uint32_t solve_resistor(ortis_lowering *l, uint32_t e)
{
    ortis_ir *ir = l->ir;
    uint32_t excess = held(l, l->solving->elements[e].offset);
    double admittance = ortis_entry_for(&l->solving->groups, &l->map->means, e, e);
    uint32_t gain = ortis_ir_binary(ir, ORTIS_OP_QUOTIENT, excess,
                                    ortis_ir_sum(ir, -1, &(ortis_term){excess, -admittance}, 1));
    return ortis_ir_binary(ir, ORTIS_OP_PRODUCT, gain, mean_current(l, e));
}

/* How far from the mean towards the end of the step a current's voltage is read. With x the step over the
 * loop's time constant, coth(x/2) - 2/x makes its decay exact. A loop with no storage has no mean to keep. */
static double lateness(const ortis_lowering *l, uint32_t e)
{
    const ortis_grouping *groups = &l->solving->groups;
    double own = l->solving->elements[e].resistance;
    double end = own - ortis_entry_for(groups, &l->map->ends, e, e),
           mean = own - ortis_entry_for(groups, &l->map->means, e, e);
    double start = 2 * mean - end, x = (end - start) / start;
    if (start <= 0 || fabs(x) < 1e-7)
        return 1;
    return x < 1e-3 ? fmax(0, x / 6) : 1 / tanh(x / 2) - 2 / x;
}

typedef struct posing {
    const ortis_indices *members;
    ortis_map places; /* from a column of the network to one of the problem */
    ORTIS_LIST(ortis_known) terms;
    uint32_t *offsets, *previous; /* the places of each member's, where it has any */
    uint32_t *means;              /* those of the solved currents, if the emfs read them; otherwise NULL */
    double end_share;             /* how far from those towards the final currents a resistance's lies */
} posing;

static uint32_t add_term(ortis_lowering *l, posing *p, uint32_t value, bool is_current)
{
    ORTIS_PUSH(l->scope, p->terms, (ortis_known){value, is_current});
    return (uint32_t)(p->members->count + p->terms.count - 1);
}

static void place_columns(ortis_lowering *l, posing *p, ortis_row row)
{
    double floors[2];
    find_floors(l, row, floors);
    for (size_t k = 0; k < row.count; k++) {
        uint32_t c = row.at[k].column;
        bool is_current = l->network->columns.at[c].is_current;
        if (fabs(row.at[k].value) > floors[is_current] &&
            ortis_map_find(&p->places, &c, sizeof c) == ORTIS_NONE)
            ortis_map_add(l->scope, &p->places, &c, sizeof c,
                          add_term(l, p, read_column(l, c, p->members->at[0]), is_current));
    }
}

static void add_row(const posing *p, double *to, double weight, ortis_row row)
{
    for (size_t k = 0; k < row.count; k++) {
        uint32_t place = ortis_map_find(&p->places, &row.at[k].column, sizeof(uint32_t));
        if (place != ORTIS_NONE)
            to[place] += weight * row.at[k].value;
    }
}

static bool feeds(const ortis_lowering *l, uint32_t emf, uint32_t flow)
{
    const ortis_solving *s = l->solving;
    return s->elements[emf].kind == ORTIS_ELEMENT_EMF && s->elements[emf].block == s->elements[flow].block &&
           fabs(ortis_entry_for(&s->groups, &l->map->means, emf, flow)) > LEAST_RATIO &&
           ortis_entry_for(&s->groups, &l->map->ends, emf, emf) > ORTIS_NO_ADMITTANCE;
}

static double impedance_of(const ortis_lowering *l, uint32_t flow)
{
    return l->solving->elements[flow].resistance -
           ortis_entry_for(&l->solving->groups, &l->map->means, flow, flow);
}

/* The step over L/R, for the inductors behind an emf and the resistance around a current that it feeds. */
static double decay_of(const ortis_lowering *l, uint32_t emf, uint32_t flow)
{
    const ortis_grouping *groups = &l->solving->groups;
    double ratio = ortis_entry_for(groups, &l->map->means, emf, flow);
    return impedance_of(l, flow) * ortis_entry_for(groups, &l->map->ends, emf, emf) / (ratio * ratio);
}

static double fastest_decay(const ortis_lowering *l, const ortis_indices *members)
{
    double fastest = 0;
    for (size_t m = 0; m < members->count; m++)
        for (size_t k = 0; k < members->count; k++) {
            uint32_t flow = members->at[m], emf = members->at[k];
            if (l->solving->elements[flow].kind == ORTIS_ELEMENT_FLOW && feeds(l, emf, flow))
                fastest = fmax(fastest, decay_of(l, emf, flow));
        }
    return fastest;
}

/* Where a current takes over from a blocked emf, the emfs' problem gives it the inductor's final value. Its
 * resistance must see the mean, so the difference is added to its row. That takes one mode for all, which
 * only a small resistance allows. */
static void add_ripple(const ortis_lowering *l, const posing *p, double *row, uint32_t e)
{
    double count = 0;
    for (size_t m = 0; m < p->members->count; m++)
        count += feeds(l, p->members->at[m], e);
    for (size_t m = 0; m < p->members->count; m++) {
        uint32_t emf = p->members->at[m];
        if (!feeds(l, emf, e))
            continue;
        double ratio = ortis_entry_for(&l->solving->groups, &l->map->means, emf, e);
        double weight = impedance_of(l, e) / (ratio * count * (1 + decay_of(l, emf, e) / 2));
        add_row(p, row, weight, ortis_sparse_row(&l->map->ends, emf));
        add_row(p, row, -weight, ortis_sparse_row(&l->map->means, emf));
    }
}

/* Makes the solved currents terms. An end share of this size makes the given decay exact. */
static void offer_means(ortis_lowering *l, posing *p, const ortis_problem *problem, const uint32_t *solution,
                        double decay)
{
    p->means = ortis_alloc_indices(l->scope, problem->count);
    for (size_t m = 0; m < problem->count; m++)
        if (problem->unknowns[m].is_current)
            p->means[m] = add_term(l, p, solution[m], true);
    double mean = 1 / (1 + decay / 2), end = exp(-decay);
    p->end_share = fmax(LEAST_END_SHARE, (end - 1 + decay * mean) / (decay * (mean - end)));
}

/* Has resistances see the solved currents, which holds in every mode. In an emf's row, that is the part which
 * builds up over the step. */
static void read_means(const ortis_lowering *l, const posing *p, double *row, uint32_t e)
{
    bool is_flow = l->solving->elements[e].kind == ORTIS_ELEMENT_FLOW;
    for (size_t m = 0; m < p->members->count; m++) {
        if (p->means[m] == ORTIS_NONE)
            continue;
        double mean = ortis_entry_for(&l->solving->groups, &l->map->means, e, p->members->at[m]);
        row[p->means[m]] = (1 - p->end_share) * (is_flow ? row[m] : 2 * (row[m] - mean));
        row[m] -= row[p->means[m]];
    }
}

static void fill_matrix(ortis_lowering *l, const posing *p, ortis_problem *problem, bool for_currents,
                        bool refined)
{
    size_t width = problem->count + problem->term_count;
    problem->matrix = ORTIS_NEW(l->scope, double, problem->count *width);
    for (size_t m = 0; m < problem->count; m++) {
        uint32_t e = p->members->at[m];
        bool is_current = problem->unknowns[m].is_current;
        double *row = problem->matrix + m * width, sign = is_current ? -1 : 1;
        double late = !for_currents ? !is_current : is_current ? lateness(l, e) : 0;
        add_row(p, row, sign * late, ortis_sparse_row(&l->map->ends, e));
        add_row(p, row, sign * (1 - late), ortis_sparse_row(&l->map->means, e));
        row[m] += l->solving->elements[e].resistance;
        if (refined && p->means)
            read_means(l, p, row, e);
        else if (refined && is_current)
            add_ripple(l, p, row, e);
        row[m] += l->solving->groups.damping[e];
        if (p->offsets[m] != ORTIS_NONE)
            row[p->offsets[m]] = 1;
        if (p->previous[m] != ORTIS_NONE)
            row[p->previous[m]] = -l->solving->groups.damping[e];
        problem->unknowns[m].wanted = is_current == for_currents;
    }
}

/* Returns the number of coefficients. The means are a refinement, and go if they leave no one solution. */
static size_t solve_for(ortis_lowering *l, const posing *p, ortis_problem *problem, bool for_currents,
                        uint32_t *solution)
{
    problem->terms = p->terms.at;
    problem->term_count = p->terms.count;
    for (bool refined = !for_currents;; refined = false) {
        fill_matrix(l, p, problem, for_currents, refined);
        ortis_outcome outcome = ortis_problem_solve(l->ir, problem, solution);
        if (outcome.culprit == ORTIS_NONE)
            return outcome.coefficients;
        if (!refined)
            ortis_fail(l->scope, ORTIS_ERROR_UNSTABLE, ortis_model_label(l->model, outcome.culprit),
                       "the circuit around it resonates within a step, or gives out energy, so its state "
                       "cannot be decided; shorten the time step");
    }
}

/* Before the last round, only what the other groups of the ring wait for is solved. */
static void solve_group(ortis_lowering *l, uint32_t first, bool last_round, uint32_t *results)
{
    ortis_solving *s = l->solving;
    posing p = {.members = &s->groups.members[first]};
    ortis_problem problem = {.count = p.members->count};
    problem.unknowns = ORTIS_NEW(l->scope, ortis_unknown, problem.count);
    p.offsets = ortis_alloc_indices(l->scope, problem.count);
    p.previous = ortis_alloc_indices(l->scope, problem.count);
    for (size_t m = 0; m < problem.count; m++)
        ortis_map_add(l->scope, &p.places, &s->groups.column_of_element[p.members->at[m]], sizeof(uint32_t),
                      m);

    bool has_kind[2] = {false, false};
    for (size_t m = 0; m < problem.count; m++) {
        uint32_t e = p.members->at[m];
        bool is_current = (problem.unknowns[m] = describe(l, e)).is_current;
        has_kind[is_current] = has_kind[is_current] || last_round || s->groups.on_border[e];
        place_columns(l, &p, ortis_sparse_row(&l->map->ends, e));
        place_columns(l, &p, ortis_sparse_row(&l->map->means, e));
        if (s->elements[e].offset != ORTIS_ZERO)
            p.offsets[m] = add_term(l, &p, held(l, s->elements[e].offset), false);
        if (s->groups.damping[e] > 0)
            p.previous[m] = add_term(l, &p,
                                     s->values[e] != ORTIS_NONE
                                         ? s->values[e]
                                         : ortis_lower_unchanged(l, s->groups.column_of_element[e]),
                                     is_current);
    }

    uint32_t *solution = ortis_alloc_indices(l->scope, problem.count);
    size_t coefficients = 0;
    double decay = fastest_decay(l, p.members);
    if (decay > FAST_DECAY) {
        coefficients += solve_for(l, &p, &problem, true, solution);
        offer_means(l, &p, &problem, solution, decay);
    }
    if (has_kind[false])
        coefficients += solve_for(l, &p, &problem, false, solution);
    if (has_kind[true] && !p.means)
        coefficients += solve_for(l, &p, &problem, true, solution);
    l->model->devices->groups.at[first].coefficients += coefficients;
    for (size_t m = 0; m < problem.count; m++)
        results[p.members->at[m]] = solution[m];
}

static void solve_ring(ortis_lowering *l, const ortis_ring *ring)
{
    ortis_solving *s = l->solving;
    for (size_t round = 1; round <= ring->rounds; round++)
        for (size_t t = 0; t < ring->turns.count; t++) {
            const ortis_indices *turn = &ring->turns.at[t];
            for (size_t k = 0; k < turn->count; k++)
                solve_group(l, turn->at[k], round == ring->rounds, s->results);
            for (size_t k = 0; k < turn->count; k++) {
                const ortis_indices *members = &s->groups.members[turn->at[k]];
                for (size_t m = 0; m < members->count; m++)
                    s->values[members->at[m]] = s->results[members->at[m]];
            }
        }
}

uint32_t ortis_lower_solved(ortis_lowering *l, const ortis_leaf *leaf)
{
    ortis_solving *s = l->solving;
    uint32_t e = leaf->a;
    if (s->values[e] == ORTIS_NONE && s->elements[e].kind == ORTIS_ELEMENT_RESISTOR)
        s->values[e] = solve_resistor(l, e);
    if (s->values[e] == ORTIS_NONE)
        solve_ring(l, &s->groups.rings[s->groups.ring_of_element[e]]);
    return s->values[e];
}
