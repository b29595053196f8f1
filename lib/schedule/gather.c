/* Brings values into the lanes that want them, sharing the shuffles that are already there. */
#include "schedule/assembler.h"
#include <string.h>

/* Only the latest shuffles of a vector are tried, which bounds the time. */
enum { LOOK_BACK = 32 };

static uint32_t splat(ortis_assembler *a, ortis_area area, ortis_type type, uint32_t word)
{
    uint32_t *known = &a->splats[area == ORTIS_INPUTS][2 * word + type];
    if (*known == ORTIS_NONE)
        *known = ortis_assemble_access(a, ORTIS_V_SPLAT, type, area, word * ORTIS_WORD, 0);
    return *known;
}

ortis_source ortis_locate(ortis_assembler *a, uint32_t value, int lane)
{
    const ortis_value *v = &a->layout->ir->values.at[value];
    uint32_t width = (uint32_t)a->width;
    if (v->op != ORTIS_OP_INPUT)
        return (ortis_source){a->vectors[a->layout->place[value] / width],
                              (int)(a->layout->place[value] % width)};
    uint32_t word = a->layout->input_offset[v->index] / ORTIS_WORD,
             *load = &a->input_loads[word / width * 2 + v->type];
    /* What follows the numbers need not be finite, so the last few are read one by one. */
    if (v->type == ORTIS_REAL && word >= a->layout->real_inputs / width * width)
        return (ortis_source){splat(a, ORTIS_INPUTS, ORTIS_REAL, word), lane};
    if (*load == ORTIS_NONE)
        *load = ortis_assemble_access(a, ORTIS_V_LOAD, v->type, ORTIS_INPUTS,
                                      word / width * width * ORTIS_WORD, 0);
    return (ortis_source){*load, (int)(word % width)};
}

int ortis_blend_of(const ortis_instruction *shuffle, int width)
{
    int from_second = 0;
    for (int lane = 0; lane < width; lane++) {
        if (shuffle->picks[lane] >= 0 && (shuffle->picks[lane] & (width - 1)) != lane)
            return -1;
        from_second |= (shuffle->picks[lane] >= width) << lane;
    }
    return from_second;
}

int ortis_slide_of(const ortis_instruction *shuffle, int width)
{
    int reach = shuffle->operands[0] == shuffle->operands[1] ? width : 2 * width, slide = -1;
    for (int lane = 0; lane < width; lane++) {
        int distance = (shuffle->picks[lane] - lane) & (reach - 1);
        if (shuffle->picks[lane] >= 0 && slide >= 0 && distance != slide)
            return -1;
        slide = shuffle->picks[lane] >= 0 ? distance : slide;
    }
    return slide;
}

static uint32_t derive(ortis_assembler *a, ortis_vector_op op, uint32_t first, uint32_t second)
{
    uint32_t derived = ortis_assemble(a, op, first, second, 0);
    for (int k = 0; k < 1 + (first != second); k++) {
        ortis_instruction *source = ortis_instruction_at(a, k ? second : first);
        ortis_instruction_at(a, derived)->earlier[k] = source->derived;
        source->derived = derived;
    }
    return derived;
}

/* Makes an existing shuffle give the wanted lanes too, if it has them or has room for them. */
static bool extend_shuffle(ortis_assembler *a, uint32_t shuffle, const ortis_source *wanted)
{
    ortis_instruction *s = ortis_instruction_at(a, shuffle);
    int picks[ORTIS_LANES] = {0};
    for (int lane = 0; lane < a->width; lane++) {
        picks[lane] = s->picks[lane];
        if (wanted[lane].vector == ORTIS_NONE)
            continue;
        picks[lane] = wanted[lane].lane + (wanted[lane].vector == s->operands[0] ? 0 : a->width);
        if (wanted[lane].vector != s->operands[picks[lane] >= a->width] ||
            (s->picks[lane] >= 0 && s->picks[lane] != picks[lane]))
            return false;
    }
    memcpy(s->picks, picks, (size_t)a->width * sizeof *picks);
    for (int lane = 0; lane < a->width; lane++)
        if (wanted[lane].vector != ORTIS_NONE &&
            !(ortis_instruction_at(a, wanted[lane].vector)->loose >> wanted[lane].lane & 1))
            s->loose &= ~(1U << lane);
    return true;
}

static uint32_t shuffle(ortis_assembler *a, uint32_t first, uint32_t second, const ortis_source *wanted)
{
    uint32_t old = ortis_instruction_at(a, first)->derived;
    for (int tried = 0; old != ORTIS_NONE && tried < LOOK_BACK; tried++) {
        if (ortis_instruction_at(a, old)->op == ORTIS_V_SHUFFLE && extend_shuffle(a, old, wanted))
            return old;
        old = ortis_earlier_derived(a, first, old);
    }
    uint32_t made = derive(a, ORTIS_V_SHUFFLE, first, second);
    for (int lane = 0; lane < ORTIS_LANES; lane++)
        ortis_instruction_at(a, made)->picks[lane] = -1;
    extend_shuffle(a, made, wanted);
    return made;
}

