/* Finds the sets of devices that lie between two islands, and the ways through them. */
#include "base/graph.h"
#include "switching/plan.h"
#include <math.h>

enum { MAX_PATHS = 256, MAX_CELL_DEVICES = 64 };
/* An island is weak above so many ohms, and so many times a device's resistance. */
static const double WEAK_ISLAND = 0.25, WEAK_RATIO = 10;

static void mark_reading(const ortis_model *model, bool *touched, uint32_t signal)
{
    const ortis_leaf *leaf = signal == ORTIS_NONE ? NULL : ortis_model_leaf_of(model, signal);
    if (leaf && leaf->kind == ORTIS_LEAF_VOLTAGE)
        touched[leaf->a] = touched[leaf->b] = true;
}

/* The nodes that anything but a device or their own output has to do with. The rest can leave the network. */
static bool *find_touched(const ortis_model *model)
{
    bool *touched = ORTIS_NEW(model->scope, bool, model->nodes.count);
    touched[ORTIS_GROUND] = true;
    for (size_t k = 0; k < model->branches.count; k++) {
        touched[model->branches.at[k].p] = touched[model->branches.at[k].n] = true;
        mark_reading(model, touched, model->branches.at[k].emf);
    }
    for (size_t k = 0; k < model->flows.count; k++) {
        touched[model->flows.at[k].p] = touched[model->flows.at[k].n] = true;
        mark_reading(model, touched, model->flows.at[k].signal);
    }
    for (size_t k = 0; k < model->devices->transformers.count; k++) {
        const ortis_transformer *t = &model->devices->transformers.at[k];
        touched[t->p1] = touched[t->n1] = touched[t->p2] = touched[t->n2] = true;
    }
    for (size_t v = 0; v < model->signals->values.count; v++)
        for (uint32_t k = 0; k < model->signals->values.at[v].arity; k++)
            mark_reading(model, touched, model->signals->values.at[v].operands[k]);
    for (size_t k = 0; k < model->leaves.count; k++)
        if (model->leaves.at[k].kind == ORTIS_LEAF_INPUT)
            mark_reading(model, touched, model->leaves.at[k].b);
    for (size_t k = 0; k < model->memories.count; k++)
        mark_reading(model, touched, model->memories.at[k].next);
    for (size_t k = 0; k < model->outputs.count; k++)
        if (model->outputs.at[k].component != ORTIS_NONE)
            mark_reading(model, touched, model->outputs.at[k].value);
    return touched;
}

static bool contains(const ortis_indices *list, uint32_t item)
{
    for (size_t k = 0; k < list->count; k++)
        if (list->at[k] == item)
            return true;
    return false;
}

static void include(ortis_scope *scope, ortis_indices *list, uint32_t item)
{
    if (!contains(list, item))
        ORTIS_PUSH(scope, *list, item);
}

static uint32_t island_of(const ortis_plan *plan, uint32_t node)
{
    return ortis_sets_root(plan->islands, node);
}

bool ortis_is_near(const ortis_plan *plan, const ortis_cell *cell, uint32_t node)
{
    return island_of(plan, node) == island_of(plan, cell->p);
}

int ortis_path_direction(const ortis_plan *plan, const ortis_cell *cell, const ortis_path *path)
{
    if (contains(&cell->inner_nodes, path->to) || island_of(plan, path->from) == island_of(plan, path->to))
        return 0;
    return ortis_is_near(plan, cell, path->from) ? 1 : -1;
}

bool ortis_path_is_loop(const ortis_plan *plan, const ortis_cell *cell, const ortis_path *path)
{
    return !contains(&cell->inner_nodes, path->to) && !ortis_path_direction(plan, cell, path);
}

static bool visits(const ortis_paths *paths, const ortis_path *path, uint32_t node)
{
    for (; path->before != ORTIS_NONE; path = &paths->at[path->before])
        if (path->to == node)
            return true;
    return path->to == node || path->from == node;
}

/* Adds the paths that are one device longer. The first of all has no device yet, and is not listed. */
static void extend(const ortis_plan *plan, const ortis_cell *cell, ortis_paths *paths, ortis_path path,
                   uint32_t index, bool with_current)
{
    for (size_t k = 0; k < cell->devices.count; k++) {
        const ortis_device *device = &plan->model->devices->devices.at[cell->devices.at[k]];
        bool from_anode = device->anode == path.to, forward = from_anode == with_current;
        uint32_t next = from_anode ? device->cathode : device->anode;
        if ((!from_anode && device->cathode != path.to) || visits(paths, &path, next) ||
            (!forward && ortis_is_false(plan->model->signals, device->closed)))
            continue;
        ORTIS_PUSH(plan->scope, *paths,
                   (ortis_path){.from = path.from,
                                .to = next,
                                .before = index,
                                .device = cell->devices.at[k],
                                .forward = forward,
                                .resistance = path.resistance + device->resistance,
                                .twin = ORTIS_NONE});
    }
}

