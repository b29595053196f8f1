/* Finds which cells are legs, and whose buses cannot fall to zero. Such a cell needs far less work. */
#include "base/graph.h"
#include "switching/plan.h"
#include <math.h>

/* A source keeps a bus up if its voltage is this many times the forward voltages of a cell. */
static const double HEADROOM = 2;
/* Above this share of a device's resistance, a bus falls too far within the steps that its clamp takes. */
static const double SOFT_BUS = 0.7;

/* What is connected to a node. */
typedef struct attachments {
    uint32_t partner; /* the other end of a branch, or ORTIS_NONE */
    bool driven;      /* by anything but resistors and uncharged capacitors to that partner, and diodes */
    bool anodes, cathodes;
} attachments;

typedef struct survey {
    ortis_plan *plan;
    const ortis_model *model;
    attachments *nodes;
    ortis_tree sources; /* of the constant voltage sources */
    uint32_t *supplied; /* disjoint sets of the nodes that they join */
} survey;

static void attach(survey *s, uint32_t node, uint32_t other, bool passive)
{
    attachments *at = &s->nodes[node];
    at->driven = at->driven || !passive || (at->partner != ORTIS_NONE && at->partner != other);
    at->partner = other;
}

static void survey_branches(survey *s)
{
    for (uint32_t b = 0; b < s->model->branches.count; b++) {
        const ortis_model_branch *branch = &s->model->branches.at[b];
        bool passive = branch->kind != ORTIS_INDUCTIVE && branch->emf == ORTIS_ZERO && branch->initial == 0;
        attach(s, branch->p, branch->n, passive);
        attach(s, branch->n, branch->p, passive);
        if (branch->kind == ORTIS_RESISTIVE && branch->emf != ORTIS_ZERO &&
            s->model->signals->values.at[branch->emf].op == ORTIS_OP_CONSTANT &&
            ortis_sets_join(s->supplied, branch->p, branch->n))
            ortis_tree_offer(&s->sources, b, (ortis_term[]){{branch->p, 1}, {branch->n, -1}}, 2, NULL);
    }
}

static void survey_others(survey *s)
{
    const ortis_devices *all = s->model->devices;
    for (size_t k = 0; k < s->model->flows.count; k++)
        s->nodes[s->model->flows.at[k].p].driven = s->nodes[s->model->flows.at[k].n].driven = true;
    for (size_t k = 0; k < all->transformers.count; k++) {
        const ortis_transformer *t = &all->transformers.at[k];
        s->nodes[t->p1].driven = s->nodes[t->n1].driven = s->nodes[t->p2].driven = s->nodes[t->n2].driven =
            true;
    }
    for (size_t k = 0; k < all->devices.count; k++) {
        const ortis_device *device = &all->devices.at[k];
        s->nodes[device->anode].anodes = s->nodes[device->cathode].cathodes = true;
        if (!ortis_is_false(s->model->signals, device->closed))
            s->nodes[device->anode].driven = s->nodes[device->cathode].driven = true;
    }
}

/* The voltage at which firm sources hold p over n, or 0 if they do not. */
static double supply(survey *s, const ortis_cell *cell, uint32_t p, uint32_t n)
{
    if (ortis_sets_root(s->supplied, p) != ortis_sets_root(s->supplied, n))
        return 0;
    ortis_terms way = {0};
    ortis_tree_offer(&s->sources, ORTIS_NONE, (ortis_term[]){{p, 1}, {n, -1}}, 2, &way);
    double volts = 0, ohms = 0, drops = 0;
    for (size_t k = 0; k < way.count; k++) {
        const ortis_model_branch *branch = &s->model->branches.at[way.at[k].value];
        volts -= way.at[k].weight * s->model->signals->values.at[branch->emf].constant;
        ohms += branch->resistance;
    }
    ortis_free(way.at);
    for (size_t k = 0; k < cell->devices.count; k++)
        drops += s->model->devices->devices.at[cell->devices.at[k]].drop;
    return fabs(volts) > HEADROOM * drops && !ortis_is_weak(cell, ohms) ? volts : 0;
}

