/* Makes two fixed-point IRs of each part's share of a step, and schedules them. */
#include "parts/hardware/split.h"
#include "base/text.h"
#include <string.h>

/* In terms of a sum. It is high, since multipliers are what an FPGA runs out of. */
enum { COST_OF_PRODUCT = 40 };

static ortis_vertex vertex_of(ortis_scope *scope, const ortis_fixed_value *value)
{
    uint32_t *operands = value->arity ? ORTIS_NEW(scope, uint32_t, value->arity) : NULL;
    for (uint32_t k = 0; k < value->arity; k++)
        operands[k] = value->operands[k].value;
    ortis_vertex_kind kind = value->op == ORTIS_FIXED_CONSTANT ? ORTIS_VERTEX_CONSTANT
                             : value->op == ORTIS_FIXED_SUM    ? ORTIS_VERTEX_SUM
                             : value->arity                    ? ORTIS_VERTEX_OTHER
                                                               : ORTIS_VERTEX_LEAF;
    uint32_t cost = value->op == ORTIS_FIXED_MULTIPLY ? COST_OF_PRODUCT : value->arity ? value->arity - 1 : 0;
    return (ortis_vertex){
        kind, value->component, value->arity, operands, (uint32_t)ortis_fixed_bounds_width(value->bounds),
        cost};
}

/* After the outputs and the states, the results are the checks. In a step, every enable is constant. */
static ortis_dataflow dataflow_of(ortis_scope *scope, const ortis_fixed *f, const ortis_ir *ir)
{
    ortis_dataflow flow = {.component_count = ir->components.count};
    for (size_t v = 0; v < f->values.count; v++)
        ORTIS_PUSH(scope, flow.vertices, vertex_of(scope, &f->values.at[v]));
    for (size_t k = 0; k < f->outputs.count; k++)
        ORTIS_PUSH(scope, flow.results,
                   (ortis_result){f->outputs.at[k].value, ir->outputs.at[k].component, ORTIS_NONE});
    for (size_t k = 0; k < f->registers.count; k++)
        ORTIS_PUSH(scope, flow.results,
                   (ortis_result){f->registers.at[k].next, ORTIS_NONE, f->registers.at[k].signal.value});
    for (size_t k = 0; k < f->checks.count; k++) {
        uint32_t bit = f->checks.at[k].bit;
        ORTIS_PUSH(scope, flow.results, (ortis_result){bit, f->values.at[bit].component, ORTIS_NONE});
    }
    return flow;
}

static uint64_t hash_of(const ortis_fixed *f)
{
    uint64_t hash = ortis_hash(0, f->name, strlen(f->name));
    for (size_t v = 0; v < f->values.count; v++) {
        const ortis_fixed_value *value = &f->values.at[v];
        const int64_t head[] = {value->op, value->index, value->constant, value->bounds.low,
                                value->bounds.high};
        hash = ortis_hash(hash, head, sizeof head);
        hash = ortis_hash(hash, value->operands, value->arity * sizeof *value->operands);
    }
    for (size_t k = 0; k < f->registers.count; k++) {
        const ortis_fixed_register *state = &f->registers.at[k];
        const int64_t fields[] = {state->initial, state->next, state->signal.exponent};
        hash = ortis_hash(hash, fields, sizeof fields);
    }
    return hash;
}

typedef struct builder {
    ortis_scope *scope;
    const ortis_fixed *whole;
    ortis_hardware_split *split;
    const ortis_cut *cut;
    uint32_t index;
    const ortis_share *share;
    ortis_hardware_part *part;
    uint32_t *map;    /* from the whole's values to those of the IR that is being made */
    uint32_t *words;  /* the core's values of the partial sums that it receives */
    uint32_t *costly; /* for each value: the part whose edge needs a product for it */
    ortis_fixed_terms terms;
} builder;

static void turn_to(builder *b, uint32_t index)
{
    b->index = index;
    b->share = &b->cut->shares[index];
    b->part = &b->split->parts[index];
    b->words = ORTIS_NEW(b->scope, uint32_t, b->share->received.count);
}

static ortis_fixed_signal unnamed(const builder *b, const char *stem, size_t number, uint32_t value)
{
    return (ortis_fixed_signal){ortis_format(b->scope, "%s %zu", stem, number), "", 0, value};
}

static ortis_fixed *start_ir(builder *b)
{
    ortis_fixed *f = ortis_fixed_create(b->scope, b->part->name, b->whole->time_step, b->whole->components);
    for (size_t k = 0; k < b->part->inputs.count; k++) {
        ortis_fixed_signal input = b->whole->inputs.at[b->part->inputs.at[k]];
        b->map[input.value] = ortis_fixed_add_input(f, input, ortis_fixed_bounds_of(b->whole, input.value));
    }
    return f;
}

static void add_term(builder *b, ortis_fixed_term term)
{
    term.value = b->map[term.value];
    ORTIS_PUSH(b->scope, b->terms, term);
}

