/* How each device is to enter the network: by itself as an emf or a current, or as part of a cell.
 *
 * An island is a set of nodes that capacitors, sources and small resistors tie together. A cell is a set of
 * devices between two islands, with an inductance in series. */
#ifndef ORTIS_SWITCHING_PLAN_H
#define ORTIS_SWITCHING_PLAN_H

#include "switching/devices.h"
#include "switching/tree.h"

/* A way through a cell's devices, from one of its terminals to `to`. It is the path `before` and one more
 * device, which it passes from anode to cathode if `forward`. */
typedef struct ortis_path {
    uint32_t from, to, before, device;
    bool forward;
    double resistance;
    /* If just two paths cross between the same terminals, the second names the first, and has the share of
     * the current and the resistance that it would have beside it. */
    uint32_t twin;
    double share, joint_resistance;
} ortis_path;
typedef ORTIS_LIST(ortis_path) ortis_paths;

/* What keeps the voltages between a cell's terminals from falling to zero. */
typedef enum ortis_bus {
    ORTIS_BUS_FREE,     /* nothing */
    ORTIS_BUS_SUPPLIED, /* constant sources, unless they are overloaded */
    ORTIS_BUS_CHARGED   /* that nothing but diodes charges it, and nothing but resistors discharges it */
} ortis_bus;

typedef struct ortis_cell {
    ortis_indices devices, terminals, inner_nodes;
    uint32_t p, n;         /* a terminal on each island; the cell's current counts from p to n */
    ortis_paths paths;     /* with the current */
    ortis_paths backs;     /* against it */
    uint32_t upper, lower; /* the devices of a leg; ORTIS_NONE in any other cell */
    ortis_bus bus;
    double least_resistance; /* of its devices */
    double impedance;        /* the greatest between two terminals on one island */
    double loaded_impedance; /* that a loop through it meets, were all cells to carry the same */
    bool doubtful;           /* its devices may well share the current, or close a loop, in normal work */
    bool taken;
    uint32_t leader; /* the first cell that is in series with it, which may be itself */
    double ratio;    /* of its current to the leader's */
} ortis_cell;

typedef struct ortis_plan_edge {
    double impedance; /* over one step */
    bool stiff;       /* it holds its voltage, as far as the inductors around it can tell */
    bool in_tree;
    ortis_terms loop; /* of a link, over the tree's edges */
    ortis_terms cut;  /* of an edge in the tree, over the links */
} ortis_plan_edge;

/* The edges are the branches, the transformers, the flows, the devices and the cells, in that order. */
typedef struct ortis_plan {
    ortis_model *model;
    ortis_scope *scope;
    ortis_plan_edge *edges;
    uint32_t first_transformer, first_flow, first_device, first_cell;
    ortis_tree tree;
    uint32_t *islands;        /* disjoint sets of nodes */
    uint32_t *blocks;         /* disjoint sets of devices */
    uint32_t *cell_of_device; /* or ORTIS_NONE */
    ORTIS_LIST(ortis_cell) cells;
} ortis_plan;

ortis_plan *ortis_plan_create(ortis_model *model);

/* The way through the tree between two nodes of one island. */
typedef struct ortis_span {
    double impedance; /* at least the true one */
    bool has_voltage; /* a capacitor or a source is on it */
} ortis_span;

ortis_span ortis_plan_span(ortis_plan *plan, uint32_t p, uint32_t n);

/* Lists the sets of devices that could be cells, with their paths. None is taken yet. */
void ortis_plan_find_cells(ortis_plan *plan);

/* Sets each cell's bus, and its upper and lower device. Drops those that short their bus in normal work. */
void ortis_plan_weigh_buses(ortis_plan *plan);

/* Sets the loaded impedance of the cells that are taken. */
void ortis_plan_load_buses(ortis_plan *plan);

/* Whether a terminal is on the island of p. */
bool ortis_is_near(const ortis_plan *plan, const ortis_cell *cell, uint32_t node);

/* Whether an island of this impedance gives way to a cell's current. */
bool ortis_is_weak(const ortis_cell *cell, double impedance);

/* Whether a path crosses its cell from p's island to n's (1) or the other way (-1), or neither (0). */
int ortis_path_direction(const ortis_plan *plan, const ortis_cell *cell, const ortis_path *path);
/* Whether it returns to the island that it left. */
bool ortis_path_is_loop(const ortis_plan *plan, const ortis_cell *cell, const ortis_path *path);

/* Adds the branches, sources and elements of the cells that are taken. */
void ortis_plan_expand_cells(ortis_plan *plan);

#endif
