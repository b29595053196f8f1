/* Expands any cell: the best open path in each direction bounds its emf, and takes its current.
 *
 * The inner nodes leave the network, and their voltages become signals. */
#include "switching/cells.h"

/* A loop's explicit current is stable while it assumes this many times the impedance that it meets. */
static const double LOOP_MARGIN = 2;

/* A path, with what it offers and the bit that says whether it is the best. */
typedef struct option {
    uint32_t path;
    ortis_bound offer;
    double resistance;
    uint32_t wins;
    bool shared; /* with its twin */
} option;
typedef ORTIS_LIST(option) options;

static uint32_t opposite(const ortis_expansion *x, uint32_t a)
{
    return ortis_ir_unary(x->ir, ORTIS_OP_NOT, a);
}

/* The sum of three terms and `sign` times the path's forward voltages, present while its gates let it. */
static ortis_bound pass(const ortis_expansion *x, const ortis_paths *paths, uint32_t path, double sign,
                        const ortis_term given[3])
{
    ortis_terms terms = {0};
    uint32_t open = x->yes;
    for (int k = 0; k < 3; k++)
        ORTIS_PUSH(x->ir->scope, terms, given[k]);
    for (uint32_t k = path; k != ORTIS_NONE; k = paths->at[k].before) {
        const ortis_device *device = ortis_device_at(x, paths->at[k].device);
        bool forward = paths->at[k].forward;
        open = ortis_both(x, open, forward ? ortis_either(x, device->closed, device->armed) : device->closed);
        uint32_t drop = ortis_ir_constant(x->ir, ORTIS_REAL, forward ? sign * device->drop : 0);
        ORTIS_PUSH(x->ir->scope, terms,
                   (ortis_term){ortis_ir_select(x->ir, device->closed, ORTIS_ZERO, drop), 1});
    }
    ortis_bound bound = {ortis_ir_sum(x->ir, 0, terms.at, terms.count), open};
    ortis_free(terms.at);
    return bound;
}

/* The max or min of the offers that are present. Those that always are go first, which saves logic. */
static ortis_bound choose(const ortis_expansion *x, ortis_op op, options *all)
{
    for (size_t k = 0, front = 0; k < all->count; k++)
        if (all->at[k].offer.present == x->yes) {
            option swapped = all->at[front];
            all->at[front++] = all->at[k];
            all->at[k] = swapped;
        }
    ortis_bound best = {all->count ? all->at[0].offer.value : ORTIS_ZERO, x->no};
    for (size_t k = 0; k < all->count; k++) {
        ortis_bound offer = all->at[k].offer;
        uint32_t better = op == ORTIS_OP_MAX ? ortis_ir_binary(x->ir, ORTIS_OP_LESS, best.value, offer.value)
                                             : ortis_ir_binary(x->ir, ORTIS_OP_LESS, offer.value, best.value);
        all->at[k].wins = ortis_both(x, offer.present, ortis_either(x, opposite(x, best.present), better));
        best.value =
            ortis_ir_select(x->ir, best.present, ortis_bounded(x->ir, op, best.value, offer), offer.value);
        best.present = ortis_either(x, best.present, offer.present);
    }
    uint32_t beaten = x->no;
    for (size_t k = all->count; k-- > 0;) {
        uint32_t leads = all->at[k].wins;
        all->at[k].wins = ortis_both(x, leads, opposite(x, beaten));
        beaten = ortis_either(x, beaten, leads);
    }
    return best;
}

static ortis_bound offer_of(const ortis_expansion *x, const ortis_path *path, uint32_t index, int direction,
                            uint32_t current)
{
    ortis_term terms[3];
    ortis_path_offer(x, path, current, terms);
    return pass(x, &x->cell->paths, index, -direction, terms);
}

/* Twins that share the current are one more option. */
static options list_options(const ortis_expansion *x, int direction, uint32_t current)
{
    const ortis_paths *paths = &x->cell->paths;
    options all = {0};
    for (uint32_t k = 0; k < paths->count; k++) {
        ortis_path path = paths->at[k];
        if (ortis_path_direction(x->plan, x->cell, &path) != direction)
            continue;
        ORTIS_PUSH(x->ir->scope, all,
                   (option){.path = k,
                            .offer = offer_of(x, &path, k, direction, current),
                            .resistance = path.resistance});
        if (path.twin == ORTIS_NONE)
            continue;
        path.resistance = path.joint_resistance;
        ortis_bound own = offer_of(x, &path, k, direction, current),
                    other = offer_of(x, &path, path.twin, direction, current);
        ortis_bound shared = {ortis_ir_sum2(x->ir, path.share, own.value, 1 - path.share, other.value),
                              ortis_both(x, own.present, other.present)};
        ORTIS_PUSH(x->ir->scope, all,
                   (option){.path = k, .offer = shared, .resistance = path.resistance, .shared = true});
    }
    return all;
}

