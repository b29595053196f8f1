/* The parts of a step in fixed point. They are cut after the word lengths are chosen, and every sum there is
 * exact, so they give the bits of the whole. */
#ifndef ORTIS_PARTS_HARDWARE_SPLIT_H
#define ORTIS_PARTS_HARDWARE_SPLIT_H

#include "fpga/hardware.h"
#include "parts/division.h"

/* A message's tag is the generation above the number of the step, under a sign bit that is 0. */
enum { ORTIS_TAG_BITS = 32, ORTIS_TAG_STEP_BITS = 6 };

/* The edge's inputs are `inputs` and then the kept states. Its outputs are the words that it sends, and then
 * the values that it hands to the core, which would otherwise repeat their products. The core's inputs are
 * `inputs`, the words that it receives and the handed values. Its outputs are `outputs` and then the kept
 * states, as they were at the start of the step.
 *
 * The clocked part has the handshake of a design, and then `inputs` and `outputs`. Its further outputs are
 * `overrun` and `mismatch`, and then come the links. */
typedef struct ortis_hardware_part {
    const char *name;                      /* the circuit's, and then the part's */
    ortis_indices inputs, outputs, checks; /* in the whole */
    ortis_indices kept, handed;            /* values of the whole */
    ortis_schedule edge, core, whole;
} ortis_hardware_part;

/* Among the ports of the clocked parts: `valid`, which the tag and the words follow, and `ready`. */
typedef struct ortis_link_ports {
    size_t valid_out, ready_in; /* of the sender */
    size_t valid_in, ready_out; /* of the receiver */
    size_t beats;               /* the clocks that a message occupies the link for */
} ortis_link_ports;

typedef struct ortis_hardware_split {
    const ortis_hardware *hardware;
    ortis_parts_options options;
    ortis_division division;
    ortis_hardware_part *parts;
    ortis_link_ports *ports; /* for each route */
    size_t clocks;           /* of a step, if no link stalls */
} ortis_hardware_split;

/* Makes and schedules the parts' edges and cores. */
ortis_hardware_split *ortis_hardware_split_create(ortis_scope *scope, const ortis_circuit *circuit,
                                                  const ortis_parts_options *options);
/* Joins each edge and core into a clocked part with its links. */
void ortis_hardware_split_add_links(ortis_scope *scope, ortis_hardware_split *split);

/* The parts' edges and cores as one step, with the ports and checks of the whole. */
const ortis_fixed *ortis_hardware_split_rejoin(ortis_scope *scope, const ortis_hardware_split *split);

#endif
