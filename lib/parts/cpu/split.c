/* Makes two ordinary IRs of each part's share of a step. */
#include "parts/cpu/split.h"
#include "base/text.h"
#include <string.h>

enum { WORD_BITS = 64, TAG_BITS = 128 };

static uint32_t operations_of(const ortis_value *value)
{
    return value->op == ORTIS_OP_SUM ? value->arity : value->arity > 0;
}

static ortis_dataflow dataflow_of(ortis_scope *scope, const ortis_ir *ir)
{
    ortis_dataflow flow = {.component_count = ir->components.count};
    for (size_t v = 0; v < ir->values.count; v++) {
        const ortis_value *value = &ir->values.at[v];
        ortis_vertex_kind kind = value->op == ORTIS_OP_CONSTANT ? ORTIS_VERTEX_CONSTANT
                                 : value->op == ORTIS_OP_SUM    ? ORTIS_VERTEX_SUM
                                 : value->arity                 ? ORTIS_VERTEX_OTHER
                                                                : ORTIS_VERTEX_LEAF;
        ORTIS_PUSH(scope, flow.vertices,
                   (ortis_vertex){kind, value->component, value->arity, value->operands, WORD_BITS,
                                  operations_of(value)});
    }
    for (size_t k = 0; k < ir->outputs.count; k++)
        ORTIS_PUSH(scope, flow.results,
                   (ortis_result){ir->outputs.at[k].value, ir->outputs.at[k].component, ORTIS_NONE});
    for (size_t k = 0; k < ir->states.count; k++)
        ORTIS_PUSH(scope, flow.results,
                   (ortis_result){ir->states.at[k].next, ORTIS_NONE, ir->states.at[k].value});
    return flow;
}

static uint64_t hash_of(const ortis_ir *ir)
{
    uint64_t hash = ortis_hash(0, ir->name, strlen(ir->name));
    for (size_t v = 0; v < ir->values.count; v++) {
        const ortis_value *value = &ir->values.at[v];
        hash = ortis_hash(hash, (double[]){value->op, value->index, value->constant}, 3 * sizeof(double));
        hash = ortis_hash(hash, value->operands, value->arity * sizeof *value->operands);
        hash = ortis_hash(hash, value->weights, value->weights ? value->arity * sizeof(double) : 0);
    }
    for (size_t k = 0; k < ir->states.count; k++)
        hash =
            ortis_hash(hash, (double[]){ir->states.at[k].initial, ir->states.at[k].next}, 2 * sizeof(double));
    for (size_t k = 0; k < ir->tables.count; k++) {
        const ortis_table *table = &ir->tables.at[k];
        hash = ortis_hash(hash, table->x, table->count * sizeof(double));
        hash = ortis_hash(hash, table->y, table->count * sizeof(double));
    }
    return hash;
}

typedef struct builder {
    ortis_scope *scope;
    const ortis_ir *whole;
    const ortis_cut *cut;
    uint32_t index;
    const ortis_share *share;
    ortis_cpu_part *part;
    uint32_t *map;   /* from the whole's values to those of the IR that is being made */
    uint32_t *words; /* the core's values of those that it receives */
    ortis_terms terms;
} builder;

/* Its name has no underscore, so it is no user's. */
static ortis_port own_port(const builder *b, const char *stem, size_t number, ortis_type type)
{
    const char *name = ortis_format(b->scope, "%s%zu", stem, number);
    return (ortis_port){name, name, name, "", type, .component = ORTIS_NONE};
}

static ortis_ir *start_ir(const builder *b, const char *suffix)
{
    return ortis_ir_create(b->scope, ortis_format(b->scope, "%s_%s", b->part->name, suffix),
                           b->whole->time_step);
}

/* A partial sum stands for all the terms of its sender. */
static uint32_t remake_sum(builder *b, ortis_ir *to, uint32_t v)
{
    const ortis_value *sum = &b->whole->values.at[v];
    b->terms.count = 0;
    for (uint32_t k = 0; k < sum->arity; k++) {
        uint32_t word = ortis_cut_partial(b->cut, b->index, v, sum->operands[k]);
        if (word == ORTIS_NONE) {
            ORTIS_PUSH(b->scope, b->terms, (ortis_term){b->map[sum->operands[k]], sum->weights[k]});
        } else if (b->words[word] != ORTIS_NONE) {
            ORTIS_PUSH(b->scope, b->terms, (ortis_term){b->words[word], 1});
            b->words[word] = ORTIS_NONE;
        }
    }
    return ortis_ir_sum(to, sum->constant, b->terms.at, b->terms.count);
}

