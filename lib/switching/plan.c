/* Chooses how each device enters the network.
 *
 * The tree takes the stiff branches first, then the devices, and the inductors last. A device in the tree is
 * in series with inductors, so it can be an emf. A link closes a stiff loop, so it can be a current. Either
 * way the network has one solution, and keeps all its states. */
#include "switching/plan.h"
#include "base/graph.h"
#include <math.h>
#include <stdlib.h>

/* So few coupled devices are cheap to solve one by one, which is exact in every mode. Where some must be
 * anyway, cells save less. */
enum { FEW_DEVICES = 4, FEW_MIXED_DEVICES = 6 };
/* But each such set reads every other on its bus, so with more than this many, cells cost far less. */
enum { FEW_CELLS = 8 };
/* The work for cells in series grows as their square, so more than this many make several elements. */
enum { MAX_SERIES = 48 };
/* Above so many modes even doubtful cells are taken: first the legs, which err least, and then the others. */
static const double MODES_FOR_LEGS = 256, MODES_FOR_OTHERS = 1024;
/* A branch is not stiff if its impedance is over this share of the inductive one across it. */
static const double LOOSE_RESISTOR = 0.5, LOOSE_CAPACITOR = 2;
/* A cell reads its islands' voltages explicitly, so their impedance must stay below this share of its own. */
static const double FIRM_ISLAND = 0.02;

typedef struct ranked {
    double impedance;
    uint32_t branch;
} ranked;

static int by_impedance(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->impedance != b->impedance)
        return a->impedance < b->impedance ? -1 : 1;
    return a->branch < b->branch ? -1 : 1;
}

static ranked *rank_branches(ortis_plan *plan)
{
    const ortis_model *model = plan->model;
    double step = model->signals->time_step;
    ranked *order = ORTIS_NEW(plan->scope, ranked, model->branches.count);
    for (uint32_t b = 0; b < model->branches.count; b++) {
        const ortis_model_branch *branch = &model->branches.at[b];
        double reactance = branch->kind == ORTIS_INDUCTIVE    ? branch->storage / step
                           : branch->kind == ORTIS_CAPACITIVE ? step / branch->storage
                                                              : 0;
        plan->edges[b].impedance = branch->resistance + reactance;
        plan->edges[b].stiff = branch->kind != ORTIS_INDUCTIVE;
        order[b] = (ranked){plan->edges[b].impedance, b};
    }
    qsort(order, model->branches.count, sizeof *order, by_impedance);
    return order;
}

static size_t edge_count(const ortis_plan *plan)
{
    return plan->first_cell + plan->cells.count;
}

static void offer(ortis_plan *plan, uint32_t e, const ortis_term *voltage, size_t count)
{
    ortis_plan_edge *edge = &plan->edges[e];
    bool is_flow = e >= plan->first_flow && e < plan->first_device;
    edge->in_tree = ortis_tree_offer(&plan->tree, is_flow ? ORTIS_NONE : e, voltage, count, &edge->loop);
    for (size_t k = 0; k < edge->loop.count; k++)
        ORTIS_PUSH(plan->scope, plan->edges[edge->loop.at[k].value].cut,
                   (ortis_term){e, edge->loop.at[k].weight});
}

static void offer_pair(ortis_plan *plan, uint32_t edge, uint32_t p, uint32_t n)
{
    offer(plan, edge, (ortis_term[]){{p, 1}, {n, -1}}, 2);
}

static void offer_branches(ortis_plan *plan, const ranked *order, bool stiff)
{
    for (size_t k = 0; k < plan->first_transformer; k++) {
        const ortis_model_branch *branch = &plan->model->branches.at[order[k].branch];
        if (plan->edges[order[k].branch].stiff == stiff)
            offer_pair(plan, order[k].branch, branch->p, branch->n);
    }
}

static bool in_cell(const ortis_plan *plan, size_t device)
{
    uint32_t cell = plan->cell_of_device[device];
    return cell < plan->cells.count && plan->cells.at[cell].taken;
}

static void grow_tree(ortis_plan *plan, const ranked *order)
{
    const ortis_model *model = plan->model;
    const ortis_devices *all = model->devices;
    plan->tree = ortis_tree_create(plan->scope, model->nodes.count, edge_count(plan));
    for (size_t e = 0; e < edge_count(plan); e++) {
        plan->edges[e].loop.count = plan->edges[e].cut.count = 0;
        plan->edges[e].in_tree = false;
    }
    for (uint32_t k = 0; k < all->transformers.count; k++) {
        const ortis_transformer *t = &all->transformers.at[k];
        plan->edges[plan->first_transformer + k].stiff = true;
        offer(plan, plan->first_transformer + k,
              (ortis_term[]){{t->p1, 1}, {t->n1, -1}, {t->p2, -t->ratio}, {t->n2, t->ratio}}, 4);
    }
    offer_branches(plan, order, true);
    for (uint32_t k = 0; k < plan->cells.count; k++)
        if (plan->cells.at[k].taken)
            offer_pair(plan, plan->first_cell + k, plan->cells.at[k].p, plan->cells.at[k].n);
    for (uint32_t k = 0; k < all->devices.count; k++)
        if (!in_cell(plan, k))
            offer_pair(plan, plan->first_device + k, all->devices.at[k].anode, all->devices.at[k].cathode);
    offer_branches(plan, order, false);
    for (uint32_t k = 0; k < model->flows.count; k++)
        offer_pair(plan, plan->first_flow + k, model->flows.at[k].p, model->flows.at[k].n);
}

