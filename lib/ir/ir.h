/* The IR's storage, and the builder that every pass makes values with.
 *
 * The builder folds constants and returns an existing value where there is an equal one. It never leaves the
 * guard: once its scope has failed it returns ORTIS_ZERO, so end a pass with ortis_check. */
#ifndef ORTIS_IR_IR_H
#define ORTIS_IR_IR_H

#include "base/map.h"
#include <ortis/ir.h>

typedef ORTIS_LIST(ortis_port) ortis_ports;

struct ortis_ir {
    ortis_scope *scope;
    const char *name;
    double time_step;
    ORTIS_LIST(ortis_value) values;
    ORTIS_LIST(ortis_state) states;
    ORTIS_LIST(ortis_table) tables;
    ORTIS_LIST(const char *) components;
    ortis_ports inputs, outputs;
    ortis_map input_names, output_names;

    uint32_t component; /* the owner of the values made from now on */
    ortis_map known_values, known_tables;
    ORTIS_LIST(char) key;
};

/* Value 0 of every IR is the real constant 0. */
enum { ORTIS_ZERO = 0 };
enum { ORTIS_MAX_VALUES = 8000000 };

typedef struct ortis_term {
    uint32_t value;
    double weight;
} ortis_term;
typedef ORTIS_LIST(ortis_term) ortis_terms;

/* An empty IR. This and the "add" functions are for passes, and may leave the guard. */
ortis_ir *ortis_ir_create(ortis_scope *scope, const char *name, double time_step);
/* Appends a copy of the port to the inputs or the outputs. An input gets its ORTIS_OP_INPUT. */
uint32_t ortis_ir_add_input(ortis_ir *ir, const ortis_port *port);
void ortis_ir_add_output(ortis_ir *ir, const ortis_port *port, uint32_t value);
/* Whether a port is a later element of the same array as the port before it. */
bool ortis_continues_array(const ortis_ports *ports, size_t index);
/* Returns the value that reads the new state, which keeps its value until ortis_ir_set_next. */
uint32_t ortis_ir_add_state(ortis_ir *ir, const char *name, const char *unit, ortis_type type,
                            double initial);
void ortis_ir_set_next(ortis_ir *ir, uint32_t state_value, uint32_t next);

uint32_t ortis_ir_constant(ortis_ir *ir, ortis_type type, double constant);
uint32_t ortis_ir_leaf(ortis_ir *ir, ortis_op op, ortis_type type, size_t index);
/* Sorts and merges the terms in place. A sum of sums is not flattened: the grouping decides the rounding. */
uint32_t ortis_ir_sum(ortis_ir *ir, double constant, ortis_term *terms, size_t count);
uint32_t ortis_ir_sum2(ortis_ir *ir, double a_weight, uint32_t a, double b_weight, uint32_t b);
uint32_t ortis_ir_unary(ortis_ir *ir, ortis_op op, uint32_t a);
uint32_t ortis_ir_binary(ortis_ir *ir, ortis_op op, uint32_t a, uint32_t b);
uint32_t ortis_ir_select(ortis_ir *ir, uint32_t bit, uint32_t if_true, uint32_t if_false);
uint32_t ortis_ir_lookup(ortis_ir *ir, const ortis_table *table, uint32_t a);

/* Makes in `to` the operation that `value` is in `from`, on the operands map[operand]. Not for inputs and
 * states. */
uint32_t ortis_ir_remake(ortis_ir *to, const ortis_ir *from, uint32_t value, const uint32_t *map);

/* A pass's hook: the value in `to` that replaces `value` of `from`, or ORTIS_NONE to keep it.
 * map[] holds the replacements of all inputs, all live states and all earlier live values. */
typedef uint32_t ortis_rewriter(ortis_ir *to, const ortis_ir *from, uint32_t value, const uint32_t *map,
                                void *context);

/* A self-contained copy, without the values and states that no output depends on. The hook may be NULL. */
ortis_ir *ortis_ir_rewrite(ortis_scope *scope, const ortis_ir *from, ortis_rewriter *hook, void *context);

/* A copy without the values that nothing needs. Every state stays, in its place. */
ortis_ir *ortis_ir_sweep(ortis_scope *scope, const ortis_ir *from);

/* Fails unless operands precede their users, types agree, every number is finite and no two states
 * have one name. */
void ortis_ir_verify(ortis_scope *scope, const ortis_ir *ir);

#endif
