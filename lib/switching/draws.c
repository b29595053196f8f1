/* How a cell reads the voltages of its islands, and draws currents from them. Both are explicit. */
#include "switching/cells.h"

/* Less than this around a loop is rounding, in volts. */
static const double LOOP_THRESHOLD = 1e-2;

void ortis_path_offer(const ortis_expansion *x, const ortis_path *path, uint32_t current, ortis_term *terms)
{
    bool outward = ortis_is_near(x->plan, x->cell, path->from);
    double excess = path->resistance - x->resistance;
    terms[0] = (ortis_term){ortis_voltage_between(x, outward ? path->from : path->to, x->cell->p), 1};
    terms[1] = (ortis_term){ortis_voltage_between(x, outward ? path->to : path->from, x->cell->n), -1};
    terms[2] = (ortis_term){current, excess > 1e-9 * x->resistance ? -excess : 0};
}

void ortis_draw_from(const ortis_expansion *x, uint32_t node, uint32_t current)
{
    bool near = ortis_is_near(x->plan, x->cell, node);
    ortis_node from = {near ? node : x->cell->n}, to = {near ? x->cell->p : node};
    if (from.id != to.id)
        ortis_model_current_source(x->model, from, to, (ortis_signal){current});
}

uint32_t ortis_flag_loop(ortis_expansion *x, ortis_bound drive)
{
    uint32_t threshold = ortis_ir_constant(x->ir, ORTIS_REAL, LOOP_THRESHOLD);
    uint32_t driven = ortis_ir_binary(x->ir, ORTIS_OP_LESS, threshold, drive.value);
    uint32_t conducts = ortis_both(x, drive.present, driven);
    ORTIS_PUSH(x->ir->scope, x->faults, conducts);
    return conducts;
}
