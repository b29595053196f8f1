/* Two-level bridges. */
#include "converter.h"
#include <math.h>

enum { POS, MID, NEG, FIRST_PHASE };
enum { CAPACITANCE, INDUCTANCE, RESISTANCE, THRESHOLD };
enum { UPPER_VOLTAGE, LOWER_VOLTAGE, FIRST_CURRENT }; /* the initial values */
enum { MAX_LEGS = 3 };

/* Between each DC terminal and its capacitor, and in a conducting device, as in ORTiS Solver Codegen. */
static const double LINK_RESISTANCE = 1e-4, DEVICE_RESISTANCE = 1e-4;

#define FILTER_PARAMETERS                                                                                    \
    ORTIS_REQUIRED("capacitance", "F", ORTIS_POSITIVE, "from each rail to mid"),                             \
        ORTIS_REQUIRED("inductance", "H", ORTIS_POSITIVE, "in each leg"),                                    \
        ORTIS_REQUIRED("resistance", "ohm", ORTIS_NON_NEGATIVE, "in each leg")
#define THRESHOLD_PARAMETER                                                                                  \
    ORTIS_REQUIRED("threshold", "V", ORTIS_NON_NEGATIVE, "at which a diode turns on; not a drop")
#define INITIAL_ONE_LEG                                                                                      \
    ORTIS_OPTIONAL("initial_upper_voltage", "V", ORTIS_ANY, 0, "the upper rail over mid at t = 0"),          \
        ORTIS_OPTIONAL("initial_lower_voltage", "V", ORTIS_ANY, 0, "the lower rail over mid at t = 0"),      \
        ORTIS_INITIAL("initial_current_a", "A")
#define INITIAL_THREE_LEGS                                                                                   \
    INITIAL_ONE_LEG, ORTIS_INITIAL("initial_current_b", "A"), ORTIS_INITIAL("initial_current_c", "A")

typedef struct bridge {
    ortis_link top, bottom;
    ortis_branch chokes[MAX_LEGS];
} bridge;

/* `names` are those of the outputs, in the order of the initial values. */
static bridge build_filters(ortis_model *m, const ortis_node *t, const double *p, const double *initial,
                            size_t legs, double device_resistance, const char *const *names)
{
    bridge b = {0};
    b.top = ortis_build_link(m, "upper_rail", t[POS], t[MID], LINK_RESISTANCE, p[CAPACITANCE],
                             initial[UPPER_VOLTAGE]);
    b.bottom = ortis_build_link(m, "lower_rail", t[NEG], t[MID], LINK_RESISTANCE, p[CAPACITANCE],
                                initial[LOWER_VOLTAGE]);
    ortis_model_output(m, names[UPPER_VOLTAGE], "V", b.top.voltage);
    ortis_model_output(m, names[LOWER_VOLTAGE], "V", b.bottom.voltage);
    for (size_t k = 0; k < legs; k++) {
        b.chokes[k] = ortis_model_inductor(m, t[MID], t[FIRST_PHASE + k], p[INDUCTANCE],
                                           p[RESISTANCE] + device_resistance);
        ortis_model_initial(m, b.chokes[k], initial[FIRST_CURRENT + k]);
        ortis_model_output(m, names[FIRST_CURRENT + k], "A", ortis_model_current(m, b.chokes[k]));
    }
    return b;
}

/* Outward current takes the upper switch or else the lower diode; inward current the reverse. */
static ortis_signal outward(ortis_model *m, const bridge *b, ortis_signal upper)
{
    return ortis_model_select(m, upper, b->top.voltage, b->bottom.voltage);
}

static ortis_signal inward(ortis_model *m, const bridge *b, ortis_signal lower)
{
    return ortis_model_select(m, lower, b->bottom.voltage, b->top.voltage);
}

static void draw_across(ortis_model *m, const bridge *b, ortis_signal current)
{
    ortis_model_current_source(m, b->top.rail, b->top.common, current);
    ortis_model_current_source(m, b->bottom.rail, b->bottom.common, ortis_model_scale(m, -1, current));
}

