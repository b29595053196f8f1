/* The model API for parameters that change in the generated solver. */
#include "base/text.h"
#include "switching/devices.h"

static const ortis_tunable *find_tunable(const ortis_component *component, size_t parameter)
{
    for (size_t k = 0; k < component->tunables.count; k++)
        if (component->tunables.at[k].parameter == parameter)
            return &component->tunables.at[k];
    return NULL;
}

static uint32_t find_trim(const ortis_model *model, uint32_t component, size_t parameter)
{
    const size_t key[] = {component, parameter};
    return model->devices ? ortis_map_find(&model->devices->trims, key, sizeof key) : ORTIS_NONE;
}

static bool is_parameter(ortis_model *model, size_t index)
{
    return model && ortis_model_require(model, index < model->component->parameter_count,
                                        "reads a parameter that it does not have");
}

ortis_signal ortis_model_parameter(ortis_model *model, size_t index)
{
    if (!is_parameter(model, index))
        return (ortis_signal){ORTIS_ZERO};
    double value = model->component->parameters[index];
    const ortis_tunable *range = find_tunable(model->component, index);
    if (!range)
        return ortis_model_constant(model, value);
    uint32_t known = find_trim(model, model->signals->component, index);
    if (known != ORTIS_NONE)
        return (ortis_signal){known};

    const ortis_parameter *about = &model->component->type->parameters[index];
    if (value < range->low || value > range->high)
        ortis_model_refuse(model, "%s is %g, outside its tunable range of %g to %g", about->name, value,
                           range->low, range->high);
    ortis_signal trim =
        ortis_model_input(model, ortis_try_format(model->scope, "%s_trim", about->name), about->unit);
    if (ortis_model_usable(model)) {
        ortis_port *port = &model->inputs.at[model->inputs.count - 1];
        port->low = range->low - value;
        port->high = range->high - value;
    }
    ortis_signal sum = ortis_model_sum(model, value, &trim, NULL, 1);
    sum = ortis_model_max(model, sum, ortis_model_constant(model, range->low));
    sum = ortis_model_min(model, sum, ortis_model_constant(model, range->high));
    ortis_devices *all = ortis_model_devices(model);
    const size_t key[] = {model->signals->component, index};
    if (all)
        ortis_map_try_add(model->scope, &all->trims, key, sizeof key, sum.id);
    return sum;
}

/* The network holds the least resistance, and an emf stands for the rest. That rest is never negative, so
 * several such resistors that are solved in turn converge. */
ortis_branch ortis_model_parameter_resistor(ortis_model *model, ortis_node p, ortis_node n, size_t index)
{
    if (!is_parameter(model, index))
        return (ortis_branch){ORTIS_NONE};
    const ortis_tunable *range = find_tunable(model->component, index);
    ortis_branch branch =
        ortis_model_resistor(model, p, n, range ? range->low : model->component->parameters[index]);
    if (!range)
        return branch;
    ortis_signal resistance = ortis_model_parameter(model, index);
    ortis_element element = {.kind = ORTIS_ELEMENT_RESISTOR,
                             .response = ortis_model_current(model, branch).id,
                             .offset = ortis_model_sum(model, -range->low, &resistance, NULL, 1).id,
                             .block = ORTIS_NONE};
    if (ortis_model_usable(model))
        model->branches.at[branch.id].emf = ortis_model_add_element(model, element);
    return branch;
}

void ortis_model_check_tunables(const ortis_model *model, const ortis_circuit *circuit)
{
    for (uint32_t c = 0; c < circuit->components.count; c++) {
        const ortis_component *component = &circuit->components.at[c];
        for (size_t k = 0; k < component->tunables.count; k++) {
            size_t parameter = component->tunables.at[k].parameter;
            if (find_trim(model, c, parameter) == ORTIS_NONE)
                ortis_fail(model->scope, ORTIS_ERROR_ARGUMENT, component->label,
                           "%s cannot be tunable; only source values, gains and resistors can. A host may "
                           "change any parameter by compiling again",
                           component->type->parameters[parameter].name);
        }
    }
}