/* A partial sum stands for all the terms of its sender. */
static uint32_t remake(builder *b, ortis_fixed *to, uint32_t v)
{
    const ortis_fixed_value *sum = &b->whole->values.at[v];
    if (sum->op != ORTIS_FIXED_SUM || b->cut->source[v] != ORTIS_MIXED)
        return ortis_fixed_remake(to, b->whole, v, b->map);
    b->terms.count = 0;
    for (uint32_t k = 0; k < sum->arity; k++) {
        uint32_t word = ortis_cut_partial(b->cut, b->index, v, sum->operands[k].value);
        if (word == ORTIS_NONE) {
            add_term(b, sum->operands[k]);
        } else if (b->words[word] != ORTIS_NONE) {
            ORTIS_PUSH(b->scope, b->terms, (ortis_fixed_term){.value = b->words[word]});
            b->words[word] = ORTIS_NONE;
        }
    }
    to->component = sum->component;
    uint32_t made = ortis_fixed_sum(to, sum->constant, b->terms.at, b->terms.count);
    to->values.at[made].note = sum->note;
    return made;
}

static uint32_t partial_sum(builder *b, ortis_fixed *to, const ortis_fixed_value *sum)
{
    b->terms.count = 0;
    for (uint32_t k = 0; k < sum->arity; k++)
        if (b->cut->source[sum->operands[k].value] == b->index)
            add_term(b, sum->operands[k]);
    to->component = sum->component;
    return ortis_fixed_sum(to, 0, b->terms.at, b->terms.count);
}

static ortis_fixed *make_edge(builder *b)
{
    ortis_fixed *edge = start_ir(b);
    for (size_t k = 0; k < b->share->edge.count; k++) {
        uint32_t v = b->share->edge.at[k];
        const ortis_fixed_value *value = &b->whole->values.at[v];
        bool is_costly = value->op == ORTIS_FIXED_MULTIPLY;
        for (uint32_t n = 0; n < value->arity; n++)
            is_costly = is_costly || b->costly[value->operands[n].value] == b->index;
        b->costly[v] = is_costly ? b->index : ORTIS_NONE;
        if (value->op == ORTIS_FIXED_REGISTER) {
            b->map[v] =
                ortis_fixed_add_input(edge, b->whole->registers.at[value->index].signal, value->bounds);
            ORTIS_PUSH(b->scope, b->part->kept, v);
        } else if (value->op != ORTIS_FIXED_INPUT) {
            b->map[v] = remake(b, edge, v);
        }
    }
    for (size_t k = 0; k < b->share->sent.count; k++) {
        ortis_word word = b->share->sent.at[k];
        uint32_t made =
            word.is_partial ? partial_sum(b, edge, &b->whole->values.at[word.value]) : b->map[word.value];
        ORTIS_PUSH(b->scope, edge->outputs, unnamed(b, "word", k, made));
    }
    for (size_t k = 0; k < b->share->core.count; k++) {
        uint32_t v = b->share->core.at[k];
        if (b->costly[v] != b->index)
            continue;
        ORTIS_PUSH(b->scope, edge->outputs, unnamed(b, "handed", b->part->handed.count, b->map[v]));
        ORTIS_PUSH(b->scope, b->part->handed, v);
    }
    return edge;
}

static void add_core_inputs(builder *b, ortis_fixed *core)
{
    for (size_t r = 0; r < b->share->routes_in.count; r++) {
        const ortis_route *route = &b->cut->routes.at[b->share->routes_in.at[r]];
        const ortis_fixed *sender = b->split->parts[route->from].edge.step;
        for (size_t k = 0, number = route->first_received; k < route->count; k++, number++) {
            ortis_word word = b->share->received.at[number];
            ortis_fixed_bounds bounds =
                ortis_fixed_bounds_of(sender, sender->outputs.at[route->first_sent + k].value);
            *(word.is_partial ? &b->words[number] : &b->map[word.value]) =
                ortis_fixed_add_input(core, unnamed(b, "received", number, 0), bounds);
        }
    }
    for (size_t k = 0; k < b->part->handed.count; k++) {
        uint32_t v = b->part->handed.at[k];
        b->map[v] =
            ortis_fixed_add_input(core, unnamed(b, "handed", k, 0), ortis_fixed_bounds_of(b->whole, v));
    }
}

/* The register that a result is the next value of, or NULL. */
static const ortis_fixed_register *register_for(const builder *b, size_t result)
{
    uint32_t state = b->cut->flow->results.at[b->share->results.at[result]].state;
    return state != ORTIS_NONE ? &b->whole->registers.at[b->whole->values.at[state].index] : NULL;
}

