/* Orders a program along the circuit, and cuts a long one into blocks that repeat. */
#include "base/sort.h"
#include "schedule/program.h"

/* Up to this many instructions, straight code compiles within about two seconds and runs fastest. */
enum { LONGEST_STRAIGHT = 10000 };
/* A call costs about as much as a shorter block, and a compiler's time grows faster than a function's length.
 */
enum { SHORTEST_BLOCK = 12, LONGEST_BLOCK = 400 };

typedef struct cutter {
    ortis_scope *scope;
    const ortis_program *program;
    const ortis_instruction *code;
    size_t vector_size;
    ortis_indices order;  /* the used instructions but the constants */
    ortis_indices starts; /* where in that order each group of stores starts */
    bool *placed;
} cutter;

static bool reads_state(const ortis_instruction *i)
{
    return i->area == ORTIS_STATES && !ortis_is_store(i);
}

/* Appends an instruction after what it needs, depth first, with the chain of a sum before its next term. */
static void place(cutter *c, uint32_t root, ortis_indices *stack)
{
    ORTIS_PUSH(c->scope, *stack, root);
    while (stack->count) {
        uint32_t top = stack->at[stack->count - 1], missing = ORTIS_NONE;
        const ortis_instruction *i = &c->code[top];
        for (size_t k = 0; k < ortis_vector_arity(i->op); k++)
            if (!c->placed[i->operands[k]] && !ortis_is_constant(&c->code[i->operands[k]]) &&
                (missing == ORTIS_NONE || i->op == ORTIS_V_FUSED))
                missing = i->operands[k];
        if (missing != ORTIS_NONE) {
            ORTIS_PUSH(c->scope, *stack, missing);
            continue;
        }
        stack->count--;
        if (!c->placed[top])
            ORTIS_PUSH(c->scope, c->order, top);
        c->placed[top] = true;
    }
}

/* For each vector of the state, the used instructions that read it. */
static ortis_graph find_readers(const cutter *c, size_t vectors)
{
    size_t count = c->program->code.count;
    bool *used = ORTIS_NEW(c->scope, bool, count);
    ortis_edges reads = {0};
    for (size_t k = count; k-- > 0;) {
        const ortis_instruction *i = &c->code[k];
        for (size_t j = 0; (used[k] || ortis_is_store(i)) && j < ortis_vector_arity(i->op); j++)
            used[i->operands[j]] = true;
        if (used[k] && reads_state(i))
            ORTIS_PUSH(c->scope, reads,
                       (ortis_edge){(uint32_t)(i->offset / c->vector_size), (uint32_t)(vectors + k)});
    }
    return ortis_graph_create(c->scope, vectors + count, &reads);
}

static void order_instructions(cutter *c, size_t state_size)
{
    size_t count = c->program->code.count, vectors = state_size / c->vector_size;
    ortis_graph readers = find_readers(c, vectors);
    uint64_t *keys = ORTIS_NEW(c->scope, uint64_t, count);
    for (size_t k = 0; k < count; k++)
        keys[k] =
            ortis_is_store(&c->code[k]) ? (uint64_t)c->code[k].rank << 32 | c->code[k].slot : UINT64_MAX;
    const uint32_t *stores = ortis_sorted_order(c->scope, keys, count);
    ortis_indices stack = {0};
    for (size_t k = 0; k < count && keys[stores[k]] != UINT64_MAX; k++) {
        const ortis_instruction *store = &c->code[stores[k]];
        if (k == 0 || keys[stores[k]] != keys[stores[k - 1]])
            ORTIS_PUSH(c->scope, c->starts, (uint32_t)c->order.count);
        if (!ortis_is_constant(&c->code[store->operands[0]]))
            place(c, store->operands[0], &stack);
        /* The state is updated in place, so whatever still needs the old value reads it now. */
        size_t vector = store->offset / c->vector_size;
        for (uint32_t j = 0;
             store->area == ORTIS_STATES && j < readers.start[vector + 1] - readers.start[vector]; j++)
            place(c, readers.neighbours[readers.start[vector] + j] - (uint32_t)vectors, &stack);
        place(c, stores[k], &stack);
    }
}

/* For each instruction, the block that it is in. */
static uint32_t *assign_blocks(const cutter *c)
{
    uint32_t *block = ortis_alloc_indices(c->scope, c->program->code.count), current = 0;
    for (size_t k = 0, start = 1, length = 0; k < c->order.count; k++, length++) {
        bool new_group = start < c->starts.count && c->starts.at[start] == k;
        start += new_group;
        if (c->order.count > LONGEST_STRAIGHT &&
            ((new_group && length >= SHORTEST_BLOCK) || length == LONGEST_BLOCK)) {
            current++;
            length = 0;
        }
        block[c->order.at[k]] = current;
    }
    return block;
}

/* Where each value can be found by later blocks. */
typedef struct exchange {
    const uint32_t *block;
    uint32_t *last_block;       /* that uses it */
    uint32_t *overwritten;      /* for each vector of the state: the block that stores it */
    uint32_t *slot;             /* in the scratch area */
    uint32_t *local, *local_to; /* its number within a block, and that block */
    ortis_indices free_slots;
    uint32_t slot_count;
} exchange;

/* A load is repeated while its memory stays as it is; anything else goes through the scratch area. */
static bool can_reload(const cutter *c, const exchange *x, uint32_t index)
{
    const ortis_instruction *i = &c->code[index];
    return ortis_is_constant(i) || i->area == ORTIS_INPUTS ||
           (reads_state(i) && x->overwritten[i->offset / c->vector_size] > x->last_block[index]);
}