static bool walk(const ortis_plan *plan, const ortis_cell *cell, ortis_paths *paths, bool with_current)
{
    for (size_t k = 0; k < cell->terminals.count; k++) {
        uint32_t node = cell->terminals.at[k];
        extend(plan, cell, paths, (ortis_path){.from = node, .to = node, .before = ORTIS_NONE}, ORTIS_NONE,
               with_current);
    }
    for (uint32_t k = 0; k < paths->count && paths->count <= MAX_PATHS; k++)
        if (contains(&cell->inner_nodes, paths->at[k].to))
            extend(plan, cell, paths, paths->at[k], k, with_current);
    return paths->count <= MAX_PATHS;
}

static double common_resistance(const ortis_plan *plan, const ortis_paths *paths, uint32_t a, uint32_t b)
{
    double sum = 0;
    for (; a != ORTIS_NONE; a = paths->at[a].before)
        for (uint32_t k = b; k != ORTIS_NONE; k = paths->at[k].before)
            if (paths->at[a].device == paths->at[k].device)
                sum += plan->model->devices->devices.at[paths->at[k].device].resistance;
    return sum;
}

static void find_twins(const ortis_plan *plan, ortis_cell *cell)
{
    for (uint32_t a = 0; a < cell->paths.count; a++) {
        ortis_path *path = &cell->paths.at[a];
        uint32_t alike = 0, first = ORTIS_NONE;
        for (uint32_t b = 0; b < cell->paths.count; b++)
            if (cell->paths.at[b].from == path->from && cell->paths.at[b].to == path->to && !alike++)
                first = b;
        if (alike != 2 || first == a || !ortis_path_direction(plan, cell, path))
            continue;
        double common = common_resistance(plan, &cell->paths, a, first);
        double own = path->resistance - common, other = cell->paths.at[first].resistance - common;
        path->twin = first;
        path->share = other / (own + other);
        path->joint_resistance = common + path->share * own;
    }
}

static size_t count_plain_diodes(const ortis_plan *plan, const ortis_paths *paths, uint32_t k)
{
    size_t count = 0;
    for (; k != ORTIS_NONE; k = paths->at[k].before)
        count += ortis_is_false(plan->model->signals,
                                plan->model->devices->devices.at[paths->at[k].device].closed);
    return count;
}

static bool spans_both_islands(const ortis_plan *plan, const ortis_cell *cell)
{
    size_t near = 0;
    for (size_t k = 0; k < cell->terminals.count; k++)
        near += ortis_is_near(plan, cell, cell->terminals.at[k]);
    return near > 1 && cell->terminals.count - near > 1;
}

/* A cell puts its whole current on the best path, which is wrong for two that are alike. And between two
 * islands of several terminals each, loops may be how the circuit works, as in a charge pump. */
static bool is_doubtful(const ortis_plan *plan, const ortis_cell *cell)
{
    const ortis_paths *paths = &cell->paths;
    for (uint32_t a = 0; a < paths->count; a++)
        for (uint32_t b = 0; b < a; b++)
            if (paths->at[a].from == paths->at[b].from && paths->at[a].to == paths->at[b].to &&
                ortis_path_direction(plan, cell, &paths->at[a]) &&
                count_plain_diodes(plan, paths, a) == count_plain_diodes(plan, paths, b))
                return true;
    return spans_both_islands(plan, cell);
}

bool ortis_is_weak(const ortis_cell *cell, double impedance)
{
    return impedance > fmax(WEAK_ISLAND, WEAK_RATIO * cell->least_resistance);
}

/* Paths from two ends of a mere resistor share the current, and so may paths from a weak source. */
static bool has_firm_terminals(ortis_plan *plan, ortis_cell *cell)
{
    for (size_t a = 0; a < cell->terminals.count; a++)
        for (size_t b = 0; b < a; b++) {
            if (island_of(plan, cell->terminals.at[a]) != island_of(plan, cell->terminals.at[b]))
                continue;
            ortis_span span = ortis_plan_span(plan, cell->terminals.at[a], cell->terminals.at[b]);
            if (!span.has_voltage)
                return false;
            cell->impedance = fmax(cell->impedance, span.impedance);
        }
    cell->doubtful = cell->doubtful || ortis_is_weak(cell, cell->impedance);
    return true;
}

