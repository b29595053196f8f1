/* Finds the range that each input, state, product and quotient must hold. */
#include "fpga/quantize/study.h"
#include <math.h>
#include <string.h>

static bool declare_ports(ortis_limit *limits, const ortis_ports *ports, const ortis_range *range)
{
    bool found = false;
    for (size_t k = 0; k < ports->count; k++) {
        const ortis_port *port = &ports->at[k];
        if (port->type == ORTIS_BIT ||
            (strcmp(port->name, range->name) != 0 && strcmp(port->field, range->name) != 0))
            continue;
        limits[port->value] = (ortis_limit){{range->low, range->high}, port->name};
        found = true;
    }
    return found;
}

static void declare(ortis_scope *scope, const ortis_ir *ir, ortis_limit *limits, const ortis_range *range)
{
    if (!range->name)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "a range has no name");
    if (!isfinite(range->low) || !isfinite(range->high) || range->low >= range->high)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "the range of %s is %g to %g, must be finite and rising", range->name, range->low,
                   range->high);
    bool found = declare_ports(limits, &ir->inputs, range);
    found = declare_ports(limits, &ir->outputs, range) || found;
    for (size_t k = 0; k < ir->states.count; k++) {
        const ortis_state *state = &ir->states.at[k];
        if (ir->values.at[state->value].type == ORTIS_BIT || strcmp(state->name, range->name) != 0)
            continue;
        limits[state->value] = (ortis_limit){{range->low, range->high}, state->name};
        found = true;
    }
    if (!found)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "%s has a range, but is no analog input, probed output or state of the circuit",
                   range->name);
}

ortis_limit *ortis_declared_limits(ortis_scope *scope, const ortis_ir *ir,
                                   const ortis_hardware_options *options)
{
    ortis_limit *limits = ORTIS_NEW(scope, ortis_limit, ir->values.count);
    for (size_t k = 0; k < ir->inputs.count; k++) {
        const ortis_port *port = &ir->inputs.at[k];
        if (port->low < port->high)
            limits[port->value] = (ortis_limit){{port->low, port->high}, port->name};
    }
    for (size_t k = 0; k < options->range_count; k++)
        declare(scope, ir, limits, &options->ranges[k]);
    for (size_t k = 0; k < ir->states.count; k++) {
        const ortis_state *state = &ir->states.at[k];
        ortis_limit *limit = &limits[state->value];
        /* A state that only remembers an input starts from 0, wherever that input's range lies. */
        if (!limit->declared_as && ir->values.at[state->next].arity)
            *limit = limits[state->next];
        if (limit->declared_as && (state->initial < limit->span.low || state->initial > limit->span.high))
            ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "%s starts at %g, outside its range of %g to %g",
                       limit->declared_as, state->initial, limit->span.low, limit->span.high);
    }
    return limits;
}

/* A state that the sizing run leaves almost at rest gets room for what the other run made of it, up to a
 * share of the largest of its kind. */
static double size_of_state(const ortis_survey *main, const ortis_survey *spare, size_t state)
{
    const double share = 1.0 / 16;
    uint32_t value = main->ir->states.at[state].value, next = main->ir->states.at[state].next;
    double size = fmax(main->sizes[state], main->peaks[next]), other = spare ? spare->peaks[value] : 0;
    return fmax(size, main->peaks[value] > 0 ? fmin(other, share * main->largest[state]) : other);
}

void ortis_observed_limits(ortis_sizing *sizing, const ortis_survey *main, const ortis_survey *spare,
                           double headroom)
{
    const ortis_ir *ir = main->ir;
    for (size_t v = 0; v < ir->values.count; v++) {
        double size = main->peaks[v];
        if (ir->values.at[v].op == ORTIS_OP_STATE)
            size = size_of_state(main, spare, ir->values.at[v].index);
        else if (size == 0)
            size = spare && spare->peaks[v] > 0 ? spare->peaks[v] : 1;
        size = fmax(headroom * size, sizing->exact.ends[v]);
        if (!sizing->limits[v].declared_as)
            sizing->limits[v].span = (ortis_span){-size, size};
    }
}
