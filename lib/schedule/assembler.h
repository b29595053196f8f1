/* What the parts of the vectorizer share while they write a program. */
#ifndef ORTIS_SCHEDULE_ASSEMBLER_H
#define ORTIS_SCHEDULE_ASSEMBLER_H

#include "schedule/program.h"

typedef struct ortis_assembler {
    ortis_scope *scope;
    const ortis_layout *layout;
    ortis_program program;
    int width;
    uint32_t *vectors;     /* for each part of each pack: the instruction that computes it */
    uint32_t *accumulated; /* for each value: the state that it is the accumulation of */
    uint32_t *input_loads; /* for each vector of the inputs, once as numbers and once as bits */
    uint32_t *splats[2];   /* for each word of the states and of the inputs, likewise */
} ortis_assembler;

/* One lane of one vector. */
typedef struct ortis_source {
    uint32_t vector; /* ORTIS_NONE if nothing is wanted */
    int lane;
} ortis_source;

static inline ortis_instruction *ortis_instruction_at(const ortis_assembler *a, uint32_t index)
{
    return &a->program.code.at[index];
}

static inline ortis_lane_set ortis_all_lanes(const ortis_assembler *a)
{
    return (1U << a->width) - 1;
}

/* What a lane of a shuffle holds. */
static inline ortis_source ortis_picked(const ortis_assembler *a, uint32_t shuffle, int lane)
{
    const ortis_instruction *s = ortis_instruction_at(a, shuffle);
    int pick = s->picks[lane];
    return pick < 0 ? (ortis_source){ORTIS_NONE, 0}
                    : (ortis_source){s->operands[pick >= a->width], pick & (a->width - 1)};
}

/* The shuffle or test of `vector` that was made before this one. */
static inline uint32_t ortis_earlier_derived(const ortis_assembler *a, uint32_t vector, uint32_t derived)
{
    const ortis_instruction *d = ortis_instruction_at(a, derived);
    return d->earlier[d->operands[0] != vector];
}

uint32_t ortis_assemble(ortis_assembler *a, ortis_vector_op op, uint32_t first, uint32_t second,
                        uint32_t third);
uint32_t ortis_assemble_constant(ortis_assembler *a, ortis_type type, const double *lanes);
uint32_t ortis_assemble_access(ortis_assembler *a, ortis_vector_op op, ortis_type type, ortis_area area,
                               uint32_t offset, uint32_t stored);
/* The lanes that are always zero. */
ortis_lane_set ortis_zero_lanes(const ortis_assembler *a, uint32_t vector);
/* The vector in the lanes `kept`, and `filler` in the others. */
uint32_t ortis_assemble_fill(ortis_assembler *a, uint32_t vector, ortis_lane_set kept, double filler);

/* Where a value is, in `lane` if there is a choice. For a gate, that is the word of the inputs that holds its
 * byte. */
ortis_source ortis_locate(ortis_assembler *a, uint32_t value, int lane);
/* A vector with the wanted lanes, by the fewest new instructions. At least one lane must be wanted. */
uint32_t ortis_arrange(ortis_assembler *a, const ortis_source *wanted);
/* The same for values of the IR, constants and gates included. */
uint32_t ortis_gather(ortis_assembler *a, const uint32_t *values);

/* The vector of these sums of the IR. If they accumulate states, `own_state` is the vector of those. */
uint32_t ortis_assemble_sums(ortis_assembler *a, const uint32_t *sums, uint32_t own_state);

#endif
