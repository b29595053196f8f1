/* What the builder has recorded. */
#ifndef ORTIS_CIRCUIT_CIRCUIT_H
#define ORTIS_CIRCUIT_CIRCUIT_H

#include "base/map.h"

enum { ORTIS_GROUND = 0 };
enum { ORTIS_MAX_COMPONENTS = 1000000, ORTIS_MAX_NODES = 1000000 };

/* The values that a tunable parameter may take. */
typedef struct ortis_tunable {
    size_t parameter;
    double low, high;
} ortis_tunable;

typedef struct ortis_component {
    const char *label;
    const ortis_component_type *type; /* the circuit's own copy, in this version's layout */
    ortis_node *terminals;
    const char **node_names;
    size_t terminal_count;
    double *parameters;
    size_t parameter_count;
    ORTIS_LIST(ortis_tunable) tunables;
    const char *part; /* its name, or NULL */
} ortis_component;

typedef struct ortis_connection {
    const char *output, *input;
} ortis_connection;

struct ortis_circuit {
    ortis_scope scope;
    const char *name;
    ORTIS_LIST(const char *) nodes;
    ORTIS_LIST(ortis_component) components;
    ORTIS_LIST(ortis_connection) connections;
    ORTIS_LIST(const char *) fractional_gates;
    ORTIS_LIST(const ortis_component_type *) types;
    ortis_map node_names, labels, type_addresses;
};

/* These leave the guard with a message for the user. */

void ortis_require_name(ortis_scope *scope, const char *label, const char *what, const char *name);

/* A checked copy of a descriptor. */
const ortis_component_type *ortis_type_read(ortis_scope *scope, const char *label,
                                            const ortis_component_type *type);
void ortis_type_check_terminals(ortis_scope *scope, const ortis_component *component);
void ortis_type_check_parameter(ortis_scope *scope, const ortis_component *component, size_t index,
                                double value);
/* Gives the component these parameters, followed by the defaults of the rest. */
void ortis_type_bind_parameters(ortis_scope *scope, ortis_component *component, const double *parameters,
                                size_t count);

#endif
