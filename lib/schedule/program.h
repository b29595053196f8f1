/* A step as vector instructions, for one vector width. */
#ifndef ORTIS_SCHEDULE_PROGRAM_H
#define ORTIS_SCHEDULE_PROGRAM_H

#include "schedule/lanes.h"

/* The enumerator, its name in generated code, its operand count and its latency in clock cycles,
 * as measured for four lanes on a Zen 5. */
#define ORTIS_VECTOR_OPS(X)                                                                                  \
    X(ORTIS_V_CONSTANT, "", 0, 0)       /* `lanes` */                                                        \
    X(ORTIS_V_BYTES, "", 0, 0)          /* in each lane, a mask of the byte that `lanes` numbers */          \
    X(ORTIS_V_LOAD, "LOAD", 0, 10)      /* a vector at `offset` in `area` */                                 \
    X(ORTIS_V_SPLAT, "SPLAT", 0, 10)    /* one word from there, in every lane */                             \
    X(ORTIS_V_STORE, "STORE", 1, 0)     /* a vector to there */                                              \
    X(ORTIS_V_FLAGS, "FLAGS", 1, 0)     /* each bit to there, as a bool */                                   \
    X(ORTIS_V_SHUFFLE, "SHUFFLE", 2, 4) /* the lanes `picks` of a followed by b */                           \
    X(ORTIS_V_TEST, "TEST", 2, 5)       /* whether a and b share a set bit */                                \
    X(ORTIS_V_ADD, "ADD", 2, 2)                                                                              \
    X(ORTIS_V_SUBTRACT, "SUB", 2, 2)                                                                         \
    X(ORTIS_V_MULTIPLY, "MUL", 2, 3)                                                                         \
    X(ORTIS_V_FUSED, "FMA", 3, 4) /* a * b + c */                                                            \
    X(ORTIS_V_DIVIDE, "DIV", 2, 15)                                                                          \
    X(ORTIS_V_MIN, "MIN", 2, 2)                                                                              \
    X(ORTIS_V_MAX, "MAX", 2, 2)                                                                              \
    X(ORTIS_V_FLOOR, "FLOOR", 1, 4)                                                                          \
    X(ORTIS_V_LOOKUP, "LOOKUP", 1, 40) /* in table `offset` */                                               \
    X(ORTIS_V_LESS, "LESS", 2, 2)                                                                            \
    X(ORTIS_V_NOT, "NOT", 1, 1)                                                                              \
    X(ORTIS_V_AND, "AND", 2, 2)                                                                              \
    X(ORTIS_V_OR, "OR", 2, 2)                                                                                \
    X(ORTIS_V_AND_NOT, "AND_NOT", 2, 2) /* a && !b */                                                        \
    X(ORTIS_V_SELECT, "SELECT", 3, 2)                                                                        \
    X(ORTIS_V_SELECT_NOT, "SELECT_NOT", 3, 2) /* a ? b : !c */

typedef enum ortis_vector_op { ORTIS_VECTOR_OPS(ORTIS_ENUMERATOR) } ortis_vector_op;

typedef enum ortis_area {
    ORTIS_NOWHERE,
    ORTIS_STATES,
    ORTIS_INPUTS,
    ORTIS_OUTPUTS,
    ORTIS_SCRATCH
} ortis_area;

/* Bit k stands for lane k. */
typedef unsigned ortis_lane_set;

/* A vector of bits has all the bits of a lane set, or none. Every lane is finite unless the vector is `wild`,
 * which means that it comes from a division. So a weight of zero is enough to leave a lane out. The empty
 * lanes of a state must not grow: they stay zero if it accumulates, and otherwise never depend on empty
 * lanes. */
typedef struct ortis_instruction {
    ortis_vector_op op;
    ortis_type type;
    uint32_t operands[3];
    ortis_area area;
    uint32_t offset;
    int picks[ORTIS_LANES]; /* negative where any lane will do */
    double lanes[ORTIS_LANES];
    ortis_lane_set known; /* the lanes that are always as `lanes` has them */
    ortis_lane_set loose; /* the lanes that may depend on an empty lane of a state */
    ortis_lane_set live;  /* of a look-up: the lanes in use */
    bool wild;
    bool words;          /* of the inputs, with a gate in each byte, or masks for those */
    uint32_t ready;      /* the clock cycle, if nothing but operands held it up */
    uint32_t slot, rank; /* of a store: its first lane among all groups', and its pack's rank */
    uint32_t derived;    /* the latest shuffle or test of this vector */
    uint32_t earlier[2]; /* the one before that, for each of the first two operands */
    /* While a vector of sums is covered: for each of its lanes, the lanes of this vector that it still needs.
     */
    uint8_t uncovered[ORTIS_LANES];
} ortis_instruction;

typedef struct ortis_program {
    int width;
    ORTIS_LIST(ortis_instruction) code; /* operands first; some instructions may be unused */
} ortis_program;

static inline bool ortis_is_constant(const ortis_instruction *i)
{
    return i->op == ORTIS_V_CONSTANT || i->op == ORTIS_V_BYTES;
}

static inline bool ortis_is_store(const ortis_instruction *i)
{
    return i->op == ORTIS_V_STORE || i->op == ORTIS_V_FLAGS;
}

/* The picks of a shuffle that keeps every lane in place, as the lanes that come from b; otherwise -1. */
int ortis_blend_of(const ortis_instruction *shuffle, int width);
/* The distance by which a shuffle slides along a followed by b, or past the end of b into a; otherwise -1. */
int ortis_slide_of(const ortis_instruction *shuffle, int width);

size_t ortis_vector_arity(ortis_vector_op op);
uint32_t ortis_vector_latency(ortis_vector_op op);

ortis_program ortis_vectorize(ortis_scope *scope, const ortis_layout *layout, int width);

/* About how many clock cycles a step takes, when steps follow each other. */
double ortis_program_cycles(ortis_scope *scope, const ortis_program *program, size_t state_size);

/* A stretch of the step whose operands are its own, numbered from 0. It talks to others through memory. */
typedef struct ortis_vector_block {
    ORTIS_LIST(ortis_instruction) code;
    uint32_t form; /* blocks of one form differ in their constants and offsets alone */
} ortis_vector_block;

typedef struct ortis_blocks {
    ORTIS_LIST(ortis_vector_block) list; /* in the order in which they run */
    size_t form_count, scratch_size;
} ortis_blocks;

/* Puts the used instructions in their final order. A short program is one block. A long one is cut so that
 * its regular parts repeat a few forms, which keeps the code small and quick to compile. */
ortis_blocks ortis_cut_into_blocks(ortis_scope *scope, const ortis_program *program, size_t state_size);

#endif
