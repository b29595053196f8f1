/* The fluent builder. */
#include "circuit/circuit.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

/* The arguments of a public call, on their way through the guard. */
typedef struct request {
    ortis_circuit *circuit;
    const char *label, *name;
    const ortis_component_type *type;
    const char *const *nodes;
    size_t node_count;
    const double *parameters;
    size_t parameter_count;
} request;

static ortis_circuit *serve(void (*work)(ortis_scope *, void *), request *r)
{
    if (r->circuit)
        ortis_guard(&r->circuit->scope, work, r);
    return r->circuit;
}

static ortis_node find_node(ortis_circuit *circuit, const char *label, const char *name)
{
    ortis_scope *scope = &circuit->scope;
    ortis_require_name(scope, label, "node", name);
    uint32_t id = ortis_map_add(scope, &circuit->node_names, name, strlen(name), circuit->nodes.count);
    if (id > ORTIS_MAX_NODES)
        ortis_fail(scope, ORTIS_ERROR_LIMIT, label, "a circuit has at most %d nodes besides ground",
                   ORTIS_MAX_NODES);
    if (id == circuit->nodes.count)
        ORTIS_PUSH(scope, circuit->nodes, ortis_format(scope, "%s", name));
    return (ortis_node){id};
}

static const ortis_component_type *find_type(ortis_circuit *circuit, const char *label,
                                             const ortis_component_type *type)
{
    ortis_scope *scope = &circuit->scope;
    uintptr_t address = (uintptr_t)type;
    uint32_t id =
        ortis_map_add(scope, &circuit->type_addresses, &address, sizeof address, circuit->types.count);
    if (id == circuit->types.count)
        ORTIS_PUSH(scope, circuit->types, ortis_type_read(scope, label, type));
    return circuit->types.at[id];
}

static void start(ortis_scope *scope, void *context)
{
    const request *r = context;
    ortis_require_name(scope, NULL, "circuit's name", r->name);
    if (strchr("0123456789", r->name[0]))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the circuit's name \"%s\" must not start with a digit",
                   r->name);
    r->circuit->name = ortis_format(scope, "%s", r->name);
    find_node(r->circuit, NULL, "0");
}

ortis_circuit *ortis_circuit_create(const char *name)
{
    return serve(start, &(request){.circuit = calloc(1, sizeof(ortis_circuit)), .name = name});
}

void ortis_circuit_destroy(ortis_circuit *circuit)
{
    if (circuit)
        ortis_scope_close(&circuit->scope);
    free(circuit);
}

static void add(ortis_scope *scope, void *context)
{
    const request *r = context;
    ortis_circuit *circuit = r->circuit;
    size_t index = circuit->components.count;
    ortis_require_name(scope, NULL, "label", r->label);
    if (index == ORTIS_MAX_COMPONENTS)
        ortis_fail(scope, ORTIS_ERROR_LIMIT, r->label, "a circuit has at most %d components",
                   ORTIS_MAX_COMPONENTS);
    if (ortis_map_add(scope, &circuit->labels, r->label, strlen(r->label), index) != index)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, r->label, "another component already has this label");
    if ((r->node_count && !r->nodes) || (r->parameter_count && !r->parameters))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, r->label, "the nodes or the parameters are NULL");

    ortis_component component = {.label = ortis_format(scope, "%s", r->label),
                                 .terminal_count = r->node_count};
    component.type = find_type(circuit, r->label, r->type);
    ortis_type_check_terminals(scope, &component);
    ortis_type_bind_parameters(scope, &component, r->parameters, r->parameter_count);
    component.terminals = ORTIS_NEW(scope, ortis_node, r->node_count);
    component.node_names = ORTIS_NEW(scope, const char *, r->node_count);
    for (size_t k = 0; k < r->node_count; k++) {
        component.terminals[k] = find_node(circuit, r->label, r->nodes[k]);
        component.node_names[k] = circuit->nodes.at[component.terminals[k].id];
    }
    ORTIS_PUSH(scope, circuit->components, component);
}

ortis_circuit *ortis_circuit_add(ortis_circuit *circuit, const ortis_component_type *type, const char *label,
                                 const char *const *nodes, size_t node_count, const double *parameters,
                                 size_t parameter_count)
{
    return serve(add, &(request){circuit, label, NULL, type, nodes, node_count, parameters, parameter_count});
}