static void add_flow(const ortis_expansion *x, uint32_t p, uint32_t n, uint32_t signal)
{
    ortis_model_current_source(x->model, (ortis_node){p}, (ortis_node){n}, (ortis_signal){signal});
}

static void add_to_devices(const ortis_expansion *x, const ortis_cell *cell, uint32_t path, double sign,
                           uint32_t current)
{
    for (uint32_t k = path; k != ORTIS_NONE; k = cell->paths.at[k].before) {
        ortis_device *device = ortis_device_at(x, cell->paths.at[k].device);
        device->current =
            ortis_ir_sum2(x->ir, 1, device->current, cell->paths.at[k].forward ? sign : -sign, current);
    }
}

static uint32_t wins_at(const ortis_expansion *x, const ortis_cell *cell, const options *side,
                        uint32_t terminal)
{
    uint32_t any = x->no;
    for (size_t k = 0; k < side->count; k++) {
        const ortis_path *path = &cell->paths.at[side->at[k].path];
        if (path->from == terminal || path->to == terminal)
            any = ortis_either(x, any, side->at[k].wins);
    }
    return any;
}

/* Puts a current on the best of the paths in one direction. It is negative on the way back. */
static void route(const ortis_expansion *x, const options *side, int direction, uint32_t current)
{
    const ortis_cell *cell = x->cell;
    for (size_t k = 0; k < cell->terminals.count; k++) {
        uint32_t node = cell->terminals.at[k];
        ortis_draw_from(x, node, ortis_ir_select(x->ir, wins_at(x, cell, side, node), current, ORTIS_ZERO));
    }
    for (size_t k = 0; k < side->count; k++) {
        const option *way = &side->at[k];
        const ortis_path *path = &cell->paths.at[way->path];
        uint32_t taken = ortis_ir_select(x->ir, way->wins, current, ORTIS_ZERO);
        add_to_devices(x, cell, way->path, way->shared ? direction * path->share : direction, taken);
        if (way->shared)
            add_to_devices(x, cell, path->twin, direction * (1 - path->share), taken);
    }
}

/* The volts that drive a loop, while it conducts. */
static uint32_t excess_of(ortis_expansion *x, ortis_bound drive)
{
    return ortis_ir_select(x->ir, ortis_flag_loop(x, drive), drive.value, ORTIS_ZERO);
}

/* An estimate, which is right where the islands are stiff. */
static double loop_conductance(const ortis_expansion *x, double out, double back)
{
    return 1 / (out + back + LOOP_MARGIN * x->cell->loaded_impedance);
}

static double outward_share(const ortis_expansion *x, double out, double back)
{
    (void)x;
    return out / (out + back);
}

/* A value times a factor that follows from the resistances of the two paths that win. */
static uint32_t weigh(const ortis_expansion *x, const options *outward, const options *inward, uint32_t value,
                      double factor(const ortis_expansion *x, double out, double back))
{
    uint32_t chosen = ORTIS_ZERO;
    for (size_t o = 0; o < outward->count; o++) {
        uint32_t row = ORTIS_ZERO;
        for (size_t n = 0; n < inward->count; n++) {
            uint32_t entry = ortis_ir_constant(
                x->ir, ORTIS_REAL, factor(x, outward->at[o].resistance, inward->at[n].resistance));
            row = n ? ortis_ir_select(x->ir, inward->at[n].wins, entry, row) : entry;
        }
        chosen = o ? ortis_ir_select(x->ir, outward->at[o].wins, row, chosen) : row;
    }
    return ortis_ir_binary(x->ir, ORTIS_OP_PRODUCT, chosen, value);
}

