/* The fixed-point IR: registers, and a dataflow graph of integers between them.
 *
 * Every value knows its lowest and highest integer, so its word never wraps and all arithmetic is exact.
 * Rounding and saturation are spelt out in these operations. Only ports and registers carry a scale.
 *
 * A tick evaluates every value, reads the outputs and the checks, and then loads the enabled registers. It is
 * a time step in the IR that lowering makes, and a clock edge in the one that scheduling makes of that.
 * The builder folds constants, returns an existing value where there is an equal one, and may leave the
 * guard.
 */
#ifndef ORTIS_FPGA_FIXED_FIXED_H
#define ORTIS_FPGA_FIXED_FIXED_H

#include "base/map.h"

/* The ports of a DSP48E1's signed multiplier. */
enum { ORTIS_WIDE_FACTOR = 25, ORTIS_NARROW_FACTOR = 18 };
/* No word is wider, so that a 64-bit integer holds any sum on its way. */
enum { ORTIS_MAX_WIDTH = 63 };

/* The operands are a, b and c. */
typedef enum ortis_fixed_op {
    ORTIS_FIXED_CONSTANT, /* `constant` */
    ORTIS_FIXED_INPUT,    /* input `index` */
    ORTIS_FIXED_REGISTER, /* register `index` */
    ORTIS_FIXED_SUM,      /* `constant` plus the terms; exact, so their order and grouping do not matter */
    ORTIS_FIXED_LOW_BITS, /* the lowest `index` bits of a, as a number that is not negative */
    ORTIS_FIXED_NARROW,   /* a, which is within these bounds in every tick in which it reaches a register */
    ORTIS_FIXED_MULTIPLY, /* a * b, on one multiplier: a fits the wide port and b the narrow one */
    ORTIS_FIXED_LESS,     /* the bit a < b */
    ORTIS_FIXED_NOT,      /* !a, of a bit */
    ORTIS_FIXED_AND,      /* a && b, of bits */
    ORTIS_FIXED_OR,       /* a || b, of bits */
    ORTIS_FIXED_SELECT,   /* a ? b : c */
    ORTIS_FIXED_PICK      /* the operand 1 + a, which exists for every a from its `low` to its `high` */
} ortis_fixed_op;

/* An operand. In a sum it counts as floor(value * 2^shift), negated or not. */
typedef struct ortis_fixed_term {
    uint32_t value;
    int16_t shift;
    uint16_t negated;
} ortis_fixed_term;
typedef ORTIS_LIST(ortis_fixed_term) ortis_fixed_terms;

/* A bit is 0 or 1. Everything else is a two's complement word. */
typedef struct ortis_fixed_bounds {
    int64_t low, high;
    bool is_bit;
} ortis_fixed_bounds;
#define ORTIS_FIXED_BIT ((ortis_fixed_bounds){0, 1, true})

typedef struct ortis_fixed_value {
    ortis_fixed_op op;
    uint32_t arity, index;
    uint32_t component; /* the one that it was made for, or ORTIS_NONE */
    const ortis_fixed_term *operands;
    int64_t constant;
    ortis_fixed_bounds bounds;
    const char *note; /* for people; may be NULL */
} ortis_fixed_value;

/* A port or a register. Its integer counts units of 2^exponent. */
typedef struct ortis_fixed_signal {
    const char *name, *unit;
    int exponent;
    uint32_t value;
} ortis_fixed_signal;
typedef ORTIS_LIST(ortis_fixed_signal) ortis_fixed_signals;

typedef struct ortis_fixed_register {
    ortis_fixed_signal signal;
    int64_t initial;
    uint32_t next, enable;
} ortis_fixed_register;

/* A place where a value saturates. It fires in a tick in which both bits are set. */
typedef struct ortis_fixed_check {
    const char *name;
    double low, high;
    uint32_t bit, enable;
} ortis_fixed_check;

/* Operands come before their users. Strings are not copied, and must outlive the IR. */
typedef struct ortis_fixed {
    ortis_scope *scope;
    const char *name;
    double time_step;
    const char *const *components; /* their labels */
    ORTIS_LIST(ortis_fixed_value) values;
    ORTIS_LIST(ortis_fixed_register) registers;
    ORTIS_LIST(ortis_fixed_check) checks;
    ortis_fixed_signals inputs, outputs;

    uint32_t component; /* the owner of the values made from now on */
    ortis_map known_values;
    ORTIS_LIST(int64_t) key;
} ortis_fixed;

