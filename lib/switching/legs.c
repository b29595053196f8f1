/* Expands a leg, in every state of its two devices.
 *
 * The upper one's diode leads against the cell's current, and the lower one's with it. Both conduct in a
 * shoot-through, and when the bus has fallen to their own drops. */
#include "base/text.h"
#include "switching/cells.h"
#include "switching/sums.h"

/* A loop's explicit current is stable while its changes assume this many times the impedance that it meets.
 */
static const double LOOP_MARGIN = 3;
/* Below this share of the loop's own resistance, that may as well act on the whole current. */
static const double STIFF = 0.03;

typedef struct arm {
    const ortis_path *path;
    ortis_device *device;
    uint32_t closed_offer, offer; /* the emf, were it to conduct alone */
    uint32_t open;                /* the bit that it can conduct at all */
} arm;

static arm describe(const ortis_expansion *x, uint32_t index, double direction)
{
    arm a = {.path = x->cell->paths.at, .device = ortis_device_at(x, index)};
    while (a.path->device != index)
        a.path++;
    uint32_t drop = ortis_ir_constant(x->ir, ORTIS_REAL, a.device->drop);
    ortis_term terms[4] = {[3] = {ortis_ir_select(x->ir, a.device->closed, ORTIS_ZERO, drop), -direction}};
    ortis_path_offer(x, a.path, x->current, terms);
    a.offer = ortis_ir_sum(x->ir, 0, terms, 4);
    ortis_path_offer(x, a.path, x->current, terms);
    a.closed_offer = ortis_ir_sum(x->ir, 0, terms, 3);
    a.open = ortis_either(x, a.device->closed, a.device->armed);
    return a;
}

static uint32_t blend(const ortis_expansion *x, ortis_term a, ortis_term b, ortis_term c)
{
    ortis_terms terms = {0};
    ORTIS_PUSH(x->ir->scope, terms, a);
    ORTIS_PUSH(x->ir->scope, terms, b);
    ORTIS_PUSH(x->ir->scope, terms, c);
    uint32_t sum = ortis_flat_sum(x->ir, &terms);
    ortis_free(terms.at);
    return sum;
}

/* The emf while both conduct. On a bus that cannot fall, that is a shoot-through, beside whose current the
 * cell's own is nothing. */
static uint32_t shared_offer(const ortis_expansion *x, const arm *upper, const arm *lower)
{
    double share = lower->device->resistance / (upper->device->resistance + lower->device->resistance);
    if (x->cell->bus != ORTIS_BUS_FREE)
        return blend(x, (ortis_term){upper->closed_offer, share},
                     (ortis_term){lower->closed_offer, 1 - share}, (ortis_term){0});
    return blend(x, (ortis_term){upper->offer, share}, (ortis_term){lower->offer, 1 - share},
                 (ortis_term){x->current, share * upper->device->resistance});
}

static ortis_bounds bound_emf(const ortis_expansion *x, const arm *upper, const arm *lower)
{
    ortis_ir *ir = x->ir;
    uint32_t shared = shared_offer(x, upper, lower), up = upper->offer, down = lower->offer;
    if (x->cell->bus == ORTIS_BUS_FREE) {
        up = ortis_bounded(ir, ORTIS_OP_MAX, up, (ortis_bound){shared, lower->device->armed});
        down = ortis_bounded(ir, ORTIS_OP_MIN, down, (ortis_bound){shared, upper->device->armed});
    }
    up = ortis_ir_select(ir, lower->device->closed, shared, up);
    down = ortis_ir_select(ir, upper->device->closed, shared, down);
    return (ortis_bounds){{ortis_ir_select(ir, upper->device->closed, up, down),
                           ortis_either(x, upper->device->closed, lower->open)},
                          {ortis_ir_select(ir, lower->device->closed, down, up),
                           ortis_either(x, lower->device->closed, upper->open)}};
}

static void carry(const ortis_expansion *x, const arm *a, uint32_t current)
{
    ortis_draw_from(x, a->path->from, current);
    ortis_draw_from(x, a->path->to, current);
    bool along = a->path->forward == (ortis_path_direction(x->plan, x->cell, a->path) > 0);
    a->device->current = ortis_ir_sum(x->ir, 0, &(ortis_term){current, along ? 1 : -1}, 1);
}