/* 1 if a device's diode leads with the cell's current, -1 if against it, and 0 if it has none. */
static int lead_of(const survey *s, const ortis_cell *cell, uint32_t index)
{
    const ortis_device *device = &s->model->devices->devices.at[index];
    if (ortis_is_false(s->model->signals, device->armed))
        return 0;
    return ortis_is_near(s->plan, cell, device->anode) ? 1 : -1;
}

/* Two diodes in a row, across a bus whose charge nothing but diodes adds to. */
static bool is_rectifier(const survey *s, const ortis_cell *cell)
{
    const ortis_device *all = s->model->devices->devices.at, *first = &all[cell->upper],
                       *second = &all[cell->lower];
    if (first->cathode != second->anode) {
        first = second;
        second = &all[cell->upper];
    }
    if (first->cathode != second->anode || !ortis_is_false(s->model->signals, first->closed) ||
        !ortis_is_false(s->model->signals, second->closed))
        return false;
    const attachments *top = &s->nodes[second->cathode], *bottom = &s->nodes[first->anode];
    return (!top->driven && top->partner == first->anode && !top->anodes) ||
           (!bottom->driven && bottom->partner == second->cathode && !bottom->cathodes);
}

/* The gates that must be on for a path to conduct. */
static int count_gates(const survey *s, const ortis_cell *cell, uint32_t path)
{
    int count = 0;
    for (; path != ORTIS_NONE; path = cell->paths.at[path].before)
        count += !cell->paths.at[path].forward || !lead_of(s, cell, cell->paths.at[path].device);
    return count;
}

/* Whether the cell joins two terminals of one island with at most one gate on. */
static bool shorts_easily(const survey *s, const ortis_cell *cell, uint32_t from, uint32_t to)
{
    int least[2] = {2, 2}; /* gates to the far island, and back from it */
    for (uint32_t k = 0; k < cell->paths.count; k++) {
        const ortis_path *path = &cell->paths.at[k];
        int gates = count_gates(s, cell, k), *way = &least[path->to == to];
        if (path->from == from && path->to == to && gates < 2)
            return true;
        if ((path->from == from || path->to == to) && ortis_path_direction(s->plan, cell, path) &&
            gates < *way)
            *way = gates;
    }
    return least[0] + least[1] < 2;
}

/* Whether diodes alone lead both to and from a terminal. They then hold the bus at zero, where its other
 * diodes share their current. */
static bool is_clamped(const survey *s, const ortis_cell *cell)
{
    const ortis_paths *paths = &cell->paths;
    for (uint32_t a = 0; a < paths->count; a++)
        for (uint32_t b = 0; b < a; b++)
            if (paths->at[a].from == paths->at[b].to && paths->at[a].to == paths->at[b].from &&
                !count_gates(s, cell, a) && !count_gates(s, cell, b))
                return cell->terminals.count > 2;
    return false;
}

/* Sets what keeps the bus up. Returns false if the cell shorts its bus in normal work. */
static bool weigh_terminals(survey *s, ortis_cell *cell)
{
    bool supplied = cell->terminals.count > 2; /* devices in parallel have no bus */
    for (size_t a = 0; a < cell->terminals.count; a++)
        for (size_t b = 0; b < cell->terminals.count; b++) {
            uint32_t p = cell->terminals.at[a], n = cell->terminals.at[b];
            if (a == b || ortis_is_near(s->plan, cell, p) != ortis_is_near(s->plan, cell, n))
                continue;
            double volts = supply(s, cell, p, n);
            supplied = supplied && volts != 0;
            if (shorts_easily(s, cell, p, n) && (volts > 0 || shorts_easily(s, cell, n, p)))
                return false;
        }
    cell->bus = supplied ? ORTIS_BUS_SUPPLIED : ORTIS_BUS_FREE;
    return true;
}

