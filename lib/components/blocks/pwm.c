/* Carrier PWM with dead time. Positions are in periods, and durations in steps. */
#include "block.h"
#include <math.h>

enum { FREQUENCY, DEAD_TIME, SHIFT, LOW, HIGH, LEGS, SAWTOOTH, FRACTIONAL, REGISTERED };
enum { MAX_LEGS = 8 };
enum { UPPER, LOWER, DUTY };

static const ortis_parameter pwm_parameters[] = {
    ORTIS_REQUIRED("frequency", "Hz", ORTIS_POSITIVE, "of the carrier"),
    ORTIS_OPTIONAL("dead_time", "s", ORTIS_NON_NEGATIVE, 0, "by which each turn-on is delayed"),
    ORTIS_OPTIONAL("shift", "", ORTIS_ANY, 0, "the carrier's delay, as a share of its period"),
    ORTIS_OPTIONAL("low", "", ORTIS_ANY, 0, "the input that keeps the lower gate on"),
    ORTIS_OPTIONAL("high", "", ORTIS_ANY, 1, "the input that keeps the upper gate on"),
    {.name = "legs",
     .about = "that share the carrier; above 1, the signals are arrays",
     .domain = ORTIS_WHOLE,
     .optional = true,
     .fallback = 1,
     .low = 1,
     .high = MAX_LEGS},
    {.name = "sawtooth",
     .about = "1 for a rising sawtooth, 0 for a triangle",
     .domain = ORTIS_WHOLE,
     .optional = true,
     .high = 1},
    {.name = "fractional",
     .about = "1 for gates that give the share of each step that they are on",
     .domain = ORTIS_WHOLE,
     .optional = true,
     .high = 1},
    {.name = "registered",
     .about = "1 to compare the duty of the step before, which starts midway; a loop then runs faster",
     .domain = ORTIS_WHOLE,
     .optional = true,
     .high = 1},
};

/* The carrier in the middle of the step, in the units of the input. It stays below its peak, so that the
 * highest input keeps the gate on. */
static ortis_signal carrier(ortis_model *m, const double *p, ortis_clock clock)
{
    ortis_signal x = ortis_block_wrap(m, ortis_block_line(m, clock.advance / 2 - p[SHIFT], 1, clock.start));
    if (!p[SAWTOOTH]) {
        x = ortis_model_min(m, x, ortis_block_line(m, 1, -1, x));
        x = ortis_model_min(m, x, ortis_model_constant(m, 0.5 - clock.advance / 4));
    }
    return ortis_block_line(m, p[LOW], (p[SAWTOOTH] ? 1 : 2) * (p[HIGH] - p[LOW]), x);
}

/* The same, computed a step early, so that the whole circuit does not wait for it. */
static ortis_signal registered_carrier(ortis_model *m, const double *p, ortis_clock clock)
{
    double x = clock.advance / 2 - p[SHIFT] - floor(clock.advance / 2 - p[SHIFT]);
    double first = p[SAWTOOTH] ? x : 2 * fmin(fmin(x, 1 - x), 0.5 - clock.advance / 4);
    ortis_signal held = ortis_model_memory(m, "carrier", ORTIS_REAL, p[LOW] + (p[HIGH] - p[LOW]) * first);
    clock.start = clock.end;
    ortis_model_remember(m, held, carrier(m, p, clock));
    return held;
}

static ortis_signal leg_memory(ortis_model *m, size_t leg, int use, double initial)
{
    const char name[] = {"uld"[use], (char)('0' + leg), 0};
    return ortis_model_memory(m, name, ORTIS_REAL, initial);
}

/* A dead time is rounded up to whole steps, so that it is never lost. */
static ortis_signal delay_bit(ortis_model *m, ortis_signal ideal, double dead, size_t leg, int side)
{
    double steps = ceil(dead * (1 - 1e-9));
    if (steps == 0)
        return ideal;
    ortis_signal waited = leg_memory(m, leg, side, 0);
    ortis_signal longer =
        ortis_model_min(m, ortis_block_line(m, 1, 1, waited), ortis_model_constant(m, steps));
    ortis_model_remember(m, waited, ortis_model_select(m, ideal, longer, ortis_model_constant(m, 0)));
    return ortis_model_and(m, ideal, ortis_model_less(m, ortis_model_constant(m, steps - 0.5), waited));
}

static ortis_signal delay_share(ortis_model *m, ortis_signal ideal, ortis_signal ends_on, double dead,
                                size_t leg, int side)
{
    if (dead == 0)
        return ideal;
    ortis_signal waited = leg_memory(m, leg, side, 0), zero = ortis_model_constant(m, 0);
    ortis_signal total = ortis_model_add(m, waited, ideal);
    ortis_signal longer = ortis_model_min(m, total, ortis_model_constant(m, dead));
    ortis_model_remember(m, waited, ortis_model_select(m, ends_on, longer, zero));
    return ortis_model_max(m, ortis_block_line(m, -dead, 1, total), zero);
}

