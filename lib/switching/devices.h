/* Free-standing devices, and the elements that stand for them in the linear network.
 *
 * The network never changes. An element is a source in it, held over the step, whose value x the lowering
 * solves for. With y the element's response, x is at its low bound and y > 0, or at its high bound and y < 0,
 * or between them and y = 0. */
#ifndef ORTIS_SWITCHING_DEVICES_H
#define ORTIS_SWITCHING_DEVICES_H

#include "model/model.h"
#include <ortis/switches.h>

typedef struct ortis_device {
    uint32_t anode, cathode;
    double resistance, drop;
    uint32_t closed, armed; /* bit signals */
    uint32_t component;
    uint32_t current; /* the signal that its ORTIS_LEAF_DEVICE stands for, once expanded */
} ortis_device;

typedef struct ortis_transformer {
    uint32_t p1, n1, p2, n2;
    double ratio;
    uint32_t component;
} ortis_transformer;

/* Two signals: a limit, and the bit that says whether there is one. */
typedef struct ortis_bound {
    uint32_t value, present;
} ortis_bound;

/* An emf whose admittance is below this, in siemens, drives no current. */
#define ORTIS_NO_ADMITTANCE 1e-11

typedef enum ortis_element_kind {
    ORTIS_ELEMENT_EMF,     /* x is an emf in a branch, and y the branch's current */
    ORTIS_ELEMENT_FLOW,    /* x is a current, and y is resistance * x + offset - the voltage across it */
    ORTIS_ELEMENT_RESISTOR /* x is an emf, equal to -offset times the branch's current */
} ortis_element_kind;

/* A branch that always carries `ratio` times an element's current. The element's x then stands for its own
 * emf plus `ratio` times this branch's, which only moves the nodes between the two. */
typedef struct ortis_follower {
    uint32_t branch;
    double ratio;
} ortis_follower;

typedef struct ortis_element {
    ortis_element_kind kind;
    uint32_t response; /* the signal that reads its current or voltage */
    ortis_bound low, high;
    uint32_t pinned; /* a bit signal: x is at its low bound, whatever y is */
    uint32_t offset; /* a signal */
    double resistance;
    uint32_t block; /* elements with one block number share a loop that has no inductor in it */
    uint32_t component;
    size_t cells;
    ortis_indices devices;
    ORTIS_LIST(ortis_follower) followers;
} ortis_element;

typedef struct ortis_devices {
    ORTIS_LIST(ortis_device) devices;
    ORTIS_LIST(ortis_transformer) transformers;
    ORTIS_LIST(ortis_element) elements;
    ortis_map trims;                       /* from a component and a parameter to its signal */
    ORTIS_LIST(ortis_switch_group) groups; /* from the lowering: for each element, the group that it leads */
} ortis_devices;

/* The model's devices, made on first use. NULL once anything has failed. */
ortis_devices *ortis_model_devices(ortis_model *model);

/* Lists an element, and returns the signal that reads its x. */
uint32_t ortis_model_add_element(ortis_model *model, ortis_element element);

/* Replaces the devices and transformers by branches, sources and elements. */
void ortis_model_expand_devices(ortis_model *model);

/* Refuses a parameter that is marked as tunable and that its component did not read as such. */
void ortis_model_check_tunables(const ortis_model *model, const ortis_circuit *circuit);

static inline size_t ortis_element_count(const ortis_model *model)
{
    return model->devices ? model->devices->elements.count : 0;
}

/* How many states an element can be in. */
size_t ortis_element_modes(const ortis_model *model, const ortis_element *element);

/* Refuses devices that would have to be decided together, and are too many for that. */
_Noreturn void ortis_refuse_modes(const ortis_model *model, const ortis_indices *devices);

static inline bool ortis_is_false(const ortis_ir *ir, uint32_t bit)
{
    return ir->values.at[bit].op == ORTIS_OP_CONSTANT && ir->values.at[bit].constant == 0;
}

/* The max or min of a value and a bound, where there is one. */
static inline uint32_t ortis_bounded(ortis_ir *ir, ortis_op op, uint32_t value, ortis_bound bound)
{
    return ortis_ir_select(ir, bound.present, ortis_ir_binary(ir, op, value, bound.value), value);
}

#endif
