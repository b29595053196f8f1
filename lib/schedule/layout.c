/* From a placement to packs, and to the memory of the state, input and output structs. */
#include "base/sort.h"
#include "schedule/lanes.h"

enum { VECTOR = ORTIS_LANES * ORTIS_WORD };

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static size_t size_of(ortis_type type)
{
    return type == ORTIS_BIT ? 1 : ORTIS_WORD;
}

static uint32_t add_pack(ortis_scope *scope, ortis_packs *packs, uint32_t group, uint32_t rank)
{
    ortis_pack pack = {.offset = ORTIS_NONE, .group = group, .rank = rank};
    for (int lane = 0; lane < ORTIS_LANES; lane++)
        pack.values[lane] = ORTIS_NONE;
    ORTIS_PUSH(scope, *packs, pack);
    return (uint32_t)packs->count - 1;
}

static void make_packs(ortis_scope *scope, ortis_layout *layout, const ortis_clusters *c,
                       const ortis_placement *p)
{
    /* A group's rank is that of its first cluster. */
    uint32_t *occupant = ortis_alloc_indices(scope, p->group_count * ORTIS_LANES);
    uint32_t *rank = ortis_alloc_indices(scope, p->group_count);
    for (uint32_t k = 0; k < c->count; k++) {
        uint32_t group = p->slot[k] / ORTIS_LANES;
        occupant[p->slot[k]] = k;
        rank[group] = c->rank[k] < rank[group] ? c->rank[k] : rank[group];
    }
    uint32_t *latest = ortis_alloc_indices(scope, c->role_count);
    for (uint32_t slot = 0; slot < p->group_count * ORTIS_LANES; slot++) {
        uint32_t cluster = occupant[slot], group = slot / ORTIS_LANES;
        if (cluster == ORTIS_NONE)
            continue;
        for (uint32_t k = c->start[cluster]; k < c->start[cluster + 1]; k++) {
            uint32_t v = c->members[k], *pack = &latest[c->role[v]];
            if (*pack == ORTIS_NONE || layout->packs.at[*pack].group != group)
                *pack = add_pack(scope, &layout->packs, group, rank[group]);
            ortis_pack *found = &layout->packs.at[*pack];
            found->values[slot % ORTIS_LANES] = v;
            found->role = c->role[v];
            layout->place[v] = *pack * ORTIS_LANES + slot % ORTIS_LANES;
            if (c->ir->values.at[v].op == ORTIS_OP_STATE && found->offset == ORTIS_NONE) {
                found->offset = (uint32_t)layout->state_size;
                layout->state_size += VECTOR;
            }
        }
    }
}

/* Numbers come first, then gates, each near the others that the same part of the circuit reads. */
static void lay_out_inputs(ortis_scope *scope, ortis_layout *layout, const ortis_clusters *c)
{
    const ortis_ir *ir = c->ir;
    uint32_t *rank = ortis_alloc_indices(scope, ir->values.count);
    for (uint32_t v = 0; v < ir->values.count; v++)
        for (uint32_t k = 0; k < ir->values.at[v].arity; k++)
            if (rank[ir->values.at[v].operands[k]] == ORTIS_NONE)
                rank[ir->values.at[v].operands[k]] = c->rank[c->cluster[v]];
    uint64_t *keys = ORTIS_NEW(scope, uint64_t, ir->inputs.count);
    for (size_t k = 0; k < ir->inputs.count; k++)
        keys[k] = ortis_continues_array(&ir->inputs, k)
                      ? keys[k - 1]
                      : (uint64_t)ir->inputs.at[k].type << 32 | rank[ir->inputs.at[k].value];
    const uint32_t *order = ortis_sorted_order(scope, keys, ir->inputs.count);

    size_t size = 0, field = 0;
    for (size_t k = 0; k < ir->inputs.count; k++) {
        const ortis_port *port = &ir->inputs.at[order[k]];
        if (!ortis_continues_array(&ir->inputs, order[k])) {
            field = port->type == ORTIS_BIT && port->length >= ORTIS_WORD ? round_up(size, ORTIS_WORD) : size;
            size = field + (port->length ? port->length : 1) * size_of(port->type);
        }
        layout->real_inputs += port->type == ORTIS_REAL;
        layout->input_offset[order[k]] = (uint32_t)(field + port->index * size_of(port->type));
    }
    /* One word is always read by itself; more may be read as whole vectors. */
    layout->input_size = size <= ORTIS_WORD ? ORTIS_WORD : round_up(size, VECTOR);
}