/* The current around both devices, while they are `open`. It is negative only while they are `shorted`. */
static uint32_t loop_current(const ortis_expansion *x, uint32_t drive, double resistance, uint32_t open,
                             uint32_t shorted)
{
    ortis_ir *ir = x->ir;
    if (open == x->no)
        return ORTIS_ZERO;
    double assumed = LOOP_MARGIN * x->cell->loaded_impedance, gain = 1 / (resistance + assumed);
    ortis_signal before = {ORTIS_ZERO};
    if (assumed > STIFF * resistance) {
        x->model->prefix = ortis_model_label(x->model, ortis_device_at(x, x->cell->upper)->component);
        uint32_t first = x->cell->upper; /* of its component, so that the name survives a change of others */
        while (first && ortis_device_at(x, first - 1)->component == ortis_device_at(x, first)->component)
            first--;
        before = ortis_model_memory(x->model, ortis_format(ir->scope, "leg_loop_%u", x->cell->upper - first),
                                    ORTIS_REAL, 0);
    }
    uint32_t current = ortis_ir_sum2(ir, gain, drive, gain * assumed, before.id);
    if (shorted != open)
        current =
            ortis_ir_select(ir, shorted, current, ortis_ir_binary(ir, ORTIS_OP_MAX, current, ORTIS_ZERO));
    current = ortis_ir_select(ir, open, current, ORTIS_ZERO);
    if (before.id != ORTIS_ZERO)
        ortis_model_remember(x->model, before, (ortis_signal){current});
    return current;
}

/* Each takes the current that it would on a high bus, and a loop up through both corrects that. */
static void share_current(ortis_expansion *x, const arm *upper, const arm *lower)
{
    ortis_ir *ir = x->ir;
    uint32_t upper_closed = upper->device->closed, lower_closed = lower->device->closed;
    uint32_t inward = ortis_ir_binary(ir, ORTIS_OP_MIN, x->current, ORTIS_ZERO);
    uint32_t outward = ortis_ir_binary(ir, ORTIS_OP_MAX, x->current, ORTIS_ZERO);
    uint32_t above =
        ortis_ir_select(ir, upper_closed, x->current, ortis_ir_select(ir, lower_closed, ORTIS_ZERO, inward));
    uint32_t below =
        ortis_ir_select(ir, upper_closed, ORTIS_ZERO, ortis_ir_select(ir, lower_closed, x->current, outward));

    double resistance = upper->device->resistance + lower->device->resistance;
    uint32_t shorted = ortis_both(x, upper_closed, lower_closed),
             open = ortis_both(x, upper->open, lower->open);
    uint32_t gap = blend(x, (ortis_term){lower->offer, 1}, (ortis_term){upper->offer, -1},
                         (ortis_term){x->current, lower->device->resistance - upper->device->resistance});
    uint32_t loop = ORTIS_ZERO;
    if (x->cell->bus == ORTIS_BUS_FREE) {
        ortis_term drive[] = {
            {gap, 1}, {above, upper->device->resistance}, {below, -lower->device->resistance}};
        loop = loop_current(x, ortis_ir_sum(ir, 0, drive, 3), resistance, open, shorted);
    } else if (x->cell->bus == ORTIS_BUS_SUPPLIED) {
        uint32_t drive = blend(x, (ortis_term){lower->closed_offer, 1}, (ortis_term){upper->closed_offer, -1},
                               (ortis_term){0});
        loop = loop_current(x, drive, resistance, shorted, shorted);
        ortis_flag_loop(x, (ortis_bound){gap, open});
    }
    ORTIS_PUSH(ir->scope, x->faults, shorted);
    carry(x, upper, ortis_ir_sum2(ir, 1, above, -1, loop));
    carry(x, lower, ortis_ir_sum2(ir, 1, below, 1, loop));
}

ortis_bounds ortis_expand_leg(ortis_expansion *x)
{
    arm upper = describe(x, x->cell->upper, -1), lower = describe(x, x->cell->lower, 1);
    share_current(x, &upper, &lower);
    return bound_emf(x, &upper, &lower);
}
