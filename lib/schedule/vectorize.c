/* Writes the program for a layout: each pack in turn, and then the stores. */
#include "base/sort.h"
#include "schedule/assembler.h"

/* The lanes in use, and a value from one of them. */
static ortis_lane_set find_live(const ortis_assembler *a, const uint32_t *values, const ortis_value **sample)
{
    ortis_lane_set live = 0;
    for (int lane = 0; lane < a->width; lane++)
        if (values[lane] != ORTIS_NONE) {
            live |= 1U << lane;
            *sample = &a->layout->ir->values.at[values[lane]];
        }
    return live;
}

static uint32_t assemble_operation(ortis_assembler *a, const uint32_t *values, const ortis_value *sample,
                                   ortis_lane_set live)
{
    static const ortis_vector_op ops[] = {
        [ORTIS_OP_PRODUCT] = ORTIS_V_MULTIPLY, [ORTIS_OP_QUOTIENT] = ORTIS_V_DIVIDE,
        [ORTIS_OP_MIN] = ORTIS_V_MIN,          [ORTIS_OP_MAX] = ORTIS_V_MAX,
        [ORTIS_OP_FLOOR] = ORTIS_V_FLOOR,      [ORTIS_OP_LOOKUP] = ORTIS_V_LOOKUP,
        [ORTIS_OP_LESS] = ORTIS_V_LESS,        [ORTIS_OP_NOT] = ORTIS_V_NOT,
        [ORTIS_OP_AND] = ORTIS_V_AND,          [ORTIS_OP_OR] = ORTIS_V_OR,
        [ORTIS_OP_SELECT] = ORTIS_V_SELECT,
    };
    uint32_t operands[3] = {0}, wanted[ORTIS_LANES] = {0};
    for (uint32_t k = 0; k < sample->arity; k++) {
        for (int lane = 0; lane < a->width; lane++)
            wanted[lane] = live >> lane & 1 ? a->layout->ir->values.at[values[lane]].operands[k] : ORTIS_NONE;
        operands[k] = ortis_gather(a, wanted);
    }
    if (sample->op == ORTIS_OP_QUOTIENT) /* an empty lane must not raise the host's division-by-zero flag */
        operands[1] = ortis_assemble_fill(a, operands[1], live, 1);
    ortis_vector_op op = ops[sample->op];
    uint32_t *last = &operands[sample->arity - 1];
    if ((op == ORTIS_V_AND || op == ORTIS_V_SELECT) && ortis_instruction_at(a, *last)->op == ORTIS_V_NOT) {
        op = op == ORTIS_V_AND ? ORTIS_V_AND_NOT : ORTIS_V_SELECT_NOT;
        *last = ortis_instruction_at(a, *last)->operands[0];
    }
    uint32_t result = ortis_assemble(a, op, operands[0], operands[1], operands[2]);
    ortis_instruction_at(a, result)->offset = sample->index;
    ortis_instruction_at(a, result)->live = live;
    return result;
}

static uint32_t assemble_part(ortis_assembler *a, const ortis_pack *pack, uint32_t first_lane)
{
    const uint32_t *values = pack->values + first_lane;
    const ortis_value *sample = NULL;
    ortis_lane_set live = find_live(a, values, &sample);
    if (!sample)
        return ORTIS_NONE;
    if (sample->op == ORTIS_OP_SUM) {
        uint32_t state = a->accumulated[sample - a->layout->ir->values.at];
        return ortis_assemble_sums(a, values, state == ORTIS_NONE ? state : ortis_locate(a, state, 0).vector);
    }
    if (sample->op != ORTIS_OP_STATE)
        return assemble_operation(a, values, sample, live);
    uint32_t load = ortis_assemble_access(a, ORTIS_V_LOAD, sample->type, ORTIS_STATES,
                                          pack->offset + first_lane * ORTIS_WORD, 0);
    ortis_instruction *loaded = ortis_instruction_at(a, load);
    *(ortis_accumulates(a->layout->ir, sample) ? &loaded->known : &loaded->loose) =
        ortis_all_lanes(a) & ~live;
    return load;
}

