/* Stamps and solves one backward-Euler step, in delta form.
 *
 * The unknowns are the node voltages and one current for each branch: for an inductor, its increment. Since
 * no conductances are added up, a micro-ohm keeps its meaning beside a gigaohm. The equations are Kirchhoff's
 * current law at each node, and  v(p) - v(n) + emf - impedance * unknown = the state's part  for each branch.
 */
#include "network/network.h"
#include "numeric/system.h"

typedef struct stamps {
    const ortis_network *network;
    const ortis_model *model;
    ortis_scope *scope;
    double duration;
    ortis_entries matrix; /* transposed: a row for each unknown */
    ortis_entries drives; /* the right-hand side: a row for each column of the network */
} stamps;

static uint32_t node_unknown(uint32_t node)
{
    return node == ORTIS_GROUND ? ORTIS_NONE : node - 1;
}

static uint32_t branch_unknown(const ortis_model *model, uint32_t branch)
{
    return (uint32_t)model->nodes.count - 1 + branch;
}

static void stamp(stamps *s, ortis_entries *entries, uint32_t row, uint32_t equation, double value)
{
    if (row != ORTIS_NONE && equation != ORTIS_NONE)
        ortis_entries_add(s->scope, entries, row, equation, value);
}

/* Adds a source of the given size to the left-hand side of the equations at a site. */
static void stamp_site(stamps *s, ortis_entries *entries, uint32_t row, ortis_site site, double size)
{
    if (site.branch != ORTIS_NONE) {
        stamp(s, entries, row, branch_unknown(s->model, site.branch), size);
    } else {
        stamp(s, entries, row, node_unknown(site.p), size);
        stamp(s, entries, row, node_unknown(site.n), -size);
    }
}

/* The state that a leaf's unknown is the increment of, or ORTIS_NONE. */
static uint32_t inductor_state(const ortis_network *network, ortis_leaf leaf)
{
    bool inductive =
        leaf.kind == ORTIS_LEAF_CURRENT && network->model->branches.at[leaf.a].kind == ORTIS_INDUCTIVE;
    return inductive ? network->state_of_branch[leaf.a] : ORTIS_NONE;
}

static void stamp_control(stamps *s, ortis_control control)
{
    if (control.leaf.kind == ORTIS_LEAF_VOLTAGE) {
        stamp_site(s, &s->matrix, node_unknown(control.leaf.a), control.site, control.gain);
        stamp_site(s, &s->matrix, node_unknown(control.leaf.b), control.site, -control.gain);
    } else {
        stamp_site(s, &s->matrix, branch_unknown(s->model, control.leaf.a), control.site, control.gain);
        stamp_site(s, &s->drives, inductor_state(s->network, control.leaf), control.site, -control.gain);
    }
}

static void stamp_branch(stamps *s, uint32_t b)
{
    const ortis_model_branch *branch = &s->model->branches.at[b];
    ortis_site through = {b, branch->p, branch->n}, across = {ORTIS_NONE, branch->p, branch->n};
    ortis_leaf voltage = {ORTIS_LEAF_VOLTAGE, branch->p, branch->n}, current = {ORTIS_LEAF_CURRENT, b, 0};
    uint32_t unknown = branch_unknown(s->model, b);
    stamp_control(s, (ortis_control){across, current, 1});
    stamp_control(s, (ortis_control){through, voltage, 1});
    stamp_control(s, (ortis_control){through, current, -branch->resistance});
    if (branch->kind == ORTIS_INDUCTIVE)
        stamp(s, &s->matrix, unknown, unknown, -branch->storage / s->duration);
    if (branch->kind == ORTIS_CAPACITIVE) {
        stamp(s, &s->matrix, unknown, unknown, -s->duration / branch->storage);
        stamp(s, &s->drives, s->network->state_of_branch[b], unknown, 1);
    }
}

static double share_of_step(const stamps *s)
{
    double time_step = s->model->signals->time_step;
    return s->duration / (time_step > 0 ? time_step : 1);
}

static void stamp_all(stamps *s)
{
    for (uint32_t b = 0; b < s->model->branches.count; b++)
        stamp_branch(s, b);
    for (size_t k = 0; k < s->model->couplings.count; k++) {
        const ortis_model_coupling *coupling = &s->model->couplings.at[k];
        uint32_t first = branch_unknown(s->model, coupling->first),
                 second = branch_unknown(s->model, coupling->second);
        stamp(s, &s->matrix, first, second, -coupling->inductance / s->duration);
        stamp(s, &s->matrix, second, first, -coupling->inductance / s->duration);
    }
    for (size_t k = 0; k < s->network->controls.count; k++)
        stamp_control(s, s->network->controls.at[k]);
    for (uint32_t c = 0; c < s->network->columns.count; c++) {
        const ortis_column *column = &s->network->columns.at[c];
        if (column->kind != ORTIS_COLUMN_STORAGE)
            stamp_site(s, &s->drives, c, column->site,
                       column->kind == ORTIS_COLUMN_RISE ? -share_of_step(s) : -1);
        if (column->ratio != 0)
            stamp(s, &s->drives, c, branch_unknown(s->model, column->leader), column->ratio);
    }
}

