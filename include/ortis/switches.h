/* Free-standing switches, diodes and transformers, and parameters that change in the generated solver. */
#ifndef ORTIS_SWITCHES_H
#define ORTIS_SWITCHES_H

#include <ortis/circuit.h>

ORTIS_BEGIN_DECLS

/* ---- Components ---- */

/* Open, or a forward voltage in series with a resistance. */
ORTIS_API ortis_circuit *ortis_circuit_add_diode(ortis_circuit *circuit, const char *label, const char *anode,
                                                 const char *cathode, double resistance,
                                                 double forward_voltage);

/* Open, or a resistance in both directions. Input: sw. */
ORTIS_API ortis_circuit *ortis_circuit_add_switch(ortis_circuit *circuit, const char *label, const char *p,
                                                  const char *n, double resistance);

/* A resistance when on. When off, a diode from source to drain. Input: sw. */
ORTIS_API ortis_circuit *ortis_circuit_add_transistor(ortis_circuit *circuit, const char *label,
                                                      const char *drain, const char *source,
                                                      double resistance, double forward_voltage);

/* A diode while its gate is on, and from then until its current ends; otherwise open. Input: sw.
 * Output: current. */
ORTIS_API ortis_circuit *ortis_circuit_add_thyristor(ortis_circuit *circuit, const char *label,
                                                     const char *anode, const char *cathode,
                                                     double resistance, double forward_voltage);

/* v(p1) - v(n1) = ratio * (v(p2) - v(n2)), with no loss and no storage. */
ORTIS_API ortis_circuit *ortis_circuit_add_ideal_transformer(ortis_circuit *circuit, const char *label,
                                                             const char *p1, const char *n1, const char *p2,
                                                             const char *n2, double ratio);

/* ---- The model API, for component types that contain such devices ---- */

/* While `closed`, a resistance. Otherwise, while `armed`, a diode with that resistance. Otherwise open.
 * Returns the current from anode to cathode, for outputs and memories. */
ORTIS_API ortis_signal ortis_model_device(ortis_model *model, ortis_node anode, ortis_node cathode,
                                          double resistance, double forward_voltage, ortis_signal closed,
                                          ortis_signal armed);

ORTIS_API void ortis_model_transformer(ortis_model *model, ortis_node p1, ortis_node n1, ortis_node p2,
                                       ortis_node n2, double ratio);

/* Parameter `index` of the component, as a signal: a constant, unless the user has made it tunable. Only
 * parameters that `build` reads through one of these two calls can be tuned. */
ORTIS_API ortis_signal ortis_model_parameter(ortis_model *model, size_t index);
/* A resistor whose resistance is parameter `index`. */
ORTIS_API ortis_branch ortis_model_parameter_resistor(ortis_model *model, ortis_node p, ortis_node n,
                                                      size_t index);

/* ---- How the devices are grouped ---- */

/* Devices that need more combinations of states than this to be decided together are refused. */
enum { ORTIS_MAX_MODES = 4096 };

/* Devices that are decided together. */
typedef struct ortis_switch_group {
    const char *const *labels;
    size_t label_count;
    size_t cells;        /* sets of devices that act as one, such as a leg */
    size_t modes;        /* combinations of states, each solved when the circuit is compiled */
    size_t coefficients; /* in the tables of those modes */
    size_t rounds;       /* how often a step solves it: more than once if it takes turns with other groups */
} ortis_switch_group;

typedef struct ortis_switch_groups ortis_switch_groups;

/* The groups that compiling the circuit with this time step gives. NULL has ORTIS_ERROR_MEMORY. */
ORTIS_API ortis_switch_groups *ortis_switch_groups_create(const ortis_circuit *circuit, double time_step);
ORTIS_API void ortis_switch_groups_destroy(ortis_switch_groups *groups);
ORTIS_API ortis_status ortis_switch_groups_status(const ortis_switch_groups *groups);
ORTIS_API const char *ortis_switch_groups_message(const ortis_switch_groups *groups);
/* The groups in turn; NULL past the last. */
ORTIS_API const ortis_switch_group *ortis_switch_groups_at(const ortis_switch_groups *groups, size_t index);

ORTIS_END_DECLS
#endif
