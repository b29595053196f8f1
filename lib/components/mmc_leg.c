/* One leg of a modular multilevel converter, with diodes, so that its arms can block.
 *
 * An arm is one cell. A module's capacitor meets the arm only through that cell, so it sits between an inner
 * node and ground. */
#include "converter.h"

enum { POS, NEG, PHASE };
enum { MODULES, CAPACITANCE, INDUCTANCE, RESISTANCE, VOLTAGE, CURRENT, THRESHOLD, HOLDING_CURRENT };
enum { MAX_MODULES = 5000 };

/* Across each arm, as in ORTiS Solver Codegen. */
static const double LEAK_RESISTANCE = 1e6;

static const ortis_parameter parameters[] = {
    [MODULES] =
        {.name = "modules", .about = "in each arm", .domain = ORTIS_WHOLE, .low = 1, .high = MAX_MODULES},
    [CAPACITANCE] = ORTIS_REQUIRED("capacitance", "F", ORTIS_POSITIVE, "of each module"),
    [INDUCTANCE] = ORTIS_REQUIRED("inductance", "H", ORTIS_POSITIVE, "in each arm"),
    [RESISTANCE] = ORTIS_REQUIRED("resistance", "ohm", ORTIS_NON_NEGATIVE, "in each arm"),
    [VOLTAGE] = ORTIS_REQUIRED("initial_voltage", "V", ORTIS_NON_NEGATIVE, "of each module at t = 0"),
    [CURRENT] = ORTIS_REQUIRED("initial_current", "A", ORTIS_ANY, "of each arm at t = 0"),
    [THRESHOLD] =
        ORTIS_REQUIRED("threshold", "V", ORTIS_NON_NEGATIVE, "at which a diode turns on; not a drop"),
    [HOLDING_CURRENT] = ORTIS_REQUIRED("holding_current", "A", ORTIS_ANY,
                                       "ignored: a diode here stops at zero current, whatever this is"),
};

/* What one module gives to its arm. */
enum { CAPACITOR, FORWARD_DROP, BACKWARD_DROP, DIODE_THRESHOLD, MODULE_SIGNALS };

/* Signal j of the module goes to signals[j * stride]. Returns whether both of its switches are on. */
static ortis_signal build_module(ortis_model *m, const double *p, const ortis_signal *gates,
                                 ortis_signal *signals, size_t stride)
{
    ortis_node top = ortis_model_node(m, "module"), ground = ortis_model_ground(m);
    ortis_model_initial(m, ortis_model_capacitor(m, top, ground, p[CAPACITANCE]), p[VOLTAGE]);
    ortis_signal voltage = ortis_model_voltage(m, top, ground), zero = ortis_model_constant(m, 0);
    ortis_signal insert = gates[0], bypass = gates[1], both = ortis_model_and(m, insert, bypass);
    ortis_signal only_insert = ortis_model_and(m, insert, ortis_model_not(m, bypass));
    signals[CAPACITOR * stride] = voltage;
    signals[FORWARD_DROP * stride] = ortis_model_select(m, bypass, zero, voltage);
    /* Once the capacitor is empty, the bypass diode takes the current over. */
    signals[BACKWARD_DROP * stride] =
        ortis_model_select(m, only_insert, ortis_model_max(m, voltage, zero), zero);
    signals[DIODE_THRESHOLD * stride] =
        ortis_model_select(m, ortis_model_or(m, insert, bypass), zero, ortis_model_constant(m, p[THRESHOLD]));
    ortis_signal across_short = ortis_model_select(m, both, voltage, zero);
    ortis_model_current_source(
        m, top, ground, ortis_model_scale(m, ortis_short_conductance(m, 0, p[CAPACITANCE]), across_short));
    return both;
}