/* The component and the parameter that a request names. */
static ortis_component *find_parameter(ortis_scope *scope, const request *r, size_t *parameter)
{
    ortis_require_name(scope, NULL, "label", r->label);
    ortis_require_name(scope, r->label, "parameter name", r->name);
    uint32_t index = ortis_map_find_name(&r->circuit->labels, r->label);
    if (index == ORTIS_NONE)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, r->label, "no component has this label");
    ortis_component *component = &r->circuit->components.at[index];
    for (*parameter = 0; *parameter < component->type->parameter_count; ++*parameter)
        if (!strcmp(component->type->parameters[*parameter].name, r->name))
            return component;
    ortis_fail(scope, ORTIS_ERROR_ARGUMENT, r->label, "%s has no parameter %s", component->type->name,
               r->name);
}

static void set(ortis_scope *scope, void *context)
{
    const request *r = context;
    size_t parameter;
    ortis_component *component = find_parameter(scope, r, &parameter);
    ortis_type_check_parameter(scope, component, parameter, *r->parameters);
    component->parameters[parameter] = *r->parameters;
}

ortis_circuit *ortis_circuit_set(ortis_circuit *circuit, const char *label, const char *parameter,
                                 double value)
{
    return serve(set,
                 &(request){.circuit = circuit, .label = label, .name = parameter, .parameters = &value});
}

static void make_tunable(ortis_scope *scope, void *context)
{
    const request *r = context;
    ortis_tunable tunable = {.low = r->parameters[0], .high = r->parameters[1]};
    ortis_component *component = find_parameter(scope, r, &tunable.parameter);
    ortis_type_check_parameter(scope, component, tunable.parameter, tunable.low);
    ortis_type_check_parameter(scope, component, tunable.parameter, tunable.high);
    if (tunable.low >= tunable.high)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, r->label, "the range of %s, %g to %g, must rise", r->name,
                   tunable.low, tunable.high);
    for (size_t k = 0; k < component->tunables.count; k++)
        if (component->tunables.at[k].parameter == tunable.parameter)
            ortis_fail(scope, ORTIS_ERROR_ARGUMENT, r->label, "%s is tunable already", r->name);
    ORTIS_PUSH(scope, component->tunables, tunable);
}

ortis_circuit *ortis_circuit_make_tunable(ortis_circuit *circuit, const char *label, const char *parameter,
                                          double low, double high)
{
    const double range[] = {low, high};
    return serve(make_tunable,
                 &(request){.circuit = circuit, .label = label, .name = parameter, .parameters = range});
}

static void make_fractional(ortis_scope *scope, void *context)
{
    const request *r = context;
    if (!r->name)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the name of a fractional gate is NULL");
    ORTIS_PUSH(scope, r->circuit->fractional_gates, ortis_format(scope, "%s", r->name));
}

ortis_circuit *ortis_circuit_make_fractional(ortis_circuit *circuit, const char *gate)
{
    return serve(make_fractional, &(request){.circuit = circuit, .name = gate});
}

static void wire(ortis_scope *scope, void *context)
{
    const request *r = context;
    if (!r->nodes[0] || !r->nodes[1])
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "a connection needs an output and an input");
    ortis_connection connection = {ortis_format(scope, "%s", r->nodes[0]),
                                   ortis_format(scope, "%s", r->nodes[1])};
    ORTIS_PUSH(scope, r->circuit->connections, connection);
}

ortis_circuit *ortis_circuit_connect(ortis_circuit *circuit, const char *output, const char *input)
{
    return serve(wire, &(request){.circuit = circuit, .nodes = (const char *[]){output, input}});
}

const char *ortis_circuit_name(const ortis_circuit *circuit)
{
    return circuit && circuit->name ? circuit->name : "";
}

size_t ortis_circuit_component_count(const ortis_circuit *circuit)
{
    return circuit ? circuit->components.count : 0;
}

size_t ortis_circuit_find(const ortis_circuit *circuit, const char *label)
{
    /* A component that was refused leaves its label behind. */
    size_t index = circuit ? ortis_map_find_name(&circuit->labels, label) : ORTIS_NONE;
    return index < ortis_circuit_component_count(circuit) ? index : ORTIS_NONE;
}

ortis_component_view ortis_circuit_component(const ortis_circuit *circuit, size_t index)
{
    if (index >= ortis_circuit_component_count(circuit))
        return (ortis_component_view){0};
    const ortis_component *c = &circuit->components.at[index];
    return (ortis_component_view){c->label,          c->type,       c->node_names,
                                  c->terminal_count, c->parameters, c->parameter_count};
}

ortis_status ortis_circuit_status(const ortis_circuit *circuit)
{
    return circuit ? circuit->scope.error.status : ORTIS_ERROR_MEMORY;
}

const char *ortis_circuit_message(const ortis_circuit *circuit)
{
    return circuit ? circuit->scope.error.message : ortis_status_text(ORTIS_ERROR_MEMORY);
}

const char *ortis_circuit_culprit(const ortis_circuit *circuit)
{
    return circuit ? circuit->scope.error.culprit : "";
}