static void refuse_singular(const ortis_model *model, uint32_t unknown)
{
    size_t first_branch = branch_unknown(model, 0);
    if (unknown < first_branch)
        ortis_fail(model->scope, ORTIS_ERROR_CIRCUIT, NULL, "nothing decides the voltage of node %s",
                   model->nodes.at[unknown + 1].name);
    ortis_fail(model->scope, ORTIS_ERROR_CIRCUIT,
               ortis_model_label(model, model->branches.at[unknown - first_branch].component),
               "nothing decides its current; look for a loop of ideal sources");
}

/* Each unknown as a row over the network's columns. */
static ortis_sparse solve(stamps *s)
{
    size_t unknowns = branch_unknown(s->model, (uint32_t)s->model->branches.count);
    ortis_sparse matrix = ortis_sparse_create(s->scope, unknowns, unknowns, &s->matrix);
    ortis_sparse drives = ortis_sparse_create(s->scope, s->network->columns.count, unknowns, &s->drives);
    ortis_system *system = ortis_system_create(s->scope, &matrix);
    if (ortis_system_undetermined(system) != ORTIS_NONE)
        refuse_singular(s->model, ortis_system_undetermined(system));
    ortis_entries entries = {0};
    for (size_t c = 0; c < drives.rows; c++) {
        const ortis_accumulator *x = ortis_system_solve(system, ortis_sparse_row(&drives, c));
        /* Any current from a follower's emf is rounding. */
        size_t reach = s->network->columns.at[c].ratio != 0 ? branch_unknown(s->model, 0) : unknowns;
        for (size_t k = 0; k < x->count; k++)
            if (x->places[k] < reach)
                ortis_entries_add(s->scope, &entries, x->places[k], c, x->values[x->places[k]]);
    }
    return ortis_sparse_create(s->scope, unknowns, drives.rows, &entries);
}

static void add_unknown(stamps *s, ortis_entries *entries, size_t row, const ortis_sparse *solution,
                        uint32_t unknown, double weight)
{
    ortis_row terms = unknown == ORTIS_NONE ? (ortis_row){0} : ortis_sparse_row(solution, unknown);
    for (size_t k = 0; k < terms.count; k++)
        ortis_entries_add(s->scope, entries, row, terms.at[k].column, weight * terms.at[k].value);
}

ortis_euler_step ortis_network_euler_step(const ortis_network *network, double duration)
{
    const ortis_model *model = network->model;
    stamps s = {.network = network, .model = model, .scope = model->scope, .duration = duration};
    stamp_all(&s);
    ortis_sparse solution = solve(&s);

    ortis_entries increments = {0}, leaves = {0};
    for (uint32_t c = 0; c < network->columns.count; c++) {
        const ortis_column *column = &network->columns.at[c];
        if (column->kind == ORTIS_COLUMN_RISE)
            stamp(&s, &increments, column->ramp, c, share_of_step(&s));
        if (column->kind == ORTIS_COLUMN_STORAGE)
            add_unknown(&s, &increments, c, &solution, branch_unknown(model, column->site.branch),
                        column->is_current ? 1 : duration / model->branches.at[column->site.branch].storage);
    }
    for (uint32_t k = 0; k < model->leaves.count; k++) {
        ortis_leaf leaf = model->leaves.at[k];
        if (leaf.kind == ORTIS_LEAF_VOLTAGE) {
            add_unknown(&s, &leaves, k, &solution, node_unknown(leaf.a), 1);
            add_unknown(&s, &leaves, k, &solution, node_unknown(leaf.b), -1);
        } else if (leaf.kind == ORTIS_LEAF_CURRENT) {
            add_unknown(&s, &leaves, k, &solution, branch_unknown(model, leaf.a), 1);
            stamp(&s, &leaves, k, inductor_state(network, leaf), 1);
        }
    }
    ortis_sparse_free(&solution);
    ortis_euler_step step;
    step.increments = ortis_sparse_create(s.scope, network->state_count, network->columns.count, &increments);
    step.leaves = ortis_sparse_create(s.scope, model->leaves.count, network->columns.count, &leaves);
    return step;
}