/* Of the inductors and loose branches whose current passes through an edge of the tree. */
static double admittance(const ortis_plan *plan, size_t edge)
{
    const ortis_terms *cut = &plan->edges[edge].cut;
    double sum = 0;
    for (size_t k = 0; k < cut->count; k++) {
        const ortis_plan_edge *link = &plan->edges[cut->at[k].value];
        if (cut->at[k].value < plan->first_transformer && !link->stiff)
            sum += cut->at[k].weight * cut->at[k].weight / link->impedance;
    }
    return sum;
}

/* A bleeder or a stray capacitance must not hide the inductor behind it. */
static void loosen(ortis_plan *plan)
{
    bool *loose = ORTIS_NEW(plan->scope, bool, plan->first_transformer);
    for (size_t b = 0; b < plan->first_transformer; b++) {
        const ortis_plan_edge *edge = &plan->edges[b];
        bool stores = plan->model->branches.at[b].kind == ORTIS_CAPACITIVE;
        if (!edge->stiff ||
            edge->impedance * admittance(plan, b) <= (stores ? LOOSE_CAPACITOR : LOOSE_RESISTOR))
            continue;
        loose[b] = true;
        for (size_t k = 0; k < edge->cut.count; k++)
            if (edge->cut.at[k].value < plan->first_transformer)
                loose[edge->cut.at[k].value] = true;
    }
    for (size_t b = 0; b < plan->first_transformer; b++) {
        plan->edges[b].stiff = plan->edges[b].stiff && !loose[b];
        if (plan->edges[b].stiff)
            ortis_sets_join(plan->islands, plan->model->branches.at[b].p, plan->model->branches.at[b].n);
    }
}

ortis_span ortis_plan_span(ortis_plan *plan, uint32_t p, uint32_t n)
{
    ortis_terms way = {0};
    ortis_tree_offer(&plan->tree, ORTIS_NONE, (ortis_term[]){{p, 1}, {n, -1}}, 2, &way);
    ortis_span span = {0};
    for (size_t k = 0; k < way.count; k++) {
        uint32_t e = way.at[k].value;
        const ortis_model_branch *branch = e < plan->first_transformer ? &plan->model->branches.at[e] : NULL;
        span.impedance += way.at[k].weight * way.at[k].weight * plan->edges[e].impedance;
        span.has_voltage =
            span.has_voltage || (branch && (branch->kind == ORTIS_CAPACITIVE || branch->emf != ORTIS_ZERO));
    }
    ortis_free(way.at);
    return span;
}

/* Disjoint sets of the edges that share a loop, other than through stiff branches. */
static uint32_t *join_loops(const ortis_plan *plan, size_t first_link)
{
    uint32_t *sets = ortis_sets_create(plan->scope, edge_count(plan));
    for (size_t e = first_link; e < edge_count(plan); e++) {
        const ortis_plan_edge *edge = &plan->edges[e];
        for (size_t k = 0; k < edge->loop.count; k++)
            if (!edge->stiff && !plan->edges[edge->loop.at[k].value].stiff)
                ortis_sets_join(sets, (uint32_t)e, edge->loop.at[k].value);
    }
    return sets;
}

/* The devices that share loops. Their modes are powers of two, with the doubtful legs taken or not. */
typedef struct tally {
    size_t devices;
    bool mixed;
    double modes, modes_with_legs;
} tally;

static void take_cells(ortis_plan *plan)
{
    uint32_t *sets = join_loops(plan, 0);
    tally *tallies = ORTIS_NEW(plan->scope, tally, edge_count(plan));
    for (uint32_t k = 0; k < plan->first_cell - plan->first_device; k++) {
        tally *t = &tallies[ortis_sets_root(sets, plan->first_device + k)];
        const ortis_cell *cell =
            plan->cell_of_device[k] == ORTIS_NONE ? NULL : &plan->cells.at[plan->cell_of_device[k]];
        double share = cell ? log2(3) / (double)cell->devices.count : 1;
        t->devices++;
        t->mixed = t->mixed || !cell || cell->doubtful;
        t->modes += cell && !cell->doubtful ? share : 1;
        t->modes_with_legs += cell && (!cell->doubtful || cell->upper != ORTIS_NONE) ? share : 1;
    }
    for (size_t k = 0; k < plan->cells.count; k++) {
        ortis_cell *cell = &plan->cells.at[k];
        const tally *t = &tallies[ortis_sets_root(sets, plan->first_device + cell->devices.at[0])];
        bool many =
            t->devices > (t->mixed ? FEW_MIXED_DEVICES : FEW_DEVICES) || plan->cells.count > FEW_CELLS;
        bool needed = cell->upper != ORTIS_NONE ? t->modes > log2(MODES_FOR_LEGS)
                                                : t->modes_with_legs > log2(MODES_FOR_OTHERS);
        cell->taken = many && (!cell->doubtful || needed);
    }
}

