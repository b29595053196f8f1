/* Runs each component's build function, and wires the signals together. */
#include "model/model.h"
#include "base/text.h"

const char *ortis_model_label(const ortis_model *model, uint32_t component)
{
    return ortis_ir_component_label(model->signals, component);
}

bool ortis_model_usable(const ortis_model *model)
{
    return model && !ortis_failed(model->scope);
}

void ortis_model_refuse(ortis_model *model, const char *format, ...)
{
    if (!model)
        return;
    va_list arguments;
    va_start(arguments, format);
    ortis_vreport(model->scope, ORTIS_ERROR_ARGUMENT, ortis_model_label(model, model->signals->component),
                  format, arguments);
    va_end(arguments);
}

bool ortis_model_require(ortis_model *model, bool holds, const char *complaint)
{
    if (!holds)
        ortis_model_refuse(model, "%s", complaint);
    return holds && ortis_model_usable(model);
}

const ortis_component_type *ortis_model_type(const ortis_model *model)
{
    return model ? model->component->type : NULL;
}

size_t ortis_model_terminal_count(const ortis_model *model)
{
    return model ? model->component->terminal_count : 0;
}

size_t ortis_model_parameter_count(const ortis_model *model)
{
    return model ? model->component->parameter_count : 0;
}

void *ortis_model_allocate(ortis_model *model, size_t count, size_t size)
{
    return model ? ortis_try_alloc(model->scope, count, size) : NULL;
}

double ortis_model_time_step(ortis_model *model)
{
    bool given = model && model->signals->time_step > 0;
    return ortis_model_require(model, given, "needs a time step, and the circuit has none")
               ? model->signals->time_step
               : 1;
}

static void make_connections(ortis_model *model, const ortis_circuit *circuit)
{
    for (size_t k = 0; k < circuit->connections.count; k++) {
        const ortis_connection *wire = &circuit->connections.at[k];
        uint32_t to = ortis_map_find_name(&model->input_names, wire->input),
                 from = ortis_map_find_name(&model->output_names, wire->output);
        if (to == ORTIS_NONE)
            ortis_fail(model->scope, ORTIS_ERROR_ARGUMENT, NULL, "there is no input %s to connect %s to",
                       wire->input, wire->output);
        model->signals->component = model->inputs.at[to].component;
        if (from == ORTIS_NONE)
            ortis_model_refuse(model, "there is no output %s to drive %s", wire->output, wire->input);
        else
            ortis_model_wire(model, to, (ortis_signal){model->outputs.at[from].value}, wire->output);
        ortis_check(model->scope);
    }
}

static void check_nesting(const ortis_model *model)
{
    const ortis_ir *signals = model->signals;
    uint32_t *depth = ORTIS_NEW(model->scope, uint32_t, signals->values.count);
    for (size_t v = 0; v < signals->values.count; v++) {
        const ortis_value *value = &signals->values.at[v];
        for (uint32_t k = 0; k < value->arity; k++)
            if (depth[value->operands[k]] >= depth[v])
                depth[v] = depth[value->operands[k]] + 1;
        if (depth[v] > ORTIS_MAX_NESTING)
            ortis_fail(model->scope, ORTIS_ERROR_LIMIT, ortis_model_label(model, value->component),
                       "an expression nests more than %d deep", ORTIS_MAX_NESTING);
    }
    ortis_free(depth);
}

ortis_model *ortis_model_create(ortis_scope *scope, const ortis_circuit *circuit, double time_step)
{
    if (!circuit->components.count)
        ortis_fail(scope, ORTIS_ERROR_CIRCUIT, NULL, "the circuit has no components");
    ortis_model *model = ORTIS_NEW(scope, ortis_model, 1);
    model->scope = scope;
    model->signals = ortis_ir_create(scope, circuit->name, time_step);
    for (uint32_t node = 0; node < circuit->nodes.count; node++) {
        ORTIS_PUSH(scope, model->nodes,
                   (ortis_model_junction){.name = circuit->nodes.at[node], .component = ORTIS_NONE});
        if (node != ORTIS_GROUND)
            ortis_model_publish_node(model, node);
    }
    for (uint32_t k = 0; k < circuit->components.count; k++) {
        const ortis_component *component = &circuit->components.at[k];
        ORTIS_PUSH(scope, model->signals->components, component->label);
        model->signals->component = k;
        model->component = component;
        model->prefix = component->label;
        component->type->build(model, component->terminals, component->parameters);
        ortis_check(scope);
    }
    make_connections(model, circuit);
    check_nesting(model);
    ortis_model_check_couplings(model);
    return model;
}
