/* What the files of the lowering share. Each value is made when it is first asked for. */
#ifndef ORTIS_LOWER_LOWERING_H
#define ORTIS_LOWER_LOWERING_H

#include "lower/lower.h"

/* The time within a step at which a signal reads the network. Drivers of inputs read it at the start, held
 * sources in the middle, and outputs and memories at the end. */
typedef enum ortis_instant { ORTIS_AT_START, ORTIS_AT_MIDDLE, ORTIS_AT_END, ORTIS_INSTANTS } ortis_instant;

/* A state whose next value is a signal at an instant or, if `extrapolated`, that leaf half a step later. */
typedef struct ortis_pending {
    uint32_t state, signal;
    ortis_instant instant;
    bool extrapolated;
} ortis_pending;

/* A gate that is on for a fraction of the step. Each is a value of the IR. */
typedef struct ortis_timed_gate {
    uint32_t bit;        /* stands for the gate, and is what it mostly is */
    uint32_t start, end; /* the bits before and after its edge */
    uint32_t edge;       /* when that is, as a share of the step; 1 if there is none */
} ortis_timed_gate;

typedef struct ortis_lowering {
    const ortis_network *network;
    const ortis_model *model;
    const ortis_step_map *map;
    ortis_scope *scope;
    ortis_ir *ir;

    uint32_t *signals[ORTIS_INSTANTS];
    uint32_t *inputs, *memories;
    /* For each column: in this step, at its end, and in the step before. */
    uint32_t *columns, *ends, *previous;
    bool *can_block;          /* for each column */
    uint32_t *branch_numbers; /* within their components */
    ortis_map capacitors;     /* from a pair of nodes to the column of a capacitor between them */
    ortis_map state_names;
    ORTIS_LIST(ortis_pending) pending;
    ortis_indices trail; /* the signals being lowered, outermost first */
    ORTIS_LIST(ortis_timed_gate) timed_gates;
    ortis_map gate_of_bit, averages;
    ortis_indices stand_ins; /* room for averaging: ORTIS_NONE for each value, between uses */
    ORTIS_LIST(bool) timed;  /* likewise, false */
    struct ortis_solving *solving;
} ortis_lowering;

uint32_t ortis_lower_signal(ortis_lowering *l, uint32_t signal, ortis_instant instant);
/* Returns the value that reads a new state, which takes its next value from `source`. */
uint32_t ortis_lower_state(ortis_lowering *l, const char *name, const char *unit, double initial,
                           ortis_pending source);

/* Makes the network's states and their next values. It comes first. */
void ortis_lower_network(ortis_lowering *l);

/* The signal is a voltage or a current. */
uint32_t ortis_lower_quantity(ortis_lowering *l, uint32_t signal, ortis_instant instant);
uint32_t ortis_lower_extrapolation(ortis_lowering *l, uint32_t signal);
uint32_t ortis_lower_blocking(ortis_lowering *l, uint32_t branch);

/* A state at the start of the step, or a source during it. */
uint32_t ortis_lower_column(ortis_lowering *l, uint32_t column);
/* The same, as it would be if no held source changed. */
uint32_t ortis_lower_unchanged(ortis_lowering *l, uint32_t column);

/* Groups the elements. It comes before anything is lowered. */
void ortis_lower_prepare_elements(ortis_lowering *l);
uint32_t ortis_lower_solved(ortis_lowering *l, const ortis_leaf *leaf);

/* The bit that stands for a gate which is on for this fraction of the step. */
uint32_t ortis_lower_timed_gate(ortis_lowering *l, const char *name, uint32_t fraction);
/* A value averaged over the step, as its timed gates switch. */
uint32_t ortis_lower_average(ortis_lowering *l, uint32_t value);

#endif