static void compute(builder *b, ortis_ir *to, const ortis_indices *values)
{
    to->component = ORTIS_NONE;
    for (size_t k = 0; k < values->count; k++) {
        uint32_t v = values->at[k];
        ortis_vertex_kind kind = b->cut->flow->vertices.at[v].kind;
        if (kind != ORTIS_VERTEX_LEAF)
            b->map[v] =
                kind == ORTIS_VERTEX_SUM ? remake_sum(b, to, v) : ortis_ir_remake(to, b->whole, v, b->map);
    }
}

static uint32_t partial_sum(builder *b, ortis_ir *to, const ortis_value *sum)
{
    b->terms.count = 0;
    for (uint32_t k = 0; k < sum->arity; k++)
        if (b->cut->source[sum->operands[k]] == b->index)
            ORTIS_PUSH(b->scope, b->terms, (ortis_term){b->map[sum->operands[k]], sum->weights[k]});
    return ortis_ir_sum(to, 0, b->terms.at, b->terms.count);
}

/* `place` has the index within its part of each input and state. */
static void take_leaves(builder *b, ortis_ir *edge, ortis_op op, const uint32_t *place)
{
    ortis_indices *list = op == ORTIS_OP_STATE ? &b->part->kept : &b->part->given;
    for (size_t k = 0; k < b->share->edge.count; k++) {
        uint32_t v = b->share->edge.at[k];
        if (b->whole->values.at[v].op != op)
            continue;
        ortis_port port =
            own_port(b, op == ORTIS_OP_STATE ? "kept" : "given", list->count, b->whole->values.at[v].type);
        b->map[v] = ortis_ir_add_input(edge, &port);
        ORTIS_PUSH(b->scope, *list, place[v]);
    }
}

static const ortis_ir *make_edge(builder *b, const uint32_t *place)
{
    ortis_ir *edge = start_ir(b, "edge");
    take_leaves(b, edge, ORTIS_OP_STATE, place);
    take_leaves(b, edge, ORTIS_OP_INPUT, place);
    compute(b, edge, &b->share->edge);
    for (size_t k = 0; k < b->share->sent.count; k++) {
        ortis_word word = b->share->sent.at[k];
        const ortis_value *value = &b->whole->values.at[word.value];
        ortis_port port = own_port(b, "word", k, value->type);
        ortis_ir_add_output(edge, &port, word.is_partial ? partial_sum(b, edge, value) : b->map[word.value]);
    }
    return edge;
}

static void add_core_leaves(builder *b, ortis_ir *core)
{
    const ortis_ir *whole = b->whole;
    for (size_t k = 0; k < b->part->inputs.count; k++) {
        ortis_port port = whole->inputs.at[b->part->inputs.at[k]];
        port.component = ORTIS_NONE;
        b->map[port.value] = ortis_ir_add_input(core, &port);
    }
    for (size_t k = 0; k < b->share->received.count; k++) {
        ortis_word word = b->share->received.at[k];
        ortis_port port = own_port(b, "word", k, whole->values.at[word.value].type);
        *(word.is_partial ? &b->words[k] : &b->map[word.value]) = ortis_ir_add_input(core, &port);
    }
    for (size_t k = 0; k < b->part->states.count; k++) {
        const ortis_state *state = &whole->states.at[b->part->states.at[k]];
        b->map[state->value] = ortis_ir_add_state(core, state->name, state->unit,
                                                  whole->values.at[state->value].type, state->initial);
    }
}

/* An IR has no state that its outputs do not depend on, so one that only the edge reads becomes an output. */
static void show_unread_states(const builder *b, ortis_ir *core)
{
    bool *is_read = ORTIS_NEW(b->scope, bool, core->values.count);
    for (size_t k = 0; k < b->share->core.count; k++)
        is_read[b->map[b->share->core.at[k]]] = true;
    for (size_t k = 0; k < b->part->kept.count; k++) {
        uint32_t state = core->states.at[b->part->kept.at[k]].value;
        if (is_read[state])
            continue;
        ortis_port port = own_port(b, "was", k, core->values.at[state].type);
        ortis_ir_add_output(core, &port, state);
    }
    ortis_free(is_read);
}

