/* The physics of a whole circuit, as its components have stated it.
 *
 * Signals are values of an IR of their own, in which ORTIS_OP_INPUT reads a leaf. */
#ifndef ORTIS_MODEL_MODEL_H
#define ORTIS_MODEL_MODEL_H

#include "circuit/circuit.h"
#include "ir/ir.h"

/* How deeply signals may nest, through connections too. Passes recurse over them. */
enum { ORTIS_MAX_NESTING = 1000 };

typedef enum ortis_branch_kind { ORTIS_RESISTIVE, ORTIS_INDUCTIVE, ORTIS_CAPACITIVE } ortis_branch_kind;

/* v(p) - v(n) + emf = resistance * i + storage * di/dt, or for a capacitor i = storage * d(v(p) - v(n))/dt.
 */
typedef struct ortis_model_branch {
    ortis_branch_kind kind;
    uint32_t p, n;
    double resistance, storage, initial;
    uint32_t emf; /* a signal */
    uint32_t component;
} ortis_model_branch;

typedef struct ortis_model_coupling {
    uint32_t first, second;
    double inductance;
} ortis_model_coupling;

/* A current taken out of p and delivered to n. */
typedef struct ortis_model_flow {
    uint32_t p, n, signal, component;
} ortis_model_flow;

typedef struct ortis_model_clamp {
    uint32_t branch, low, high;
} ortis_model_clamp;

typedef enum ortis_leaf_kind {
    ORTIS_LEAF_VOLTAGE,  /* of node a over node b */
    ORTIS_LEAF_CURRENT,  /* of branch a */
    ORTIS_LEAF_INPUT,    /* input a; the signal b drives it, unless that is ORTIS_NONE */
    ORTIS_LEAF_MEMORY,   /* memory a */
    ORTIS_LEAF_BLOCKING, /* the emf that would bring the current of branch a to zero in this step */
    ORTIS_LEAF_SOLVED,   /* what the lowering solves for element a */
    ORTIS_LEAF_DEVICE,   /* the current of free-standing device a */
} ortis_leaf_kind;

typedef struct ortis_leaf {
    ortis_leaf_kind kind;
    uint32_t a, b;
} ortis_leaf;

typedef struct ortis_model_store {
    const char *name;
    double initial;
    uint32_t next; /* a signal */
} ortis_model_store;

typedef struct ortis_model_junction {
    const char *name;
    uint32_t component; /* ORTIS_NONE for the circuit's own nodes */
    uint32_t repeats;   /* later inner nodes that asked for the same name */
} ortis_model_junction;

struct ortis_model {
    ortis_scope *scope;
    ortis_ir *signals; /* also holds the name, the time step and the labels */
    ORTIS_LIST(ortis_leaf) leaves;
    ORTIS_LIST(ortis_model_junction) nodes;
    ORTIS_LIST(ortis_model_branch) branches;
    ORTIS_LIST(ortis_model_coupling) couplings;
    ORTIS_LIST(ortis_model_flow) flows;
    ORTIS_LIST(ortis_model_clamp) cells;
    ORTIS_LIST(ortis_model_store) memories;
    struct ortis_devices *devices; /* free-standing switches; NULL if there are none */
    ortis_ports inputs, outputs;   /* their values are signals */

    const ortis_component *component; /* the one being built */
    const char *prefix;               /* of its names: its label, and then the path to the included part */
    size_t depth, included;           /* how deep that part lies, and how many parts there have been */
    ortis_map known_leaves, fields, node_names, memory_names, input_names, output_names;
    ortis_map fractions; /* the signals published with the unit "step", which may drive gates */
};

/* Builds every component and makes the connections. */
ortis_model *ortis_model_create(ortis_scope *scope, const ortis_circuit *circuit, double time_step);

void ortis_model_check_couplings(ortis_model *model);

/* Turns each cell into an emf and the currents that it draws. The cells stay listed. */
void ortis_model_expand_cells(ortis_model *model);

/* The signal that reads a leaf. */
uint32_t ortis_model_leaf(ortis_model *model, ortis_leaf leaf, ortis_type type);
/* The leaf that a signal reads, or NULL if it is an operation. */
ortis_leaf *ortis_model_leaf_of(const ortis_model *model, uint32_t signal);

const char *ortis_model_label(const ortis_model *model, uint32_t component);

/* Checks for the public API. Each refuses the component if it fails, and is false once anything has. */
bool ortis_model_usable(const ortis_model *model);
bool ortis_model_require(ortis_model *model, bool holds, const char *complaint);
bool ortis_model_are_nodes(ortis_model *model, ortis_node p, ortis_node n);
/* A user's signal as a number, or of its own type. ORTIS_ZERO if it is not valid. */
uint32_t ortis_model_real(ortis_model *model, ortis_signal signal);
uint32_t ortis_model_typed(ortis_model *model, ortis_signal signal, ortis_type type);

/* Lets a signal drive an input. `source` names the signal in messages. */
void ortis_model_wire(ortis_model *model, uint32_t input, ortis_signal signal, const char *source);

/* Publishes a node of the circuit as the output v_<name>. */
void ortis_model_publish_node(ortis_model *model, uint32_t node);

#endif