static ortis_fixed *make_core(builder *b)
{
    const ortis_hardware_part *part = b->part;
    ortis_fixed *core = start_ir(b);
    add_core_inputs(b, core);
    for (size_t k = 0; k < b->share->results.count; k++) {
        const ortis_fixed_register *state = register_for(b, k);
        if (state)
            b->map[state->signal.value] = ortis_fixed_add_register(
                core, state->signal, ortis_fixed_bounds_of(b->whole, state->signal.value), state->initial);
    }
    for (size_t k = 0, handed = 0; k < b->share->core.count; k++) {
        uint32_t v = b->share->core.at[k];
        if (handed < part->handed.count && part->handed.at[handed] == v)
            handed++;
        else if (b->cut->flow->vertices.at[v].kind != ORTIS_VERTEX_LEAF)
            b->map[v] = remake(b, core, v);
    }
    for (size_t k = 0; k < b->share->results.count; k++) {
        const ortis_fixed_register *state = register_for(b, k);
        if (state)
            ortis_fixed_set_next(core, b->map[state->signal.value], b->map[state->next], ORTIS_FIXED_TRUE);
    }
    for (size_t k = 0; k < part->outputs.count; k++)
        ortis_fixed_copy_output(core, b->whole->outputs.at[part->outputs.at[k]], b->map);
    for (size_t k = 0; k < part->kept.count; k++)
        ORTIS_PUSH(b->scope, core->outputs, unnamed(b, "kept", k, b->map[part->kept.at[k]]));
    for (size_t k = 0; k < part->checks.count; k++) {
        ortis_fixed_check check = b->whole->checks.at[part->checks.at[k]];
        check.bit = b->map[check.bit];
        ORTIS_PUSH(b->scope, core->checks, check);
    }
    return core;
}

static void deal_out(ortis_scope *scope, ortis_hardware_split *split, const ortis_fixed *whole)
{
    const ortis_cut *cut = &split->division.cut;
    const uint32_t *part_of_check = cut->part_of_result + whole->outputs.count + whole->registers.count;
    for (uint32_t k = 0; k < whole->inputs.count; k++)
        ORTIS_PUSH(scope, split->parts[cut->source[whole->inputs.at[k].value]].inputs, k);
    for (uint32_t k = 0; k < whole->outputs.count; k++)
        ORTIS_PUSH(scope, split->parts[cut->part_of_result[k]].outputs, k);
    for (uint32_t k = 0; k < whole->checks.count; k++)
        ORTIS_PUSH(scope, split->parts[part_of_check[k]].checks, k);
    for (size_t p = 0; p < cut->count; p++)
        split->parts[p].name = ortis_format(scope, "%s_%s", whole->name, split->division.parts[p].name);
}

static size_t rounds(size_t products, size_t multipliers)
{
    return (products + multipliers - 1) / multipliers;
}

/* The edge and the core each have multipliers of their own, shared out so that they take the fewest clocks.
 */
static void schedule(ortis_scope *scope, ortis_hardware_part *part, ortis_part *cost, size_t limit)
{
    size_t edge = ortis_fixed_count(part->edge.step, ORTIS_FIXED_MULTIPLY);
    size_t core = ortis_fixed_count(part->core.step, ORTIS_FIXED_MULTIPLY), for_edge = 1;
    bool competing = limit && edge && core && edge + core > limit;
    if (competing && limit == 1)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the part %s needs at least 2 multipliers", cost->name);
    for (size_t trial = 2; competing && trial <= edge && trial < limit; trial++)
        if (rounds(edge, trial) + rounds(core, limit - trial) <
            rounds(edge, for_edge) + rounds(core, limit - for_edge))
            for_edge = trial;
    part->edge = ortis_schedule_create(scope, part->edge.step, competing ? for_edge : limit);
    part->core =
        ortis_schedule_create(scope, part->core.step, competing ? limit - part->edge.multipliers : limit);
    cost->states = part->core.step->registers.count;
    cost->operations = edge + core;
    cost->clocks = part->edge.clocks + part->core.clocks;
}

ortis_hardware_split *ortis_hardware_split_create(ortis_scope *scope, const ortis_circuit *circuit,
                                                  const ortis_parts_options *options)
{
    const ortis_fixed *whole = options->hardware->design.schedule.step;
    ortis_hardware_split *split = ORTIS_NEW(scope, ortis_hardware_split, 1);
    ortis_division *d = &split->division;
    *split = (ortis_hardware_split){
        options->hardware, *options,
        .division = {.flow = dataflow_of(scope, whole, options->hardware->ir), .generation = hash_of(whole)}};
    ortis_divide(scope, d, circuit, options->count);
    split->parts = ORTIS_NEW(scope, ortis_hardware_part, d->cut.count);
    deal_out(scope, split, whole);
    builder b = {scope, whole, split, &d->cut, .map = ORTIS_NEW(scope, uint32_t, whole->values.count)};
    b.costly = ortis_alloc_indices(scope, whole->values.count);
    for (uint32_t p = 0; p < d->cut.count; p++) {
        turn_to(&b, p);
        b.part->edge.step = make_edge(&b);
    }
    for (uint32_t p = 0; p < d->cut.count; p++) {
        turn_to(&b, p);
        b.part->core.step = make_core(&b);
        schedule(scope, b.part, &d->parts[p], options->multipliers);
    }
    return split;
}