/* The diodes of a leg short rails that are reversed. They act on the voltage of a step before, which keeps
 * them out of the step's longest chain. With that delay, half the usual conductance is the most that does not
 * ring, and a power of two needs no multiplier. */
static void build_clamp(ortis_model *m, const bridge *b)
{
    ortis_signal across = ortis_model_subtract(m, b->top.voltage, b->bottom.voltage);
    ortis_signal latest = ortis_model_memory(m, "reversal", ORTIS_REAL, 0);
    ortis_signal earlier = ortis_model_memory(m, "earlier_reversal", ORTIS_REAL, 0);
    ortis_model_remember(m, latest, ortis_model_min(m, across, ortis_model_constant(m, 0)));
    ortis_model_remember(m, earlier, latest);
    double most = ortis_short_conductance(m, 0, b->top.capacitance / 2) / 2;
    draw_across(m, b, ortis_model_scale(m, exp2(logb(most)), earlier));
}

static const ortis_parameter ideal_parameters[] = {FILTER_PARAMETERS, INITIAL_THREE_LEGS};

static void build_ideal(ortis_model *m, const ortis_node *t, const double *p)
{
    static const char *const names[] = {"cp_voltage", "cn_voltage", "la_current", "lb_current", "lc_current"};
    ortis_signal control[MAX_LEGS];
    ortis_model_gates(m, "sw_ctrl", control, MAX_LEGS);
    ortis_signal enabled = ortis_model_gate(m, "sw_en");
    bridge b = build_filters(m, t, p, p + RESISTANCE + 1, MAX_LEGS, 0, names);
    for (int k = 0; k < MAX_LEGS; k++) {
        ortis_signal low = outward(m, &b, ortis_model_and(m, enabled, control[k]));
        ortis_signal high = inward(m, &b, ortis_model_and(m, enabled, ortis_model_not(m, control[k])));
        ortis_model_cell(m, b.chokes[k], low, high);
    }
    build_clamp(m, &b);
}

const ortis_component_type ortis_bridge_3leg_type = {
    .size = sizeof(ortis_component_type),
    .name = "BridgeConverter3LegIdealSwitches",
    .about = "A three-leg bridge. sw_ctrl closes a leg's upper switch if true and its lower one if false. "
             "With sw_en false, only the diodes conduct. Leg currents run out of the converter.",
    ORTIS_TERMINALS("pos", "mid", "neg", "a", "b", "c"),
    ORTIS_PARAMETERS(ideal_parameters),
    .timed = true,
    .build = build_ideal,
};

ortis_circuit *ortis_circuit_add_bridge_3leg(ortis_circuit *circuit, const char *label, const char *pos,
                                             const char *mid, const char *neg, const char *a, const char *b,
                                             const char *c, double capacitance, double inductance,
                                             double resistance)
{
    return ortis_circuit_add(circuit, &ortis_bridge_3leg_type, label, ORTIS_NODES(pos, mid, neg, a, b, c),
                             ORTIS_VALUES(capacitance, inductance, resistance));
}

static ortis_signal add_threshold(ortis_model *m, const double *p, ortis_signal bound, ortis_signal driven,
                                  ortis_signal current, double direction)
{
    ortis_signal idle = ortis_diode_is_idle(m, current, direction, p[THRESHOLD], p[INDUCTANCE]);
    ortis_signal margin = ortis_model_constant(m, -direction * p[THRESHOLD]);
    ortis_signal counts = ortis_model_and(m, idle, ortis_model_not(m, driven));
    return ortis_model_add(m, bound, ortis_model_select(m, counts, margin, ortis_model_constant(m, 0)));
}

/* Both switches of a leg short the rails, and so do both diodes when the rails are reversed. */
static void build_short(ortis_model *m, const bridge *b, ortis_signal shorted)
{
    ortis_signal across = ortis_model_subtract(m, b->top.voltage, b->bottom.voltage);
    ortis_signal driving =
        ortis_model_select(m, shorted, across, ortis_model_min(m, across, ortis_model_constant(m, 0)));
    ortis_signal current = ortis_model_scale(
        m, ortis_short_conductance(m, 2 * DEVICE_RESISTANCE, b->top.capacitance / 2), driving);
    draw_across(m, b, current);
    ortis_build_shoot_through(m, shorted);
}