static bool holds_as_cell(ortis_plan *plan, size_t index)
{
    const ortis_cell *cell = &plan->cells.at[index];
    const ortis_plan_edge *edge = &plan->edges[plan->first_cell + index];
    for (size_t k = 0; k < edge->cut.count; k++)
        if (edge->cut.at[k].value >= plan->first_device)
            return false;
    double load = admittance(plan, plan->first_cell + index), least = INFINITY, most = 0;
    for (size_t k = 0; k < cell->paths.count; k++) {
        const ortis_path *path = &cell->paths.at[k];
        int direction = ortis_path_direction(plan, cell, path);
        if (!direction)
            continue;
        least = fmin(least, path->resistance);
        most =
            fmax(most, path->resistance +
                           ortis_plan_span(plan, direction > 0 ? path->from : path->to, cell->p).impedance +
                           ortis_plan_span(plan, direction > 0 ? path->to : path->from, cell->n).impedance);
    }
    return edge->in_tree && load > 0 && isfinite(least) && (most - least) * load < FIRM_ISLAND;
}

static bool drop_unfit_cells(ortis_plan *plan)
{
    bool dropped = false;
    for (size_t k = 0; k < plan->cells.count; k++)
        if (plan->cells.at[k].taken && !holds_as_cell(plan, k)) {
            plan->cells.at[k].taken = false;
            dropped = true;
        }
    return dropped;
}

/* Cells whose cuts are multiples of each other carry one current. */
static void find_series_cells(ortis_plan *plan)
{
    ortis_map known = {0};
    uint32_t *counts = ORTIS_NEW(plan->scope, uint32_t, plan->cells.count);
    uint32_t *leaders = ORTIS_NEW(plan->scope, uint32_t, plan->cells.count);
    for (uint32_t c = 0; c < plan->cells.count; c++) {
        ortis_cell *cell = &plan->cells.at[c];
        const ortis_terms *cut = &plan->edges[plan->first_cell + c].cut;
        if (!cell->taken)
            continue;
        float *key = ORTIS_NEW(plan->scope, float, 2 * cut->count); /* single precision hides rounding */
        for (size_t k = 0; k < cut->count; k++) {
            key[2 * k] = (float)cut->at[k].value;
            key[2 * k + 1] = (float)(cut->at[k].weight / cut->at[0].weight);
        }
        uint32_t first = ortis_map_add(plan->scope, &known, key, 2 * cut->count * sizeof *key, c);
        if (counts[first]++ % MAX_SERIES == 0)
            leaders[first] = c;
        cell->leader = leaders[first];
        cell->ratio = cut->at[0].weight / plan->edges[plan->first_cell + cell->leader].cut.at[0].weight;
    }
}

static void find_blocks(ortis_plan *plan)
{
    size_t count = plan->model->devices->devices.count;
    uint32_t *sets = join_loops(plan, plan->first_device);
    ortis_indices *members = ORTIS_NEW(plan->scope, ortis_indices, edge_count(plan));
    plan->blocks = ORTIS_NEW(plan->scope, uint32_t, count);
    for (uint32_t k = 0; k < count; k++) {
        plan->blocks[k] = ortis_sets_root(sets, plan->first_device + k);
        ORTIS_PUSH(plan->scope, members[plan->blocks[k]], k);
    }
    for (size_t e = 0; e < edge_count(plan); e++)
        if (exp2((double)members[e].count) > ORTIS_MAX_MODES)
            ortis_refuse_modes(plan->model, &members[e]);
}

ortis_plan *ortis_plan_create(ortis_model *model)
{
    ortis_scope *scope = model->scope;
    size_t devices = model->devices->devices.count;
    ortis_plan *plan = ORTIS_NEW(scope, ortis_plan, 1);
    *plan =
        (ortis_plan){.model = model, .scope = scope, .first_transformer = (uint32_t)model->branches.count};
    plan->first_flow = plan->first_transformer + (uint32_t)model->devices->transformers.count;
    plan->first_device = plan->first_flow + (uint32_t)model->flows.count;
    plan->first_cell = plan->first_device + (uint32_t)devices;
    plan->edges = ORTIS_NEW(scope, ortis_plan_edge, plan->first_cell + devices);
    plan->islands = ortis_sets_create(scope, model->nodes.count);
    plan->cell_of_device = ortis_alloc_indices(scope, devices);

    const ranked *order = rank_branches(plan);
    grow_tree(plan, order);
    loosen(plan);
    ortis_plan_find_cells(plan);
    ortis_plan_weigh_buses(plan);
    grow_tree(plan, order);
    take_cells(plan);
    do
        grow_tree(plan, order);
    while (drop_unfit_cells(plan));
    find_series_cells(plan);
    ortis_plan_load_buses(plan);
    find_blocks(plan);
    for (size_t k = 0; k < devices; k++)
        if (!in_cell(plan, k))
            plan->cell_of_device[k] = ORTIS_NONE;
    return plan;
}
