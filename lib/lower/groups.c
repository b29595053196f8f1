/* Joins elements into groups, the most strongly coupled first, while the modes stay affordable. */
#include "lower/groups.h"
#include "base/graph.h"
#include "lower/couplings.h"
#include <math.h>

/* What a weak coupling is worth, a strong one, and a tight one of a current. */
static const double FEW_MODES = 16, MANY_MODES = 256, MOST_MODES = 1024;
/* One group is exact, so it may cost this many times the rounds of a ring. */
static const double PREMIUM = 2;

/* False if the group would have more modes than the limit. */
static bool join(ortis_grouper *g, uint32_t a, uint32_t b, double limit)
{
    uint32_t *sets = g->result.group_of_element;
    a = ortis_sets_root(sets, a);
    b = ortis_sets_root(sets, b);
    double modes = a == b ? g->modes[a] : g->modes[a] * g->modes[b];
    if (a != b && modes > limit)
        return false;
    ortis_sets_join(sets, a, b);
    g->modes[a] = g->modes[b] = modes;
    return true;
}

/* Refuses the set that an element is the first of. */
static void refuse(const ortis_grouper *g, uint32_t *sets, uint32_t first)
{
    ortis_indices devices = {0};
    for (uint32_t e = first; e < g->count; e++)
        for (size_t k = 0; ortis_sets_root(sets, e) == first && k < g->elements[e].devices.count; k++)
            ORTIS_PUSH(g->model->scope, devices, g->elements[e].devices.at[k]);
    ortis_refuse_modes(g->model, &devices);
}

static void join_blocks(ortis_grouper *g)
{
    ortis_map blocks = {0};
    for (uint32_t e = 0; e < g->count; e++)
        g->modes[e] =
            ortis_switches(g, e) ? fmax(2, (double)ortis_element_modes(g->model, &g->elements[e])) : 1;
    for (uint32_t e = 0; e < g->count; e++)
        if (g->elements[e].block != ORTIS_NONE)
            join(g, e, ortis_map_add(g->model->scope, &blocks, &g->elements[e].block, sizeof(uint32_t), e),
                 INFINITY);
}

static void join_affordable(ortis_grouper *g)
{
    for (size_t k = 0; k < g->couplings.count && g->couplings.at[k].strength >= ORTIS_WEAK; k++) {
        const ortis_coupling *c = &g->couplings.at[k];
        bool pressing = c->strength >= ORTIS_TIGHT && (ortis_is_flow(g, c->from) || ortis_is_flow(g, c->to));
        join(g, c->from, c->to, pressing ? MOST_MODES : c->strength >= ORTIS_STRONG ? MANY_MODES : FEW_MODES);
    }
}

/* Makes one group of each ring that costs less so, or does not settle. Returns whether there was any. */
static bool join_rings(ortis_grouper *g)
{
    bool joined = false;
    for (uint32_t first = 0; first < g->count; first++) {
        const ortis_ring *ring = &g->result.rings[first];
        double whole = 1, parts = 0;
        for (size_t k = 0; k < ring->elements.count; k++) {
            uint32_t e = ring->elements.at[k];
            whole *= g->result.group_of_element[e] == e ? g->modes[e] : 1;
            parts += g->result.group_of_element[e] == e ? g->modes[e] : 0;
        }
        if (!ring->rounds && whole > ORTIS_MAX_MODES)
            refuse(g, g->result.ring_of_element, first);
        if (ring->rounds == 1 || whole > ORTIS_MAX_MODES ||
            (ring->rounds && whole > PREMIUM * (double)ring->rounds * parts))
            continue;
        for (size_t k = 0; k < ring->elements.count; k++)
            join(g, first, ring->elements.at[k], INFINITY);
        joined = true;
    }
    return joined;
}

static void damp(ortis_grouper *g)
{
    const ortis_grouping *all = &g->result;
    for (size_t k = 0; k < g->couplings.count; k++) {
        const ortis_coupling *c = &g->couplings.at[k];
        bool in_turn = all->ring_of_element[c->from] == all->ring_of_element[c->to] &&
                       g->turns[all->group_of_element[c->from]] != g->turns[all->group_of_element[c->to]];
        /* Of two currents, damping one is enough, and it shows least in one that an inductor feeds. */
        bool yields = ortis_is_flow(g, c->from) ? ortis_is_fed(g, c->from) || !ortis_is_fed(g, c->to)
                                                : c->strength >= ORTIS_WEAK;
        if (ortis_is_cut(g, c) && !in_turn && yields && ortis_is_flow(g, c->from) == ortis_is_flow(g, c->to))
            all->damping[c->from] += c->size;
    }
    /* A device's own resistance damps too, and any more than is needed would show at each edge. */
    for (uint32_t e = 0; e < g->count; e++)
        all->damping[e] = fmax(0, all->damping[e] - 0.5 * g->elements[e].resistance);
}

static void list_groups(ortis_grouper *g)
{
    ortis_scope *scope = g->model->scope;
    ortis_devices *all = g->model->devices;
    for (uint32_t first = 0; first < g->count; first++) {
        const ortis_indices *members = &g->result.members[first];
        ORTIS_LIST(const char *) labels = {0};
        size_t cells = 0;
        for (size_t m = 0; m < members->count; m++) {
            const ortis_element *element = &g->elements[members->at[m]];
            cells += element->cells;
            for (size_t k = 0; k < element->devices.count; k++)
                ORTIS_PUSH(scope, labels,
                           ortis_model_label(g->model, all->devices.at[element->devices.at[k]].component));
        }
        ORTIS_PUSH(scope, all->groups,
                   (ortis_switch_group){labels.at, labels.count, cells, (size_t)g->modes[first], 0,
                                        g->result.rings[g->result.ring_of_element[first]].rounds});
    }
}

ortis_grouping ortis_group_elements(const ortis_network *network, const ortis_step_map *map)
{
    const ortis_model *model = network->model;
    ortis_scope *scope = model->scope;
    ortis_grouper g = {.model = model,
                       .map = map,
                       .elements = model->devices->elements.at,
                       .count = ortis_element_count(model)};
    g.modes = ORTIS_NEW(scope, double, g.count);
    g.result.element_of_column = ortis_alloc_indices(scope, network->columns.count);
    g.result.column_of_element = ortis_alloc_indices(scope, g.count);
    g.result.group_of_element = ortis_sets_create(scope, g.count);
    g.result.damping = ORTIS_NEW(scope, double, g.count);
    for (uint32_t c = 0; c < network->columns.count; c++) {
        const ortis_column *column = &network->columns.at[c];
        const ortis_leaf *leaf = ortis_model_leaf_of(model, column->signal);
        if (!leaf || leaf->kind != ORTIS_LEAF_SOLVED || column->ratio != 0)
            continue;
        g.result.element_of_column[c] = leaf->a;
        g.result.column_of_element[leaf->a] = c;
    }
    ortis_find_couplings(&g);
    join_blocks(&g);
    join_affordable(&g);
    do
        ortis_form_rings(&g);
    while (join_rings(&g));
    damp(&g);
    list_groups(&g);
    return g.result;
}