/* The share of the step that lies in a pulse from 0 to `width`, in a step that begins at `position`. */
static ortis_signal overlap(ortis_model *m, ortis_signal position, ortis_signal width, double advance)
{
    ortis_signal zero = ortis_model_constant(m, 0), step = ortis_model_constant(m, advance);
    ortis_signal in_this = ortis_model_limit(m, ortis_model_subtract(m, width, position), zero, step);
    ortis_signal in_next = ortis_model_limit(m, ortis_block_line(m, advance - 1, 1, position), zero, width);
    return ortis_model_sum(m, 0, (ortis_signal[]){in_this, in_next}, (double[]){1 / advance, 1 / advance}, 2);
}

static void build_shares(ortis_model *m, const double *p, ortis_clock clock, ortis_signal duty, size_t leg,
                         ortis_signal (*gates)[MAX_LEGS])
{
    double span = p[HIGH] - p[LOW], dead = p[DEAD_TIME] / ortis_model_time_step(m);
    ortis_signal zero = ortis_model_constant(m, 0), one = ortis_model_constant(m, 1);
    ortis_signal width = ortis_model_limit(m, ortis_block_line(m, -p[LOW] / span, 1 / span, duty), zero, one);
    /* A triangle centres the pulse on the start of the period. */
    ortis_signal start = ortis_model_sum(m, -p[SHIFT], (ortis_signal[]){clock.start, width},
                                         (double[]){1, p[SAWTOOTH] ? 0 : 0.5}, 2);
    ortis_signal position = ortis_block_wrap(m, start);
    ortis_signal share = ortis_model_min(m, overlap(m, position, width, clock.advance), one);
    ortis_signal ends_on =
        ortis_model_less(m, ortis_block_wrap(m, ortis_block_line(m, clock.advance, 1, position)), width);
    gates[UPPER][leg] = delay_share(m, share, ends_on, dead, leg, UPPER);
    ortis_signal rest = ortis_block_line(m, 1, -1, share);
    gates[LOWER][leg] = delay_share(m, rest, ortis_model_not(m, ends_on), dead, leg, LOWER);
}

static void build_bits(ortis_model *m, const double *p, ortis_signal level, ortis_signal duty, size_t leg,
                       ortis_signal (*gates)[MAX_LEGS])
{
    double dead = p[DEAD_TIME] / ortis_model_time_step(m);
    ortis_signal ideal = ortis_model_less(m, level, duty);
    gates[UPPER][leg] = delay_bit(m, ideal, dead, leg, UPPER);
    gates[LOWER][leg] = delay_bit(m, ortis_model_not(m, ideal), dead, leg, LOWER);
}

static void build_pwm(ortis_model *m, const ortis_node *t, const double *p)
{
    (void)t;
    static const char *const names[] = {"upper", "lower"};
    if (p[LOW] >= p[HIGH])
        ortis_model_refuse(m, "low is %g, must be below high, which is %g", p[LOW], p[HIGH]);
    if (p[DEAD_TIME] * p[FREQUENCY] >= 0.5)
        ortis_model_refuse(m, "the dead time is %g s, must be under half a period", p[DEAD_TIME]);
    size_t legs = (size_t)p[LEGS];
    ortis_signal duties[MAX_LEGS], gates[2][MAX_LEGS];
    if (legs == 1)
        duties[0] = ortis_model_input(m, "duty", "");
    else
        ortis_model_inputs(m, "duty", "", duties, legs);
    for (size_t leg = 0; p[REGISTERED] && leg < legs; leg++) {
        ortis_signal before = leg_memory(m, leg, DUTY, (p[LOW] + p[HIGH]) / 2);
        ortis_model_remember(m, before, duties[leg]);
        duties[leg] = before;
    }
    ortis_clock clock = ortis_block_clock(m, p[FREQUENCY]);
    if (p[FRACTIONAL]) {
        for (size_t leg = 0; leg < legs; leg++)
            build_shares(m, p, clock, duties[leg], leg, gates);
    } else {
        ortis_signal level = (p[REGISTERED] ? registered_carrier : carrier)(m, p, clock);
        for (size_t leg = 0; leg < legs; leg++)
            build_bits(m, p, level, duties[leg], leg, gates);
    }
    const char *unit = p[FRACTIONAL] ? "step" : "";
    for (int side = UPPER; side <= LOWER; side++)
        if (legs == 1)
            ortis_model_output(m, names[side], unit, gates[side][0]);
        else
            ortis_model_outputs(m, names[side], unit, gates[side], legs);
}

const ortis_component_type ortis_pwm_type = {
    .size = sizeof(ortis_component_type),
    .name = "PWM",
    .about =
        "Carrier PWM. `upper` is on while the duty is above the carrier, which starts each period at `low`, "
        "and `lower` is on otherwise. Each turns on only after the dead time. Plain gates switch at the "
        "nearest step, with the dead time rounded up to whole steps; fractional gates keep both exact.",
    ORTIS_PARAMETERS(pwm_parameters),
    .build = build_pwm,
};

ortis_circuit *ortis_circuit_add_pwm(ortis_circuit *circuit, const char *label, double frequency,
                                     double dead_time)
{
    return ortis_circuit_add(circuit, &ortis_pwm_type, label, NULL, 0, ORTIS_VALUES(frequency, dead_time));
}
