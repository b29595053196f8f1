/* The stages from a circuit to its IR, in order. */
#include "base/text.h"
#include "lower/lower.h"
#include <string.h>

/* Explicit sources err by some parts in a million, so a map far finer than that would only cost time. */
static double default_tolerance(const ortis_model *model)
{
    return model->cells.count || ortis_element_count(model) ? 1e-5 : 1e-8;
}

/* The port becomes a number, while the signal that reads it stays a bit. */
static void make_fractional(ortis_model *model, const char *gate)
{
    uint32_t first = ortis_map_find_name(&model->input_names, gate);
    if (first == ORTIS_NONE)
        first = ortis_map_find_name(&model->input_names, ortis_format(model->scope, "%s[0]", gate));
    if (first == ORTIS_NONE || strchr(gate, '[') ||
        model->signals->values.at[model->inputs.at[first].value].type != ORTIS_BIT)
        ortis_fail(model->scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "there is no gate, or whole array of gates, %s to make fractional", gate);
    ortis_port *ports = &model->inputs.at[first];
    for (size_t k = 0; k == 0 || k < ports->length; k++) {
        ports[k].type = ORTIS_REAL;
        ports[k].unit = "step";
        ports[k].high = 1;
    }
}

ortis_ir *ortis_lower_circuit(ortis_scope *scope, const ortis_circuit *circuit, const ortis_options *options)
{
    return ortis_lower_model(ortis_model_create(scope, circuit, options->time_step), circuit, options);
}

ortis_ir *ortis_lower_model(ortis_model *model, const ortis_circuit *circuit, const ortis_options *options)
{
    ortis_model_check_tunables(model, circuit);
    for (size_t k = 0; k < circuit->fractional_gates.count; k++)
        make_fractional(model, circuit->fractional_gates.at[k]);
    ortis_model_expand_cells(model);
    ortis_model_expand_devices(model);
    ortis_network *network = ortis_network_create(model);
    ortis_network_check(network);
    double tolerance = options->tolerance > 0 ? options->tolerance : default_tolerance(model);
    ortis_step_map map = ortis_network_step_map(network, tolerance);
    return ortis_lower(network, &map);
}