static bool describe(survey *s, ortis_cell *cell)
{
    const uint32_t *devices = cell->devices.at;
    int first = lead_of(s, cell, devices[0]), second = lead_of(s, cell, devices[1]);
    bool is_leg = cell->devices.count == 2 && !cell->inner_nodes.count && first * second <= 0;
    cell->upper = is_leg ? devices[first > second] : ORTIS_NONE;
    cell->lower = is_leg ? devices[first <= second] : ORTIS_NONE;
    if (!weigh_terminals(s, cell))
        return false;
    if (is_leg && is_rectifier(s, cell))
        cell->bus = ORTIS_BUS_CHARGED;
    if (cell->bus == ORTIS_BUS_FREE &&
        (cell->impedance > SOFT_BUS * cell->least_resistance || is_clamped(s, cell)))
        cell->doubtful = true;
    return true;
}

void ortis_plan_weigh_buses(ortis_plan *plan)
{
    const ortis_model *model = plan->model;
    survey s = {.plan = plan,
                .model = model,
                .nodes = ORTIS_NEW(plan->scope, attachments, model->nodes.count),
                .sources = ortis_tree_create(plan->scope, model->nodes.count, model->branches.count),
                .supplied = ortis_sets_create(plan->scope, model->nodes.count)};
    for (size_t node = 0; node < model->nodes.count; node++)
        s.nodes[node].partner = ORTIS_NONE;
    survey_branches(&s);
    survey_others(&s);
    size_t kept = 0;
    for (size_t c = 0; c < plan->cells.count; c++) {
        ortis_cell *cell = &plan->cells.at[c];
        if (!describe(&s, cell))
            continue;
        for (size_t k = 0; k < cell->devices.count; k++)
            plan->cell_of_device[cell->devices.at[k]] = (uint32_t)kept;
        plan->cells.at[kept++] = *cell;
    }
    plan->cells.count = kept;
}

/* The edges of the tree between a cell's terminals, each once, with the size of its weight. */
static ortis_terms bus_edges(ortis_plan *plan, const ortis_cell *cell, ortis_accumulator *seen)
{
    ortis_terms way = {0}, edges = {0};
    for (size_t k = 0; k < cell->terminals.count; k++) {
        uint32_t node = cell->terminals.at[k], base = ortis_is_near(plan, cell, node) ? cell->p : cell->n;
        ortis_tree_offer(&plan->tree, ORTIS_NONE, (ortis_term[]){{node, 1}, {base, -1}}, 2, &way);
    }
    for (size_t k = 0; k < way.count; k++) {
        if (!seen->touched[way.at[k].value])
            ORTIS_PUSH(plan->scope, edges, (ortis_term){way.at[k].value, fabs(way.at[k].weight)});
        ortis_accumulator_add(seen, way.at[k].value, 1);
    }
    ortis_accumulator_clear(seen);
    ortis_free(way.at);
    return edges;
}

void ortis_plan_load_buses(ortis_plan *plan)
{
    size_t edge_count = plan->first_cell + plan->cells.count;
    ortis_accumulator seen = ortis_accumulator_create(plan->scope, edge_count);
    ortis_terms *buses = ORTIS_NEW(plan->scope, ortis_terms, plan->cells.count);
    double *loads = ORTIS_NEW(plan->scope, double, edge_count);
    for (size_t c = 0; c < plan->cells.count; c++) {
        if (plan->cells.at[c].taken)
            buses[c] = bus_edges(plan, &plan->cells.at[c], &seen);
        for (size_t k = 0; k < buses[c].count; k++)
            loads[buses[c].at[k].value] += buses[c].at[k].weight;
    }
    for (size_t c = 0; c < plan->cells.count; c++)
        for (size_t k = 0; k < buses[c].count; k++) {
            ortis_term edge = buses[c].at[k];
            plan->cells.at[c].loaded_impedance +=
                edge.weight * loads[edge.value] * plan->edges[edge.value].impedance;
        }
}
