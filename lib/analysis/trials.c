/* Each trial runs the step from its initial state, so every diode is in a state that the circuit can reach.
 * With the gates held, the step is differentiated there and searched for a growing oscillation. With the
 * gates switching, it is only run, which shows what no single state of the gates would. */
#include "analysis/trials.h"
#include "base/random.h"
#include "ir/evaluate.h"
#include <math.h>
#include <string.h>

typedef enum pattern { EVEN, ODD, DIAGONAL, ALL_ON, ALL_OFF, RANDOM, PATTERNS = RANDOM + 3 } pattern;
/* Shorted legs and blocked ones soak up energy, so some trials avoid them. */
enum { IN_PAIRS = 1, SINGLES_ON = 2, SWITCHINGS = 4 };

/* An oscillation slower than this, in radians a step, is resolved: if it grows, so does the circuit's. */
static const double RESOLVED = 0.01;
/* Switching can pump energy into one that is faster than this, which takes long spells to show. */
static const double RINGING = 0.03;

enum { LASTING = 3, SHORTEST_SPELL = 128, LONGEST_SPELL = 8192, SPELL_WORK = 5000000 };

typedef struct trial {
    ortis_scope *scope;
    const ortis_circuit *circuit;
    const ortis_ir *ir;
    const ortis_evaluator *evaluator;
    double refinement;
    double trim; /* takes each tunable parameter to one end of its range */
    double *inputs, *states, *values, *shares;
    bool *is_explicit; /* for each component: whether it is a block, or does more than add */
    bool rings;
    uint64_t seed;
} trial;

static bool has_odd_parity(uint32_t index)
{
    return index && has_odd_parity(index / 2) != index % 2;
}

/* Arrays of gates pair their switches, and single gates mostly enable. */
static bool gate_in(trial *t, pattern p, const ortis_port *gate)
{
    if (p >= RANDOM)
        return ortis_next_random(&t->seed) < 0.5;
    if (p == ALL_ON || p == ALL_OFF || !gate->length)
        return p != ALL_OFF;
    return p == DIAGONAL ? !has_odd_parity(gate->index) : gate->index % 2 == (p == ODD);
}

static bool is_trim(const trial *t, const ortis_port *input)
{
    const char *suffix = strrchr(input->signal, '_');
    return t->circuit->components.at[input->component].tunables.count && suffix && !strcmp(suffix, "_trim");
}

/* A voltage is large enough to turn diodes on, and a plain number could be a duty. */
static double analog_input(trial *t, pattern p, const ortis_port *input)
{
    double share = ortis_next_random(&t->seed);
    if (is_trim(t, input))
        return p >= RANDOM && share < 0.5 ? -t->trim : t->trim;
    return !strcmp(input->unit, "V") ? 20 * share - 10 : !strcmp(input->unit, "A") ? 2 * share - 1 : share;
}

static void start(trial *t, pattern p)
{
    const ortis_ir *ir = t->ir;
    t->seed = p;
    for (size_t k = 0; k < ir->states.count; k++)
        t->states[k] = ir->states.at[k].initial;
    for (size_t k = 0; k < ir->inputs.count; k++) {
        const ortis_port *input = &ir->inputs.at[k];
        t->inputs[k] = input->type == ORTIS_BIT ? gate_in(t, p, input) : analog_input(t, p, input);
    }
}

/* The largest state after the steps; infinite if one is not finite. */
static double advance(trial *t, int steps)
{
    const ortis_ir *ir = t->ir;
    double peak = 0;
    for (int step = 0; step < steps && peak < INFINITY; step++) {
        ortis_evaluator_step(t->evaluator, t->inputs, t->states, t->values);
        for (size_t k = 0; k < ir->states.count; k++)
            peak = !isfinite(t->states[k]) ? INFINITY : fabs(t->states[k]) > peak ? fabs(t->states[k]) : peak;
    }
    for (size_t v = 0; peak == INFINITY && v < ir->values.count; v++)
        if (ir->values.at[v].op == ORTIS_OP_QUOTIENT && t->values[ir->values.at[v].operands[1]] == 0)
            ortis_fail(
                t->scope, ORTIS_ERROR_UNSTABLE, ortis_ir_component_label(ir, ir->values.at[v].component),
                "divides by zero soon after t = 0; keep the divisor away from zero, as max(v, 1) does");
    return peak;
}

/* The network is solved exactly, so the fault lies with a component that does more, if there is one. It is
 * charged with its own states and those that it reads. */
static uint32_t blame(const trial *t, const double *shares)
{
    const ortis_ir *ir = t->ir;
    double *totals = ORTIS_NEW(t->scope, double, ir->components.count), best = -1;
    uint32_t *last_reader = ortis_alloc_indices(t->scope, ir->states.count), culprit = ORTIS_NONE;
    for (size_t v = 0; v < ir->values.count; v++) {
        const ortis_value *value = &ir->values.at[v];
        uint32_t c = value->component;
        for (uint32_t k = 0; c != ORTIS_NONE && k <= value->arity; k++) {
            const ortis_value *read = k < value->arity ? &ir->values.at[value->operands[k]] : value;
            bool is_network_row =
                k < value->arity && value->op == ORTIS_OP_SUM && t->circuit->components.at[c].terminal_count;
            if (read->op != ORTIS_OP_STATE || is_network_row || last_reader[read->index] == c)
                continue;
            last_reader[read->index] = c;
            totals[c] += fabs(shares[read->index]) * (t->is_explicit[c] ? 1 : 1e-3);
            if (totals[c] > best) {
                best = totals[c];
                culprit = c;
            }
        }
    }
    ortis_free(last_reader);
    ortis_free(totals);
    return culprit;
}