/* False if the devices are too few to gain from being a cell, too many, or no cell at all. */
static bool describe(ortis_plan *plan, ortis_cell *cell, const bool *touched)
{
    if (cell->devices.count < 2 || cell->devices.count > MAX_CELL_DEVICES)
        return false;
    for (size_t k = 0; k < cell->devices.count; k++) {
        const ortis_device *device = &plan->model->devices->devices.at[cell->devices.at[k]];
        cell->least_resistance = k ? fmin(cell->least_resistance, device->resistance) : device->resistance;
        include(plan->scope, touched[device->anode] ? &cell->terminals : &cell->inner_nodes, device->anode);
        include(plan->scope, touched[device->cathode] ? &cell->terminals : &cell->inner_nodes,
                device->cathode);
    }
    cell->p = contains(&cell->terminals, ORTIS_GROUND) ? ORTIS_GROUND : cell->terminals.at[0];
    for (size_t k = cell->terminals.count; k-- > 0;)
        if (!ortis_is_near(plan, cell, cell->terminals.at[k]))
            cell->n = cell->terminals.at[k];
    if (!walk(plan, cell, &cell->paths, true) || !walk(plan, cell, &cell->backs, false))
        return false;
    find_twins(plan, cell);
    cell->doubtful = is_doubtful(plan, cell);
    if (!has_firm_terminals(plan, cell))
        return false;
    /* A stage of a flying-capacitor leg has a device for each pair of terminals. With more, it is a bridge.
     */
    return !spans_both_islands(plan, cell) || 2 * cell->devices.count == cell->terminals.count;
}

/* An inner node that every way across passes makes two cells in series, as between two H-bridges. */
static void split_at_waist(const ortis_plan *plan, const ortis_cell *cell, bool *touched)
{
    for (size_t k = 0; cell->paths.count <= MAX_PATHS && k < cell->inner_nodes.count; k++) {
        bool always = spans_both_islands(plan, cell);
        for (size_t j = 0; always && j < cell->paths.count; j++)
            always = !ortis_path_direction(plan, cell, &cell->paths.at[j]) ||
                     visits(&cell->paths, &cell->paths.at[j], cell->inner_nodes.at[k]);
        touched[cell->inner_nodes.at[k]] = always;
    }
}

/* For each device, the set that it is the first of, if any: all that lie between one pair of islands. */
static ortis_cell *gather_devices(const ortis_plan *plan, const bool *touched)
{
    ortis_scope *scope = plan->scope;
    const ortis_device *devices = plan->model->devices->devices.at;
    size_t count = plan->model->devices->devices.count;

    uint32_t *clusters = ortis_sets_create(scope, count);
    uint32_t *first_at = ortis_alloc_indices(scope, plan->model->nodes.count);
    for (uint32_t k = 0; k < 2 * count; k++) {
        uint32_t node = k % 2 ? devices[k / 2].anode : devices[k / 2].cathode;
        first_at[node] = first_at[node] == ORTIS_NONE ? k / 2 : first_at[node];
        if (!touched[node])
            ortis_sets_join(clusters, first_at[node], k / 2);
    }
    ortis_indices *islands = ORTIS_NEW(scope, ortis_indices, count);
    for (uint32_t k = 0; k < 2 * count; k++) {
        uint32_t node = k % 2 ? devices[k / 2].anode : devices[k / 2].cathode;
        ortis_indices *reached = &islands[ortis_sets_root(clusters, k / 2)];
        if (touched[node] && reached->count <= 2)
            include(scope, reached, island_of(plan, node));
    }

    ortis_map pairs = {0};
    ortis_cell *found = ORTIS_NEW(scope, ortis_cell, count);
    for (uint32_t k = 0; k < count; k++) {
        const ortis_indices *reached = &islands[ortis_sets_root(clusters, k)];
        if (reached->count != 2)
            continue;
        bool swap = reached->at[0] > reached->at[1];
        const uint32_t pair[] = {reached->at[swap], reached->at[!swap]};
        uint32_t first = ortis_map_add(scope, &pairs, pair, sizeof pair, k);
        ORTIS_PUSH(scope, found[first].devices, k);
    }
    return found;
}

void ortis_plan_find_cells(ortis_plan *plan)
{
    size_t count = plan->model->devices->devices.count;
    bool *touched = find_touched(plan->model);
    for (int round = 0; round < 2; round++) {
        ortis_cell *found = gather_devices(plan, touched);
        for (size_t c = 0; c < count; c++) {
            bool fit = describe(plan, &found[c], touched);
            if (round == 0)
                split_at_waist(plan, &found[c], touched);
            else if (fit)
                ORTIS_PUSH(plan->scope, plan->cells, found[c]);
        }
    }
}