static ortis_instruction scratch_access(const cutter *c, const exchange *x, ortis_vector_op op,
                                        uint32_t index)
{
    return (ortis_instruction){.op = op,
                               .type = c->code[index].type,
                               .words = c->code[index].words,
                               .operands = {x->local[index]},
                               .area = ORTIS_SCRATCH,
                               .offset = x->slot[index] * (uint32_t)c->vector_size};
}

static uint32_t fetch(const cutter *c, exchange *x, ortis_vector_block *to, uint32_t block, uint32_t index)
{
    if (x->local_to[index] != block) {
        bool direct = can_reload(c, x, index);
        ORTIS_PUSH(c->scope, to->code, direct ? c->code[index] : scratch_access(c, x, ORTIS_V_LOAD, index));
        x->local[index] = (uint32_t)to->code.count - 1;
        x->local_to[index] = block;
        if (!direct && x->last_block[index] == block)
            ORTIS_PUSH(c->scope, x->free_slots, x->slot[index]);
    }
    return x->local[index];
}

static void copy_instruction(const cutter *c, exchange *x, ortis_vector_block *to, uint32_t index)
{
    ortis_instruction copy = c->code[index];
    uint32_t block = x->block[index];
    for (size_t k = 0; k < ortis_vector_arity(copy.op); k++)
        copy.operands[k] = fetch(c, x, to, block, copy.operands[k]);
    x->local[index] = (uint32_t)to->code.count;
    x->local_to[index] = block;
    ORTIS_PUSH(c->scope, to->code, copy);
    if (x->last_block[index] > block && !can_reload(c, x, index)) {
        x->slot[index] = x->free_slots.count ? x->free_slots.at[--x->free_slots.count] : x->slot_count++;
        ORTIS_PUSH(c->scope, to->code, scratch_access(c, x, ORTIS_V_STORE, index));
    }
}

/* Any lane will do for a pick that is left open; continuing the slide of its neighbour is often cheapest. */
static void settle_picks(ortis_instruction *shuffle, int width)
{
    int reach = shuffle->operands[0] == shuffle->operands[1] ? width : 2 * width, distance = 0;
    for (int lane = width; lane-- > 0;)
        distance = shuffle->picks[lane] >= 0 ? shuffle->picks[lane] - lane : distance;
    for (int lane = 0; lane < width; lane++) {
        if (shuffle->picks[lane] < 0)
            shuffle->picks[lane] = (lane + distance + reach) % reach;
        distance = shuffle->picks[lane] - lane;
    }
}

static uint32_t find_form(ortis_scope *scope, ortis_map *forms, ortis_vector_block *block, int width)
{
    ortis_indices key = {0};
    for (size_t k = 0; k < block->code.count; k++) {
        ortis_instruction *i = &block->code.at[k];
        ORTIS_PUSH(scope, key, (uint32_t)i->op << 16 | (uint32_t)(i->type + i->words) << 8 | i->area);
        for (size_t j = 0; j < ortis_vector_arity(i->op); j++)
            ORTIS_PUSH(scope, key, i->operands[j]);
        if (i->op == ORTIS_V_LOOKUP)
            ORTIS_PUSH(scope, key, i->offset << ORTIS_LANES | i->live);
        if (i->op == ORTIS_V_SHUFFLE)
            settle_picks(i, width);
        for (int lane = 0; i->op == ORTIS_V_SHUFFLE && lane < width; lane++)
            ORTIS_PUSH(scope, key, (uint32_t)i->picks[lane]);
    }
    uint32_t form = ortis_map_add(scope, forms, key.at, key.count * sizeof *key.at, forms->count);
    ortis_free(key.at);
    return form;
}

ortis_blocks ortis_cut_into_blocks(ortis_scope *scope, const ortis_program *program, size_t state_size)
{
    size_t count = program->code.count;
    cutter c = {.scope = scope,
                .program = program,
                .code = program->code.at,
                .placed = ORTIS_NEW(scope, bool, count)};
    c.vector_size = (size_t)program->width * sizeof(double);
    order_instructions(&c, state_size);

    exchange x = {.block = assign_blocks(&c)};
    x.last_block = ORTIS_NEW(scope, uint32_t, count);
    x.overwritten = ortis_alloc_indices(scope, state_size / c.vector_size);
    x.slot = ORTIS_NEW(scope, uint32_t, count);
    x.local = ORTIS_NEW(scope, uint32_t, count);
    x.local_to = ortis_alloc_indices(scope, count);
    for (size_t k = 0; k < c.order.count; k++) {
        const ortis_instruction *i = &c.code[c.order.at[k]];
        for (size_t j = 0; j < ortis_vector_arity(i->op); j++)
            x.last_block[i->operands[j]] = x.block[c.order.at[k]];
        if (i->area == ORTIS_STATES && ortis_is_store(i))
            x.overwritten[i->offset / c.vector_size] = x.block[c.order.at[k]];
    }

    ortis_blocks blocks = {0};
    for (size_t k = 0; k < c.order.count; k++) {
        if (x.block[c.order.at[k]] == blocks.list.count)
            ORTIS_PUSH(scope, blocks.list, (ortis_vector_block){0});
        copy_instruction(&c, &x, &blocks.list.at[blocks.list.count - 1], c.order.at[k]);
    }
    ortis_map forms = {0};
    for (size_t k = 0; k < blocks.list.count; k++)
        blocks.list.at[k].form = find_form(scope, &forms, &blocks.list.at[k], program->width);
    blocks.form_count = forms.count;
    blocks.scratch_size = x.slot_count * c.vector_size;
    return blocks;
}
