/* The builder: a circuit is a list of components between named nodes.
 *
 * Every call returns the circuit. The first error sticks and later calls do nothing, so one check at the end
 * is enough. Strings are copied. Values are in SI units. Node "0" is ground. */
#ifndef ORTIS_CIRCUIT_H
#define ORTIS_CIRCUIT_H

#include <ortis/model.h>

ORTIS_BEGIN_DECLS

typedef struct ortis_circuit ortis_circuit;

/* Names, labels and nodes are letters, digits and underscores, at most this many. */
enum { ORTIS_MAX_NAME = 120 };

/* The name prefixes the generated files and symbols, so it does not start with a digit.
 * Returns NULL when memory runs out; every function takes that as a circuit with ORTIS_ERROR_MEMORY. */
ORTIS_API ortis_circuit *ortis_circuit_create(const char *name);
ORTIS_API void ortis_circuit_destroy(ortis_circuit *circuit);

/* Adds a component of any type, which must outlive the circuit. Nodes and parameters are in the type's order;
 * parameters left off the end take their defaults. */
ORTIS_API ortis_circuit *ortis_circuit_add(ortis_circuit *circuit, const ortis_component_type *type,
                                           const char *label, const char *const *nodes, size_t node_count,
                                           const double *parameters, size_t parameter_count);

/* Changes one parameter of a component. Solvers that are already compiled keep the old value. */
ORTIS_API ortis_circuit *ortis_circuit_set(ortis_circuit *circuit, const char *label, const char *parameter,
                                           double value);

/* Drives an input, such as "inv_sw_ctrl[0]", from an output, such as "pwm_out" or "v_3". The input then
 * leaves the solver's interface. Voltages and currents are read as they were at the start of the step. The
 * names are checked when the circuit is compiled. */
ORTIS_API ortis_circuit *ortis_circuit_connect(ortis_circuit *circuit, const char *output, const char *input);

/* Makes a gate, or an array of gates, a number: the fraction of the step for which it is on. A gate that
 * is connected to such a fraction, as the PWM block gives, needs no call. */
ORTIS_API ortis_circuit *ortis_circuit_make_fractional(ortis_circuit *circuit, const char *gate);

/* Lets a source value, a gain or a resistance change in the generated solver. It gets the input
 * <label>_<parameter>_trim, which is added to its value; the sum is kept from `low` to `high`. */
ORTIS_API ortis_circuit *ortis_circuit_make_tunable(ortis_circuit *circuit, const char *label,
                                                    const char *parameter, double low, double high);

/* A component as it was added, with the defaults filled in. It is valid until the circuit changes. */
typedef struct ortis_component_view {
    const char *label;
    const ortis_component_type *type;
    const char *const *nodes;
    size_t node_count;
    const double *parameters;
    size_t parameter_count;
} ortis_component_view;

ORTIS_API const char *ortis_circuit_name(const ortis_circuit *circuit);
ORTIS_API size_t ortis_circuit_component_count(const ortis_circuit *circuit);
/* The index of the component with this label, or ORTIS_NONE. */
ORTIS_API size_t ortis_circuit_find(const ortis_circuit *circuit, const char *label);
/* All zero past the end. */
ORTIS_API ortis_component_view ortis_circuit_component(const ortis_circuit *circuit, size_t index);

/* The first error, its message, and the label of the component at fault. The strings belong to the circuit
 * and are empty when there is nothing to say. */
ORTIS_API ortis_status ortis_circuit_status(const ortis_circuit *circuit);
ORTIS_API const char *ortis_circuit_message(const ortis_circuit *circuit);
ORTIS_API const char *ortis_circuit_culprit(const ortis_circuit *circuit);

ORTIS_END_DECLS
#endif
