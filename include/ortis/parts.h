/* Splits a solver into parts that run side by side, on several processors or FPGAs, and exchange a few words
 * once in each step. Nothing is delayed or approximated: the parts give the results of the whole. */
#ifndef ORTIS_PARTS_H
#define ORTIS_PARTS_H

#include <ortis/fpga.h>
#include <ortis/simulation.h>

ORTIS_BEGIN_DECLS

typedef struct ortis_parts ortis_parts;

enum { ORTIS_MAX_PARTS = 1024 };

/* Puts a component into the part of this name. Once one component has a part, each needs exactly one. */
ORTIS_API ortis_circuit *ortis_circuit_assign(ortis_circuit *circuit, const char *label, const char *part);
/* The part that the component at this index is assigned to, or NULL. */
ORTIS_API const char *ortis_circuit_assignment(const ortis_circuit *circuit, size_t index);

/* A field left at zero takes its default. */
typedef struct ortis_parts_options {
    size_t size; /* sizeof(ortis_parts_options) */
    /* By default the parts that the circuit assigns. If it assigns none, or if this is 1, ortis chooses this
     * many, named part0, part1 and so on. */
    size_t count;
    /* Splits this hardware of the solver, in place of its step in double precision. It must outlive the
     * parts. The fields below are for hardware alone. */
    const ortis_hardware *hardware;
    size_t multipliers;  /* folds each part onto at most this many */
    size_t link_latency; /* in clocks, for the planned step and for the top level's links */
    size_t link_width;   /* the bits that a link carries in a clock; by default a whole message */
    size_t link_timeout; /* clocks beyond the planned step that make an overrun; by default 256 */
    double link_stalls;  /* the chance that a link of the top level holds a message up for another clock */
} ortis_parts_options;

/* For C: ortis_parts_create(circuit, solver, &ORTIS_PARTS_OPTIONS(.count = 4)) */
#define ORTIS_PARTS_OPTIONS(...) ((ortis_parts_options){.size = sizeof(ortis_parts_options), __VA_ARGS__})

/* Cuts the solver that was compiled from this circuit. The solver must outlive the parts, which keep nothing
 * of the circuit. The options may be NULL. NULL is parts with ORTIS_ERROR_MEMORY. */
ORTIS_API ortis_parts *ortis_parts_create(const ortis_circuit *circuit, const ortis_solver *solver,
                                          const ortis_parts_options *options);
ORTIS_API void ortis_parts_destroy(ortis_parts *parts);

ORTIS_API ortis_status ortis_parts_status(const ortis_parts *parts);
ORTIS_API const char *ortis_parts_message(const ortis_parts *parts);
ORTIS_API const char *ortis_parts_culprit(const ortis_parts *parts);

/* The cost of a part. The last two are 0 unless it is hardware. */
typedef struct ortis_part {
    const char *name;
    size_t components, states;
    size_t operations;  /* in a step; in hardware, products of 25 x 18 bits */
    size_t multipliers; /* that those run on */
    size_t clocks;      /* that a step takes, without the wait for words */
} ortis_part;

/* One direction between two parts. It carries one message a step: a tag, and then these words. */
typedef struct ortis_link {
    size_t sender, receiver;
    size_t words, bits;
    size_t tag_bits;
} ortis_link;

/* Failed parts are empty. The records belong to the parts, and an index past the end gives NULL. */
ORTIS_API size_t ortis_parts_count(const ortis_parts *parts);
ORTIS_API size_t ortis_parts_link_count(const ortis_parts *parts);
ORTIS_API const ortis_part *ortis_parts_part(const ortis_parts *parts, size_t index);
ORTIS_API const ortis_link *ortis_parts_link(const ortis_parts *parts, size_t index);

/* The clocks of the shortest step of hardware, with the links of the options; otherwise 0. */
ORTIS_API size_t ortis_parts_clocks(const ortis_parts *parts);

/* The part that has the IR's component or output with this index, or ORTIS_NONE. A component's inputs and
 * outputs are with it, and a node's voltage is with the part that knows most about it. */
ORTIS_API size_t ortis_parts_of_component(const ortis_parts *parts, size_t index);
ORTIS_API size_t ortis_parts_of_output(const ortis_parts *parts, size_t index);

/* A target for ortis_solver_emit on the parts' solver: "c", "mpi" or "ir" or, for hardware, "hls", "cycle" or
 * "verilog". It writes each part's own files, and a top level. Failed parts give a target that fails with
 * their message. NULL for another name. */
ORTIS_API const ortis_emitter *ortis_parts_emitter(const ortis_parts *parts, const char *name);

/* An engine for ortis_simulation_create on the parts' solver: "native" or "interpreter" or, for hardware,
 * "fixed", "hls", "cycle" or "verilog". For another name, or failed parts, one that fails to start. The parts
 * must outlive the simulation. */
ORTIS_API const ortis_engine *ortis_parts_engine(const ortis_parts *parts, const char *name);

ORTIS_END_DECLS
#endif