static const ortis_ir *make_core(builder *b)
{
    const ortis_cpu_part *part = b->part;
    ortis_ir *core = start_ir(b, "core");
    add_core_leaves(b, core);
    compute(b, core, &b->share->core);
    ortis_check(b->scope);
    for (size_t k = 0; k < part->states.count; k++)
        core->states.at[k].next = b->map[b->whole->states.at[part->states.at[k]].next];
    for (size_t k = 0; k < part->outputs.count; k++) {
        ortis_port port = b->whole->outputs.at[part->outputs.at[k]];
        port.component = ORTIS_NONE;
        ortis_ir_add_output(core, &port, b->map[port.value]);
    }
    for (size_t k = 0; k < part->kept.count; k++) {
        const ortis_state *state = &core->states.at[part->kept.at[k]];
        ortis_port port = own_port(b, "kept", k, core->values.at[state->value].type);
        ortis_ir_add_output(core, &port, state->next);
    }
    show_unread_states(b, core);
    return core;
}

/* Returns the index within its part of each input and state. */
static uint32_t *deal_out(ortis_scope *scope, ortis_cpu_split *split)
{
    const ortis_ir *ir = split->ir;
    const ortis_cut *cut = &split->division.cut;
    uint32_t *place = ORTIS_NEW(scope, uint32_t, ir->values.count);
    for (uint32_t k = 0; k < ir->inputs.count; k++) {
        ortis_indices *inputs = &split->parts[cut->source[ir->inputs.at[k].value]].inputs;
        place[ir->inputs.at[k].value] = (uint32_t)inputs->count;
        ORTIS_PUSH(scope, *inputs, k);
    }
    for (uint32_t k = 0; k < ir->states.count; k++) {
        ortis_indices *states = &split->parts[cut->source[ir->states.at[k].value]].states;
        place[ir->states.at[k].value] = (uint32_t)states->count;
        ORTIS_PUSH(scope, *states, k);
    }
    for (uint32_t k = 0; k < ir->outputs.count; k++)
        ORTIS_PUSH(scope, split->parts[cut->part_of_result[k]].outputs, k);
    return place;
}

size_t ortis_count_operations(const ortis_ir *ir)
{
    size_t count = 0;
    for (size_t v = 0; v < ir->values.count; v++)
        count += operations_of(&ir->values.at[v]);
    return count;
}

ortis_cpu_split *ortis_cpu_split_create(ortis_scope *scope, const ortis_circuit *circuit, const ortis_ir *ir,
                                        size_t count)
{
    ortis_cpu_split *split = ORTIS_NEW(scope, ortis_cpu_split, 1);
    ortis_division *d = &split->division;
    *split =
        (ortis_cpu_split){.ir = ir, .division = {.flow = dataflow_of(scope, ir), .generation = hash_of(ir)}};
    ortis_divide(scope, d, circuit, count);
    split->parts = ORTIS_NEW(scope, ortis_cpu_part, d->cut.count);
    const uint32_t *place = deal_out(scope, split);
    builder b = {scope, ir, &d->cut, .map = ORTIS_NEW(scope, uint32_t, ir->values.count)};
    for (; b.index < d->cut.count; b.index++) {
        b.share = &d->cut.shares[b.index];
        b.part = &split->parts[b.index];
        b.words = ORTIS_NEW(scope, uint32_t, b.share->received.count);
        b.part->name = ortis_format(scope, "%s_%s", ir->name, d->parts[b.index].name);
        b.part->edge = make_edge(&b, place);
        b.part->core = make_core(&b);
        d->parts[b.index].states = b.part->states.count;
        d->parts[b.index].operations =
            ortis_count_operations(b.part->edge) + ortis_count_operations(b.part->core);
    }
    for (size_t k = 0; k < d->cut.routes.count; k++) {
        d->links[k].bits = WORD_BITS * d->links[k].words;
        d->links[k].tag_bits = TAG_BITS;
    }
    ortis_check(scope);
    return split;
}