uint32_t ortis_arrange(ortis_assembler *a, const ortis_source *wanted)
{
    ortis_source first = {ORTIS_NONE, 0}, pair[ORTIS_LANES] = {0}, rest[ORTIS_LANES] = {0};
    uint32_t second = ORTIS_NONE;
    bool aligned = true, one_word = true, more = false;
    for (int lane = 0; lane < a->width; lane++) {
        ortis_source source = pair[lane] = rest[lane] = wanted[lane];
        if (source.vector == ORTIS_NONE)
            continue;
        first = first.vector == ORTIS_NONE ? source : first;
        second = second == ORTIS_NONE && source.vector != first.vector ? source.vector : second;
        aligned = aligned && source.vector == first.vector && source.lane == lane;
        one_word = one_word && source.vector == first.vector && source.lane == first.lane;
        if (source.vector != first.vector && source.vector != second) {
            pair[lane].vector = ORTIS_NONE;
            more = true;
        }
    }
    const ortis_instruction *origin = ortis_instruction_at(a, first.vector);
    if (one_word && origin->op == ORTIS_V_LOAD && (!aligned || origin->area == ORTIS_INPUTS))
        return splat(a, origin->area, origin->type, origin->offset / ORTIS_WORD + (uint32_t)first.lane);
    if (aligned)
        return first.vector;
    uint32_t merged = shuffle(a, first.vector, second == ORTIS_NONE ? first.vector : second, pair);
    for (int lane = 0; lane < a->width; lane++)
        if (pair[lane].vector != ORTIS_NONE)
            rest[lane] = (ortis_source){merged, lane};
    return more ? ortis_arrange(a, rest) : merged;
}

/* Turns the words that hold some gates into the gates. */
static uint32_t test_bytes(ortis_assembler *a, uint32_t words, const double *bytes)
{
    uint32_t old = ortis_instruction_at(a, words)->derived;
    for (int tried = 0; old != ORTIS_NONE && tried < LOOK_BACK; tried++) {
        const ortis_instruction *test = ortis_instruction_at(a, old);
        bool same = test->op == ORTIS_V_TEST;
        for (int lane = 0; same && lane < a->width; lane++)
            same = ortis_instruction_at(a, test->operands[1])->lanes[lane] == bytes[lane];
        if (same)
            return old;
        old = ortis_earlier_derived(a, words, old);
    }
    uint32_t masks = ortis_assemble_constant(a, ORTIS_BIT, bytes);
    ortis_instruction_at(a, masks)->op = ORTIS_V_BYTES;
    ortis_instruction_at(a, masks)->words = true;
    return derive(a, ORTIS_V_TEST, words, masks);
}

uint32_t ortis_gather(ortis_assembler *a, const uint32_t *values)
{
    const ortis_value *all = a->layout->ir->values.at, *a_constant = NULL;
    ortis_source wanted[ORTIS_LANES] = {0}, words[ORTIS_LANES] = {0};
    double bytes[ORTIS_LANES] = {0}, constants[ORTIS_LANES] = {0};
    ortis_lane_set gates = 0, fixed = 0;
    for (int lane = 0; lane < a->width; lane++) {
        wanted[lane] = words[lane] = (ortis_source){ORTIS_NONE, 0};
        const ortis_value *v = values[lane] == ORTIS_NONE ? NULL : &all[values[lane]];
        if (v && v->op == ORTIS_OP_CONSTANT) {
            fixed |= 1U << lane;
            a_constant = v;
        } else if (v && v->op == ORTIS_OP_INPUT && v->type == ORTIS_BIT) {
            gates |= 1U << lane;
            words[lane] = ortis_locate(a, values[lane], lane);
            bytes[lane] = a->layout->input_offset[v->index] % ORTIS_WORD;
        } else if (v) {
            wanted[lane] = ortis_locate(a, values[lane], lane);
        }
    }
    for (int lane = 0; a_constant && lane < a->width; lane++)
        constants[lane] = fixed >> lane & 1 ? all[values[lane]].constant : a_constant->constant;
    uint32_t constant = a_constant ? ortis_assemble_constant(a, a_constant->type, constants) : ORTIS_NONE;
    uint32_t tested = gates ? test_bytes(a, ortis_arrange(a, words), bytes) : ORTIS_NONE;
    for (int lane = 0; lane < a->width; lane++)
        if ((fixed | gates) >> lane & 1)
            wanted[lane] = (ortis_source){fixed >> lane & 1 ? constant : tested, lane};
    return ortis_arrange(a, wanted);
}