/* A diode's state may last for just the step in which it changes, so growth must show in several steps. */
static ortis_growth find_lasting_growth(trial *t, ortis_slope slope)
{
    ortis_floor floor = {ORTIS_LEAST_GROWTH / t->refinement, RESOLVED / t->refinement};
    double least = INFINITY;
    for (int left = LASTING; left > 0 && least > 0; left--) {
        if (advance(t, 1) == INFINITY)
            return (ortis_growth){.per_step = fmin(least, 30), .component = blame(t, t->states)};
        ortis_tangent tangent = ortis_tangent_create(t->scope, t->ir, t->values, slope);
        ortis_oscillation found =
            ortis_find_oscillation(t->scope, &tangent, floor, left == 1 ? t->shares : NULL);
        ortis_tangent_free(&tangent);
        least = fmin(least, found.growth);
        t->rings = t->rings || found.ringing > RINGING;
    }
    return (ortis_growth){.per_step = least, .component = least > 0 ? blame(t, t->shares) : ORTIS_NONE};
}

/* Looks early, before a fast oscillation can reach a diode, and again when currents have built up. */
static ortis_growth hold_gates(trial *t, pattern p)
{
    ortis_growth growth = {0};
    start(t, p);
    for (int wait = 2; wait <= 10 && growth.per_step == 0; wait += 8) {
        advance(t, wait);
        growth = find_lasting_growth(t, (ortis_slope)(p % ORTIS_SLOPES));
    }
    return growth;
}

static void draw_gates(trial *t, int how)
{
    for (size_t k = 0; k < t->ir->inputs.count; k++) {
        const ortis_port *gate = &t->ir->inputs.at[k];
        if (gate->type != ORTIS_BIT || (!gate->length && how & SINGLES_ON))
            continue;
        bool on = ortis_next_random(&t->seed) < 0.5;
        if (how & IN_PAIRS && gate->index % 2)
            on = t->inputs[k - 1] == 0 && (on || how & SINGLES_ON);
        t->inputs[k] = on;
    }
}

/* Growth counts if it multiplies the largest state several times over in each of two spells. The gates change
 * at each of the user's steps. */
static ortis_growth switch_gates(trial *t, int how, int spell_length)
{
    const double overflow = 1e200;
    double stretch = fmin(t->refinement, 10), before = 0, least = INFINITY;
    start(t, ALL_ON);
    for (int spell = 0; spell < 3 && before < overflow; spell++) {
        double peak = 0;
        int steps = 0;
        for (int elapsed = 1; elapsed <= spell_length && peak < overflow; elapsed++) {
            draw_gates(t, how);
            int until = (int)(elapsed * stretch);
            peak = fmax(peak, advance(t, until - steps));
            steps = until;
        }
        if (spell > 0 && !(before > 0 && peak > 4 * before))
            return (ortis_growth){0};
        if (spell > 0 || peak >= overflow)
            least = fmin(least, log(fmin(peak, overflow) / (spell ? before : 1)) / steps);
        before = peak;
    }
    return (ortis_growth){.per_step = least, .component = blame(t, t->states)};
}

static void keep_worse(ortis_growth *worst, ortis_growth growth)
{
    growth.trials = ++worst->trials;
    if (growth.per_step > worst->per_step)
        *worst = growth;
}

static void run_trials(trial *t, double work, ortis_growth *worst)
{
    for (int p = 0; p < PATTERNS; p++)
        keep_worse(worst, hold_gates(t, (pattern)p));
    double affordable = fmax(SHORTEST_SPELL, fmin(LONGEST_SPELL, SPELL_WORK / work));
    /* Beyond this growth, nothing that switching adds could change the verdict. */
    for (int how = 0; how < SWITCHINGS && worst->per_step < 1e-3; how++)
        keep_worse(worst, switch_gates(t, how, t->rings ? (int)affordable : SHORTEST_SPELL));
}

void ortis_measure_growth(ortis_scope *scope, const ortis_circuit *circuit, const ortis_ir *ir,
                          double refinement, ortis_growth *worst)
{
    if (!ir->states.count)
        return;
    trial t = {.scope = scope, .circuit = circuit, .ir = ir, .refinement = refinement, .trim = 1e30};
    t.evaluator = ortis_evaluator_create(scope, ir);
    t.inputs = ORTIS_NEW(scope, double, ir->inputs.count);
    t.states = ORTIS_NEW(scope, double, ir->states.count);
    t.shares = ORTIS_NEW(scope, double, ir->states.count);
    t.values = ORTIS_NEW(scope, double, ir->values.count);
    t.is_explicit = ORTIS_NEW(scope, bool, ir->components.count);
    for (size_t c = 0; c < ir->components.count; c++)
        t.is_explicit[c] = !circuit->components.at[c].terminal_count;
    bool linear = true, tunable = false;
    double work = 0;
    for (size_t v = 0; v < ir->values.count; v++) {
        const ortis_value *value = &ir->values.at[v];
        work += 1 + value->arity;
        tunable = tunable || (value->op == ORTIS_OP_INPUT && is_trim(&t, &ir->inputs.at[value->index]));
        if (value->arity && value->op != ORTIS_OP_SUM && value->component != ORTIS_NONE) {
            t.is_explicit[value->component] = true;
            linear = false;
        }
    }
    if (linear)
        keep_worse(worst, hold_gates(&t, ALL_ON));
    else
        run_trials(&t, work, worst);
    t.trim = -t.trim;
    if (tunable)
        run_trials(&t, work, worst);
}