/* The lanes of a state's next vector that could not be left empty as they are. */
static ortis_lane_set unsafe_lanes(const ortis_assembler *a, const ortis_value *state, uint32_t vector)
{
    const ortis_instruction *next = ortis_instruction_at(a, vector);
    if (ortis_accumulates(a->layout->ir, state) || next->wild)
        return ortis_all_lanes(a) & ~ortis_zero_lanes(a, vector);
    return next->op == ORTIS_V_LOAD ? 0 : next->loose; /* a copy cannot grow */
}

static void assemble_store(ortis_assembler *a, const ortis_pack *pack, uint32_t first_lane, ortis_area area)
{
    const ortis_ir *ir = a->layout->ir;
    const ortis_value *sample = NULL;
    ortis_lane_set live = find_live(a, pack->values + first_lane, &sample);
    if (!sample)
        return;
    uint32_t values[ORTIS_LANES] = {0};
    for (int lane = 0; lane < a->width; lane++) {
        uint32_t v = pack->values[first_lane + (uint32_t)lane];
        values[lane] =
            area == ORTIS_STATES && v != ORTIS_NONE ? ir->states.at[ir->values.at[v].index].next : v;
    }
    uint32_t vector = ortis_gather(a, values);
    if (area == ORTIS_STATES && sample->type == ORTIS_REAL && (unsafe_lanes(a, sample, vector) & ~live))
        vector = ortis_assemble_fill(a, vector, live, 0);
    bool flags = area == ORTIS_OUTPUTS && sample->type == ORTIS_BIT;
    ortis_instruction *store = ortis_instruction_at(
        a, ortis_assemble_access(a, flags ? ORTIS_V_FLAGS : ORTIS_V_STORE, sample->type, area,
                                 pack->offset + first_lane * (flags ? 1 : ORTIS_WORD), vector));
    store->slot = pack->group == ORTIS_NONE ? 0 : pack->group * ORTIS_LANES + first_lane;
    store->rank = pack->rank;
}

ortis_program ortis_vectorize(ortis_scope *scope, const ortis_layout *layout, int width)
{
    const ortis_packs *packs = &layout->packs;
    uint32_t step = (uint32_t)width;
    ortis_assembler a = {.scope = scope, .layout = layout, .program.width = width, .width = width};
    a.vectors = ortis_alloc_indices(scope, packs->count * ORTIS_LANES / step);
    a.input_loads = ortis_alloc_indices(scope, 2 * layout->input_size / ORTIS_WORD);
    a.splats[0] = ortis_alloc_indices(scope, 2 * layout->state_size / ORTIS_WORD);
    a.splats[1] = ortis_alloc_indices(scope, 2 * layout->input_size / ORTIS_WORD);
    a.accumulated = ortis_alloc_indices(scope, layout->ir->values.count);
    for (size_t k = 0; k < layout->ir->states.count; k++) {
        const ortis_state *state = &layout->ir->states.at[k];
        if (ortis_accumulates(layout->ir, &layout->ir->values.at[state->value]))
            a.accumulated[state->next] = state->value;
    }
    ortis_grow(scope, ORTIS_ROOM(a.program.code, 8 * packs->count));

    uint64_t *roles = ORTIS_NEW(scope, uint64_t, packs->count);
    for (size_t k = 0; k < packs->count; k++)
        roles[k] = packs->at[k].role;
    const uint32_t *order = ortis_sorted_order(scope, roles, packs->count);
    for (size_t k = 0; k < packs->count; k++)
        for (uint32_t lane = 0; lane < ORTIS_LANES; lane += step)
            a.vectors[(order[k] * ORTIS_LANES + lane) / step] = assemble_part(&a, &packs->at[order[k]], lane);
    for (uint32_t lane = 0; lane < ORTIS_LANES; lane += step) {
        for (size_t k = 0; k < packs->count; k++)
            if (packs->at[k].offset != ORTIS_NONE)
                assemble_store(&a, &packs->at[k], lane, ORTIS_STATES);
        for (size_t k = 0; k < layout->stores.count; k++)
            assemble_store(&a, &layout->stores.at[k], lane, ORTIS_OUTPUTS);
    }
    return a.program;
}