static void build_with_diodes(ortis_model *m, const ortis_node *t, const double *p)
{
    static const char *const names[] = {"positive_capacitor_voltage", "negative_capacitor_voltage",
                                        "leg_a_inductor_current", "leg_b_inductor_current",
                                        "leg_c_inductor_current"};
    size_t legs = ortis_model_terminal_count(m) > FIRST_PHASE + 1 ? MAX_LEGS : 1;
    ortis_signal gates[2 * MAX_LEGS], shorted = ortis_model_bit(m, false);
    ortis_model_gates(m, "switch_gates", gates, 2 * legs);
    bridge b = build_filters(m, t, p, p + THRESHOLD + 1, legs, DEVICE_RESISTANCE, names);
    for (size_t k = 0; k < legs; k++) {
        ortis_signal upper = gates[2 * k], lower = gates[2 * k + 1];
        ortis_signal driven = ortis_model_or(m, upper, lower), current = ortis_model_current(m, b.chokes[k]);
        ortis_signal lower_alone = ortis_model_and(m, lower, ortis_model_not(m, upper));
        ortis_signal low = add_threshold(m, p, outward(m, &b, upper), driven, current, 1);
        ortis_signal high = add_threshold(m, p, inward(m, &b, lower_alone), driven, current, -1);
        ortis_model_cell(m, b.chokes[k], low, high);
        shorted = ortis_model_or(m, shorted, ortis_model_and(m, upper, lower));
    }
    build_short(m, &b, shorted);
}

#define ABOUT_GATES                                                                                          \
    "Gate 2k is the upper switch of leg k and gate 2k + 1 the lower one; each has an antiparallel diode. "   \
    "Both on shorts the rails and raises shoot_through, which stays up. Leg currents run out of the "        \
    "converter."

static const ortis_parameter one_leg_parameters[] = {FILTER_PARAMETERS, THRESHOLD_PARAMETER, INITIAL_ONE_LEG};

const ortis_component_type ortis_diode_bridge_1leg_type = {
    .size = sizeof(ortis_component_type),
    .name = "BridgeConverter_1LegIdealSwitchesAntiParallelDiodes",
    .about = "A half bridge. " ABOUT_GATES,
    ORTIS_TERMINALS("pos", "mid", "neg", "a"),
    ORTIS_PARAMETERS(one_leg_parameters),
    .timed = true,
    .build = build_with_diodes,
};

ortis_circuit *ortis_circuit_add_diode_bridge_1leg(ortis_circuit *circuit, const char *label, const char *pos,
                                                   const char *mid, const char *neg, const char *a,
                                                   double capacitance, double inductance, double resistance,
                                                   double threshold)
{
    return ortis_circuit_add(circuit, &ortis_diode_bridge_1leg_type, label, ORTIS_NODES(pos, mid, neg, a),
                             ORTIS_VALUES(capacitance, inductance, resistance, threshold));
}

static const ortis_parameter three_leg_parameters[] = {FILTER_PARAMETERS, THRESHOLD_PARAMETER,
                                                       INITIAL_THREE_LEGS};

const ortis_component_type ortis_diode_bridge_3leg_type = {
    .size = sizeof(ortis_component_type),
    .name = "BridgeConverter_3LegIdealSwitchesAntiParallelDiodes",
    .about = "A three-leg bridge. " ABOUT_GATES,
    ORTIS_TERMINALS("pos", "mid", "neg", "a", "b", "c"),
    ORTIS_PARAMETERS(three_leg_parameters),
    .timed = true,
    .build = build_with_diodes,
};

ortis_circuit *ortis_circuit_add_diode_bridge_3leg(ortis_circuit *circuit, const char *label, const char *pos,
                                                   const char *mid, const char *neg, const char *a,
                                                   const char *b, const char *c, double capacitance,
                                                   double inductance, double resistance, double threshold)
{
    return ortis_circuit_add(circuit, &ortis_diode_bridge_3leg_type, label,
                             ORTIS_NODES(pos, mid, neg, a, b, c),
                             ORTIS_VALUES(capacitance, inductance, resistance, threshold));
}