static ortis_signal bound(ortis_model *m, const double *p, ortis_signal drop, ortis_signal thresholds,
                          ortis_signal current, double direction)
{
    ortis_signal idle = ortis_diode_is_idle(m, current, direction, p[THRESHOLD], p[INDUCTANCE]);
    ortis_signal margin =
        ortis_model_select(m, idle, ortis_model_scale(m, direction, thresholds), ortis_model_constant(m, 0));
    return ortis_model_sum(m, 0, (ortis_signal[]){drop, margin}, (double[]){-1, -1}, 2);
}

/* Returns the arm's current. */
static ortis_signal build_arm(ortis_model *m, const double *p, ortis_node from, ortis_node to,
                              const ortis_signal *signals, size_t count, size_t stride)
{
    ortis_branch choke = ortis_model_inductor(m, from, to, p[INDUCTANCE], p[RESISTANCE]);
    ortis_model_initial(m, choke, p[CURRENT]);
    ortis_model_resistor(m, from, to, LEAK_RESISTANCE);
    ortis_signal current = ortis_model_current(m, choke), sums[MODULE_SIGNALS];
    for (size_t j = FORWARD_DROP; j < MODULE_SIGNALS; j++)
        sums[j] = ortis_model_sum(m, 0, signals + j * stride, NULL, count);
    ortis_signal low = bound(m, p, sums[FORWARD_DROP], sums[DIODE_THRESHOLD], current, 1);
    ortis_signal high = bound(m, p, sums[BACKWARD_DROP], sums[DIODE_THRESHOLD], current, -1);
    ortis_model_cell(m, choke, low, high);
    return current;
}

static void build(ortis_model *m, const ortis_node *t, const double *p)
{
    size_t count = (size_t)p[MODULES], total = 2 * count;
    ortis_signal *gates = ORTIS_SIGNALS(m, 2 * total), *signals = ORTIS_SIGNALS(m, MODULE_SIGNALS * total);
    ortis_signal *faults = ORTIS_SIGNALS(m, total), currents[2];
    if (!gates || !signals || !faults)
        return;
    ortis_model_gates(m, "gates_upper", gates, total);
    ortis_model_gates(m, "gates_lower", gates + total, total);
    for (size_t k = 0; k < total; k++)
        faults[k] = build_module(m, p, gates + 2 * k, signals + k, total);
    currents[0] = build_arm(m, p, t[POS], t[PHASE], signals, count, total);
    currents[1] = build_arm(m, p, t[PHASE], t[NEG], signals + count, count, total);
    ortis_model_outputs(m, "lega_inductor_currents", "A", currents, 2);
    ortis_model_outputs(m, "lega_capacitor_voltages", "V", signals + CAPACITOR * total, total);
    ortis_signal fault_count = ortis_model_sum(m, 0, faults, NULL, total);
    ortis_build_shoot_through(m, ortis_model_less(m, ortis_model_constant(m, 0.5), fault_count));
}

const ortis_component_type ortis_mmc_leg_type = {
    .size = sizeof(ortis_component_type),
    .name = "ModularMultilevelConverter_1LegHalfBridgeAntiParallelDiodes",
    .about = "One MMC leg with half-bridge modules and diodes, and 1 Mohm across each arm. Gate 2j inserts "
             "module j and gate 2j + 1 bypasses it. With both off the diodes decide. Both on empties the "
             "capacitor within a few steps and raises shoot_through, which stays up. Arm currents run from "
             "pos to a and from a to neg; the upper arm comes first in the outputs.",
    ORTIS_TERMINALS("pos", "neg", "a"),
    ORTIS_PARAMETERS(parameters),
    .timed = true,
    .build = build,
};

ortis_circuit *ortis_circuit_add_mmc_leg(ortis_circuit *circuit, const char *label, const char *pos,
                                         const char *neg, const char *a, size_t modules, double capacitance,
                                         double inductance, double resistance, double initial_voltage,
                                         double initial_current, double threshold)
{
    return ortis_circuit_add(circuit, &ortis_mmc_leg_type, label, ORTIS_NODES(pos, neg, a),
                             ORTIS_VALUES((double)modules, capacitance, inductance, resistance,
                                          initial_voltage, initial_current, threshold, 0));
}