typedef struct output_plan {
    ortis_scope *scope;
    ortis_layout *layout;
    ortis_type type;
    uint32_t *store_of_pack, *next_store; /* a pack needs several if two outputs are one value */
    uint32_t *latest_store;               /* for each lane of each pack */
    uint32_t loose_store, loose_lane;
} output_plan;

/* Returns the index of a new store, which follows the one before in memory. */
static uint32_t add_store(output_plan *plan)
{
    ortis_layout *layout = plan->layout;
    uint32_t store = add_pack(plan->scope, &layout->stores, ORTIS_NONE, ORTIS_NONE);
    layout->stores.at[store].offset = (uint32_t)layout->output_size;
    layout->output_size += ORTIS_LANES * size_of(plan->type);
    return store;
}

/* A scalar output sits in the lane that computes it, so that its whole pack is stored as it is. */
static uint32_t seat_scalar(output_plan *plan, uint32_t value)
{
    uint32_t place = plan->layout->place[value];
    if (place == ORTIS_NONE) {
        if (plan->loose_lane % ORTIS_LANES == 0)
            plan->loose_store = add_store(plan);
        return plan->loose_store * ORTIS_LANES + plan->loose_lane++ % ORTIS_LANES;
    }
    uint32_t *latest = &plan->latest_store[place];
    uint32_t *store =
        *latest == ORTIS_NONE ? &plan->store_of_pack[place / ORTIS_LANES] : &plan->next_store[*latest];
    if (*store == ORTIS_NONE)
        *store = add_store(plan);
    *latest = *store;
    return *store * ORTIS_LANES + place % ORTIS_LANES;
}

static void lay_out_outputs(ortis_scope *scope, ortis_layout *layout, ortis_type type)
{
    const ortis_ports *outputs = &layout->ir->outputs;
    output_plan plan = {.scope = scope, .layout = layout, .type = type};
    size_t most_stores = layout->stores.count;
    for (size_t k = 0; k < outputs->count; k++)
        most_stores += ortis_continues_array(outputs, k) ? 0 : 1 + outputs->at[k].length / ORTIS_LANES;
    plan.store_of_pack = ortis_alloc_indices(scope, layout->packs.count);
    plan.latest_store = ortis_alloc_indices(scope, layout->packs.count * ORTIS_LANES);
    plan.next_store = ortis_alloc_indices(scope, most_stores);

    size_t array_seat = 0;
    for (size_t k = 0; k < outputs->count; k++) {
        const ortis_port *port = &outputs->at[k];
        if (port->type != type)
            continue;
        if (port->length && !ortis_continues_array(outputs, k)) {
            array_seat = layout->stores.count * ORTIS_LANES;
            for (uint32_t element = 0; element < port->length; element += ORTIS_LANES)
                add_store(&plan);
        }
        size_t seat = port->length ? array_seat + port->index : seat_scalar(&plan, port->value);
        ortis_pack *store = &layout->stores.at[seat / ORTIS_LANES];
        store->values[seat % ORTIS_LANES] = port->value;
        if (layout->place[port->value] != ORTIS_NONE) {
            store->group = layout->packs.at[layout->place[port->value] / ORTIS_LANES].group;
            store->rank = layout->packs.at[layout->place[port->value] / ORTIS_LANES].rank;
        }
        layout->output_offset[k] = (uint32_t)(store->offset + seat % ORTIS_LANES * size_of(type));
    }
}

ortis_layout ortis_lay_out(ortis_scope *scope, const ortis_clusters *clusters,
                           const ortis_placement *placement)
{
    const ortis_ir *ir = clusters->ir;
    ortis_layout layout = {
        .ir = ir, .goal = clusters->goal, .place = ortis_alloc_indices(scope, ir->values.count)};
    layout.input_offset = ORTIS_NEW(scope, uint32_t, ir->inputs.count);
    layout.output_offset = ORTIS_NEW(scope, uint32_t, ir->outputs.count);
    ortis_grow(scope, ORTIS_ROOM(layout.packs, placement->group_count));
    ortis_grow(scope, ORTIS_ROOM(layout.stores, placement->group_count));
    make_packs(scope, &layout, clusters, placement);
    lay_out_inputs(scope, &layout, clusters);
    lay_out_outputs(scope, &layout, ORTIS_REAL);
    lay_out_outputs(scope, &layout, ORTIS_BIT);
    layout.state_size = layout.state_size ? layout.state_size : VECTOR;
    layout.output_size = round_up(layout.output_size ? layout.output_size : 1, VECTOR);
    return layout;
}