/* Some loops turn back at an inner node. */
static void add_inner_loops(ortis_expansion *x, const ortis_cell *cell)
{
    for (uint32_t k = 0; k < cell->paths.count; k++) {
        const ortis_path *path = &cell->paths.at[k];
        if (!ortis_path_is_loop(x->plan, cell, path))
            continue;
        uint32_t base = ortis_is_near(x->plan, cell, path->from) ? cell->p : cell->n;
        const ortis_term across[3] = {{ortis_voltage_between(x, path->from, base), 1},
                                      {ortis_voltage_between(x, path->to, base), -1}};
        ortis_term loop = {excess_of(x, pass(x, &cell->paths, k, -1, across)),
                           loop_conductance(x, path->resistance, 0)};
        uint32_t current = ortis_ir_sum(x->ir, 0, &loop, 1);
        add_flow(x, path->from, base, current);
        add_flow(x, path->to, base, ortis_ir_sum(x->ir, 0, &(ortis_term){current, -1}, 1));
        add_to_devices(x, cell, k, 1, current);
    }
}

static ortis_bound bound_node(const ortis_expansion *x, const ortis_paths *paths, uint32_t node, ortis_op op)
{
    options all = {0};
    for (uint32_t k = 0; k < paths->count; k++) {
        if (paths->at[k].to != node)
            continue;
        const ortis_term start[3] = {{ortis_voltage_between(x, paths->at[k].from, ORTIS_GROUND), 1}};
        ORTIS_PUSH(x->ir->scope, all,
                   (option){.offer = pass(x, paths, k, op == ORTIS_OP_MAX ? -1 : 1, start)});
    }
    return choose(x, op, &all);
}

/* An inner node lies midway between the voltages that the paths to it and from it allow. That is where equal
 * resistances put it while it conducts, and equal leakages while it floats. */
static void place_inner_nodes(const ortis_expansion *x, const ortis_cell *cell)
{
    for (size_t k = 0; k < cell->inner_nodes.count; k++) {
        uint32_t node = cell->inner_nodes.at[k];
        ortis_bound low = bound_node(x, &cell->paths, node, ORTIS_OP_MAX);
        ortis_bound high = bound_node(x, &cell->backs, node, ORTIS_OP_MIN);
        x->node_voltages[node] =
            ortis_ir_sum2(x->ir, 0.5, ortis_ir_select(x->ir, low.present, low.value, high.value), 0.5,
                          ortis_ir_select(x->ir, high.present, high.value, low.value));
        ortis_model_resistor(x->model, (ortis_node){node}, (ortis_node){ORTIS_GROUND}, 1);
    }
}

/* Where the low bound is above the high one, the two paths close a loop through the far island. Their
 * resistances then divide the gap, which a bus that sources keep up is spared the work of. */
ortis_bounds ortis_expand_routes(ortis_expansion *x)
{
    ortis_ir *ir = x->ir;
    uint32_t positive = ortis_ir_binary(ir, ORTIS_OP_MAX, x->current, ORTIS_ZERO);
    uint32_t negative = ortis_ir_binary(ir, ORTIS_OP_MIN, x->current, ORTIS_ZERO);
    options outward = list_options(x, 1, positive);
    options inward = list_options(x, -1, negative);
    ortis_bounds emf = {choose(x, ORTIS_OP_MAX, &outward), {0}};
    emf.high = choose(x, ORTIS_OP_MIN, &inward);
    ortis_bound gap = {ortis_ir_sum2(ir, 1, emf.low.value, -1, emf.high.value),
                       ortis_both(x, emf.low.present, emf.high.present)};
    uint32_t excess = excess_of(x, gap), loop = weigh(x, &outward, &inward, excess, loop_conductance);
    route(x, &outward, 1, ortis_ir_sum2(ir, 1, positive, 1, loop));
    route(x, &inward, -1, ortis_ir_sum2(ir, 1, negative, -1, loop));
    add_inner_loops(x, x->cell);
    place_inner_nodes(x, x->cell);
    if (x->cell->bus != ORTIS_BUS_FREE && !x->cell->doubtful)
        return emf;
    uint32_t fall = weigh(x, &outward, &inward, excess, outward_share);
    emf.low.value = ortis_ir_sum2(ir, 1, emf.low.value, -1, fall);
    emf.high.value = ortis_ir_sum(ir, 0, (ortis_term[]){{emf.high.value, 1}, {excess, 1}, {fall, -1}}, 3);
    return emf;
}
