/* What the files that turn a cell's devices into one branch share.
 *
 * The branch runs from p to n, with the least resistance of any path, and the devices bound its emf. Where
 * the path that conducts has other terminals, flows move the current there. */
#ifndef ORTIS_SWITCHING_CELLS_H
#define ORTIS_SWITCHING_CELLS_H

#include "switching/plan.h"

/* All that is not a size is a signal. */
typedef struct ortis_expansion {
    ortis_plan *plan;
    ortis_model *model;
    ortis_ir *ir;
    uint32_t yes, no;
    ortis_indices faults;    /* the bits that raise the flag */
    uint32_t *node_voltages; /* for each inner node, or ORTIS_NONE */

    const ortis_cell *cell; /* the one being built */
    double resistance;
    uint32_t current;
} ortis_expansion;

typedef struct ortis_bounds {
    ortis_bound low, high;
} ortis_bounds;

/* Each adds the cell's flows and its devices' currents, and returns the bounds of its emf. */
ortis_bounds ortis_expand_leg(ortis_expansion *x);
ortis_bounds ortis_expand_routes(ortis_expansion *x);

/* What a path across the cell offers as the emf at a current, before its forward voltages: three terms. */
void ortis_path_offer(const ortis_expansion *x, const ortis_path *path, uint32_t current, ortis_term *terms);

/* Takes a current from a terminal, where the branch has taken it from p or n. */
void ortis_draw_from(const ortis_expansion *x, uint32_t node, uint32_t current);

/* Returns the bit that a loop conducts, which also raises the flag. */
uint32_t ortis_flag_loop(ortis_expansion *x, ortis_bound drive);

static inline uint32_t ortis_both(const ortis_expansion *x, uint32_t a, uint32_t b)
{
    return ortis_ir_binary(x->ir, ORTIS_OP_AND, a, b);
}

static inline uint32_t ortis_either(const ortis_expansion *x, uint32_t a, uint32_t b)
{
    return ortis_ir_binary(x->ir, ORTIS_OP_OR, a, b);
}

static inline uint32_t ortis_voltage_between(const ortis_expansion *x, uint32_t p, uint32_t n)
{
    return ortis_model_voltage(x->model, (ortis_node){p}, (ortis_node){n}).id;
}

static inline ortis_device *ortis_device_at(const ortis_expansion *x, uint32_t index)
{
    return &x->model->devices->devices.at[index];
}

#endif