/* The first values of every IR. */
enum { ORTIS_FIXED_FALSE, ORTIS_FIXED_TRUE, ORTIS_FIXED_ZERO };

ortis_fixed *ortis_fixed_create(ortis_scope *scope, const char *name, double time_step,
                                const char *const *components);

/* These return the value that reads the new input or register. A register holds until it is given a next. */
uint32_t ortis_fixed_add_input(ortis_fixed *f, ortis_fixed_signal signal, ortis_fixed_bounds bounds);
uint32_t ortis_fixed_add_register(ortis_fixed *f, ortis_fixed_signal signal, ortis_fixed_bounds bounds,
                                  int64_t initial);
void ortis_fixed_set_next(ortis_fixed *f, uint32_t register_value, uint32_t next, uint32_t enable);

uint32_t ortis_fixed_constant(ortis_fixed *f, int64_t constant);
/* Overwrites the terms. */
uint32_t ortis_fixed_sum(ortis_fixed *f, int64_t constant, ortis_fixed_term *terms, size_t count);
/* floor(a * 2^shift) */
uint32_t ortis_fixed_shift(ortis_fixed *f, uint32_t a, int shift);
uint32_t ortis_fixed_low_bits(ortis_fixed *f, uint32_t a, int count);
uint32_t ortis_fixed_narrow(ortis_fixed *f, uint32_t a, ortis_fixed_bounds bounds);
uint32_t ortis_fixed_not(ortis_fixed *f, uint32_t a);
/* A product, a comparison, an "and" or an "or". */
uint32_t ortis_fixed_binary(ortis_fixed *f, ortis_fixed_op op, uint32_t a, uint32_t b);
uint32_t ortis_fixed_select(ortis_fixed *f, uint32_t bit, uint32_t if_true, uint32_t if_false);
/* The same, where the caller can prove that the result lies within tighter bounds. */
uint32_t ortis_fixed_select_within(ortis_fixed *f, uint32_t bit, uint32_t if_true, uint32_t if_false,
                                   ortis_fixed_bounds within);
uint32_t ortis_fixed_pick(ortis_fixed *f, uint32_t index, const uint32_t *options, size_t count);

/* Makes in `to` the operation that `value` is in `from`, on the operands map[operand], with its owner and its
 * note. Not for inputs and registers. */
uint32_t ortis_fixed_remake(ortis_fixed *to, const ortis_fixed *from, uint32_t value, const uint32_t *map);

/* Copies one IR into another, in two stages. The first makes the registers, and returns a map of the values.
 * The second needs the inputs in that map, and fills in the rest. */
uint32_t *ortis_fixed_copy_registers(ortis_fixed *to, const ortis_fixed *from);
void ortis_fixed_copy_logic(ortis_fixed *to, const ortis_fixed *from, uint32_t *map);
void ortis_fixed_copy_output(ortis_fixed *to, ortis_fixed_signal output, const uint32_t *map);
ortis_fixed_check ortis_fixed_copy_check(ortis_fixed_check check, const uint32_t *map);

/* A copy without the values and registers that no output and no check depends on. */
ortis_fixed *ortis_fixed_prune(ortis_scope *scope, const ortis_fixed *from);

size_t ortis_fixed_count(const ortis_fixed *f, ortis_fixed_op op);

/* The bits of the narrowest word that holds all within the bounds. */
int ortis_fixed_bounds_width(ortis_fixed_bounds bounds);

static inline ortis_fixed_bounds ortis_fixed_bounds_of(const ortis_fixed *f, uint32_t value)
{
    return f->values.at[value].bounds;
}

static inline int ortis_fixed_width(const ortis_fixed *f, uint32_t value)
{
    return ortis_fixed_bounds_width(f->values.at[value].bounds);
}

static inline bool ortis_fixed_is_constant(const ortis_fixed *f, uint32_t value)
{
    return f->values.at[value].op == ORTIS_FIXED_CONSTANT;
}

static inline uint32_t ortis_fixed_less(ortis_fixed *f, uint32_t a, uint32_t b)
{
    return ortis_fixed_binary(f, ORTIS_FIXED_LESS, a, b);
}

/* floor(integer * 2^shift), for a result that fits. */
static inline int64_t ortis_shifted(int64_t integer, int shift)
{
    return shift < 0 ? integer >> -shift : (int64_t)((uint64_t)integer << shift);
}

#endif
