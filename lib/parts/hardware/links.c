/* Joins a part's scheduled edge and core with the logic of its links.
 *
 * The edge's output registers are the messages. The core starts in the first clock in which every link shows
 * a message with this step's tag, reads the words there, and takes the messages a clock later. So a link adds
 * no register of its own, and every output still comes from one. */
#include "base/text.h"
#include "parts/hardware/split.h"

static const ortis_fixed_bounds TAG = {0, ((int64_t)1 << (ORTIS_TAG_BITS - 1)) - 1, false};

typedef struct joiner {
    ortis_scope *scope;
    ortis_hardware_split *split;
    ortis_hardware_part *part;
    const ortis_share *share;
    ortis_fixed *to;
    const ortis_fixed *edge, *core;
    uint32_t *edge_map, *core_map;
    uint32_t idle, waiting, tag, overrun, mismatch; /* registers */
    int64_t generation;
} joiner;

static uint32_t both(const joiner *j, uint32_t a, uint32_t b)
{
    return ortis_fixed_binary(j->to, ORTIS_FIXED_AND, a, b);
}

static uint32_t either(const joiner *j, uint32_t a, uint32_t b)
{
    return ortis_fixed_binary(j->to, ORTIS_FIXED_OR, a, b);
}

static uint32_t unless(const joiner *j, uint32_t a, uint32_t b)
{
    return both(j, a, ortis_fixed_not(j->to, b));
}

static uint32_t differ(const joiner *j, uint32_t a, uint32_t b)
{
    uint32_t below = ortis_fixed_less(j->to, a, b);
    return either(j, below, ortis_fixed_less(j->to, b, a));
}

static uint32_t plus(const joiner *j, uint32_t a, int64_t constant)
{
    return ortis_fixed_sum(j->to, constant, &(ortis_fixed_term){.value = a}, 1);
}

static ortis_fixed_signal named(const char *name)
{
    return (ortis_fixed_signal){.name = name, .unit = ""};
}

static uint32_t add_flag(const joiner *j, const char *name, bool initial)
{
    return ortis_fixed_add_register(j->to, named(name), ORTIS_FIXED_BIT, initial);
}

static void load(const joiner *j, uint32_t held, uint32_t next)
{
    ortis_fixed_set_next(j->to, held, next, ORTIS_FIXED_TRUE);
}

static void add_output(const joiner *j, const char *name, uint32_t value)
{
    ORTIS_PUSH(j->to->scope, j->to->outputs, (ortis_fixed_signal){name, "", 0, value});
}

static const ortis_fixed_register *holder(const ortis_fixed *f, size_t output)
{
    return &f->registers.at[f->values.at[f->outputs.at[output].value].index];
}

static const char *port_name(const joiner *j, const char *direction, uint32_t other, const char *signal)
{
    return ortis_format(j->scope, "%s_%s_%s", direction, j->split->division.parts[other].name, signal);
}

static const char *word_name(const joiner *j, const char *direction, uint32_t other, size_t word)
{
    return port_name(j, direction, other, ortis_format(j->scope, "word%zu", word));
}

/* The core reads what the ports held when the step began. Returns the bit that begins a step. */
static uint32_t add_inputs(joiner *j)
{
    const ortis_hardware_part *part = j->part;
    uint32_t begins = both(j, ortis_fixed_add_input(j->to, named("start"), ORTIS_FIXED_BIT), j->idle);
    j->edge_map[j->edge->inputs.at[ORTIS_START].value] = begins;
    for (size_t k = ORTIS_CONTROL_INPUTS; k < ORTIS_CONTROL_INPUTS + part->inputs.count; k++) {
        ortis_fixed_signal signal = j->edge->inputs.at[k];
        ortis_fixed_bounds bounds = ortis_fixed_bounds_of(j->edge, signal.value);
        uint32_t port = ortis_fixed_add_input(j->to, signal, bounds);
        j->edge_map[signal.value] = port;
        signal.name = ortis_format(j->scope, "%s taken", signal.name);
        uint32_t held = ortis_fixed_add_register(j->to, signal, bounds, bounds.low);
        ortis_fixed_set_next(j->to, held, port, j->idle);
        j->core_map[j->core->inputs.at[k].value] = held;
    }
    for (size_t k = 0; k < part->kept.count; k++)
        j->edge_map[j->edge->inputs.at[ORTIS_CONTROL_INPUTS + part->inputs.count + k].value] =
            j->core_map[holder(j->core, ORTIS_CONTROL_OUTPUTS + part->outputs.count + k)->next];
    for (size_t k = 0; k < part->handed.count; k++)
        j->core_map[j->core->inputs.at[j->core->inputs.count - part->handed.count + k].value] =
            j->edge_map[j->edge->outputs.at[ORTIS_CONTROL_OUTPUTS + j->share->sent.count + k].value];
    return begins;
}

typedef struct arrivals {
    uint32_t complete, stale, foreign;
    ortis_indices readies, valids;
} arrivals;

/* A message with a wrong tag is never taken, so it stops the part and, in time, its sender. */
static void add_receiver(joiner *j, uint32_t index, arrivals *a)
{
    const ortis_route *route = &j->split->division.cut.routes.at[index];
    const ortis_fixed_signal *words =
        j->core->inputs.at + ORTIS_CONTROL_INPUTS + j->part->inputs.count + route->first_received;
    j->split->ports[index].valid_in = j->to->inputs.count;
    uint32_t valid =
        ortis_fixed_add_input(j->to, named(port_name(j, "from", route->from, "valid")), ORTIS_FIXED_BIT);
    uint32_t tag = ortis_fixed_add_input(j->to, named(port_name(j, "from", route->from, "tag")), TAG);
    for (size_t k = 0; k < route->count; k++)
        j->core_map[words[k].value] =
            ortis_fixed_add_input(j->to, named(word_name(j, "from", route->from, k)),
                                  ortis_fixed_bounds_of(j->core, words[k].value));
    uint32_t ready = add_flag(j, port_name(j, "from", route->from, "ready"), false);
    uint32_t shown = both(j, j->waiting, unless(j, valid, ready)), is_wrong = differ(j, tag, j->tag);
    uint32_t generation = ortis_fixed_shift(j->to, tag, -ORTIS_TAG_STEP_BITS);
    uint32_t is_foreign = differ(j, generation, ortis_fixed_constant(j->to, j->generation));
    a->complete = both(j, a->complete, unless(j, shown, is_wrong));
    a->stale = either(j, a->stale, both(j, shown, is_wrong));
    a->foreign = either(j, a->foreign, both(j, shown, is_foreign));
    ORTIS_PUSH(j->scope, a->readies, ready);
    ORTIS_PUSH(j->scope, a->valids, valid);
}

/* Returns the bit that says that the message is still untaken after this clock. */
static uint32_t add_sender(joiner *j, uint32_t index, uint32_t computed)
{
    const ortis_route *route = &j->split->division.cut.routes.at[index];
    const ortis_fixed_signal *words = j->edge->outputs.at + ORTIS_CONTROL_OUTPUTS + route->first_sent;
    const char *name = port_name(j, "to", route->to, "valid");
    j->split->ports[index].ready_in = j->to->inputs.count;
    j->split->ports[index].valid_out = j->to->outputs.count;
    uint32_t ready =
        ortis_fixed_add_input(j->to, named(port_name(j, "to", route->to, "ready")), ORTIS_FIXED_BIT);
    uint32_t valid = add_flag(j, name, false), untaken = unless(j, valid, ready);
    load(j, valid, either(j, computed, untaken));
    add_output(j, name, valid);
    add_output(j, port_name(j, "to", route->to, "tag"), j->tag);
    for (size_t k = 0; k < route->count; k++)
        add_output(j, word_name(j, "to", route->to, k), j->edge_map[words[k].value]);
    return untaken;
}

/* An output has the word of the undivided design's, whichever register held it there. */
static void add_results(joiner *j)
{
    const ortis_fixed *whole = j->split->hardware->design.schedule.clocked;
    ortis_fixed_copy_output(j->to, j->core->outputs.at[ORTIS_DONE], j->core_map);
    for (size_t k = 0; k < j->part->outputs.count; k++) {
        ortis_fixed_signal port = whole->outputs.at[ORTIS_CONTROL_OUTPUTS + j->part->outputs.at[k]];
        ortis_fixed_bounds bounds = ortis_fixed_bounds_of(whole, port.value);
        const ortis_fixed_register *held = holder(j->core, ORTIS_CONTROL_OUTPUTS + k);
        port.value = j->core_map[held->signal.value];
        if (ortis_fixed_width(j->to, port.value) != ortis_fixed_bounds_width(bounds)) {
            port.value = ortis_fixed_add_register(j->to, port, bounds, bounds.low);
            ortis_fixed_set_next(j->to, port.value, j->core_map[held->next], j->core_map[held->enable]);
        }
        ORTIS_PUSH(j->to->scope, j->to->outputs, port);
    }
    for (size_t k = 0; k < j->core->checks.count; k++)
        ORTIS_PUSH(j->to->scope, j->to->checks, ortis_fixed_copy_check(j->core->checks.at[k], j->core_map));
    add_output(j, "overrun", j->overrun);
    add_output(j, "mismatch", j->mismatch);
}

/* The bit that says that the step has lasted too long. */
static uint32_t add_watchdog(const joiner *j)
{
    ortis_fixed_bounds range = {0, (int64_t)(j->split->clocks + j->split->options.link_timeout) - 1, false};
    uint32_t age = ortis_fixed_add_register(j->to, named("age of step"), range, 0);
    uint32_t is_old = ortis_fixed_less(j->to, ortis_fixed_constant(j->to, range.high - 1), age);
    uint32_t restarts = either(j, j->idle, is_old);
    load(j, age, ortis_fixed_select_within(j->to, restarts, ORTIS_FIXED_ZERO, plus(j, age, 1), range));
    return unless(j, is_old, j->idle);
}

/* `ends` ends a step, once the core is done and all messages have left. */
static void add_control(const joiner *j, const arrivals *a, uint32_t begins, uint32_t edge_ends,
                        uint32_t ends)
{
    uint32_t too_early = unless(j, j->to->inputs.at[ORTIS_START].value, j->idle), too_long = add_watchdog(j);
    uint32_t step = ortis_fixed_low_bits(j->to, plus(j, j->tag, 1), ORTIS_TAG_STEP_BITS);
    load(j, j->idle, either(j, ends, unless(j, j->idle, begins)));
    load(j, j->waiting, either(j, edge_ends, unless(j, j->waiting, a->complete)));
    load(j, j->mismatch, either(j, j->mismatch, a->foreign));
    load(j, j->overrun, either(j, either(j, either(j, j->overrun, too_early), too_long), a->stale));
    ortis_fixed_set_next(j->to, j->tag, plus(j, step, j->generation << ORTIS_TAG_STEP_BITS), ends);
}

static void join(ortis_scope *scratch, void *context)
{
    joiner *j = context;
    const ortis_share *share = j->share;
    j->to = ortis_fixed_create(scratch, j->part->name, j->core->time_step, j->core->components);
    j->idle = add_flag(j, "between steps", true);
    j->waiting = add_flag(j, "waiting", false);
    j->overrun = add_flag(j, "overrun", false);
    j->mismatch = add_flag(j, "mismatch", false);
    j->tag = ortis_fixed_add_register(j->to, named("tag"), TAG, j->generation << ORTIS_TAG_STEP_BITS);
    uint32_t sending = add_flag(j, "still sending", false);
    j->edge_map = ortis_fixed_copy_registers(j->to, j->edge);
    j->core_map = ortis_fixed_copy_registers(j->to, j->core);
    j->to->component = ORTIS_NONE;

    uint32_t begins = add_inputs(j), untaken = ORTIS_FIXED_FALSE;
    arrivals a = {.complete = j->waiting, .stale = ORTIS_FIXED_FALSE, .foreign = ORTIS_FIXED_FALSE};
    for (size_t k = 0; k < share->routes_in.count; k++)
        add_receiver(j, share->routes_in.at[k], &a);
    j->core_map[j->core->inputs.at[ORTIS_START].value] = a.complete;
    ortis_fixed_copy_logic(j->to, j->edge, j->edge_map);
    ortis_fixed_copy_logic(j->to, j->core, j->core_map);
    uint32_t edge_ends = j->edge_map[holder(j->edge, ORTIS_DONE)->next];
    uint32_t computed = either(j, sending, j->core_map[holder(j->core, ORTIS_DONE)->next]);

    add_output(j, "ready", j->idle);
    add_results(j);
    for (size_t k = 0; k < a.readies.count; k++) {
        uint32_t route = share->routes_in.at[k], ready = a.readies.at[k];
        load(j, ready, either(j, a.complete, unless(j, ready, a.valids.at[k])));
        j->split->ports[route].ready_out = j->to->outputs.count;
        add_output(j, port_name(j, "from", j->split->division.cut.routes.at[route].from, "ready"), ready);
    }
    for (size_t k = 0; k < share->routes_out.count; k++)
        untaken = either(j, untaken, add_sender(j, share->routes_out.at[k], edge_ends));
    load(j, sending, both(j, computed, untaken));
    add_control(j, &a, begins, edge_ends, unless(j, computed, untaken));
    j->part->whole.clocked = ortis_fixed_prune(j->scope, j->to);
}

static size_t most(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void measure_links(ortis_hardware_split *split)
{
    const ortis_division *d = &split->division;
    size_t width = split->options.link_width;
    for (size_t r = 0; r < d->cut.routes.count; r++) {
        const ortis_route *route = &d->cut.routes.at[r];
        const ortis_fixed *edge = split->parts[route->from].edge.step;
        for (size_t k = 0; k < route->count; k++)
            d->links[r].bits +=
                (size_t)ortis_fixed_width(edge, edge->outputs.at[route->first_sent + k].value);
        d->links[r].tag_bits = ORTIS_TAG_BITS;
        split->ports[r].beats = width ? (d->links[r].bits + ORTIS_TAG_BITS + width - 1) / width : 1;
    }
}

/* All parts start together. A link with no delay holds nothing, so its sender waits for the receiver. */
static size_t count_clocks(const ortis_hardware_split *split)
{
    const ortis_cut *cut = &split->division.cut;
    size_t clocks = 0;
    for (size_t p = 0; p < cut->count; p++) {
        size_t before_core = split->parts[p].edge.clocks, after = split->parts[p].core.clocks;
        for (size_t k = 0; k < cut->shares[p].routes_in.count; k++) {
            uint32_t route = cut->shares[p].routes_in.at[k];
            size_t delay = split->options.link_latency + split->ports[route].beats - 1;
            before_core = most(before_core, split->parts[cut->routes.at[route].from].edge.clocks + delay);
            after = delay ? after : most(after, 2);
        }
        clocks = most(clocks, before_core + after);
    }
    return clocks;
}

void ortis_hardware_split_add_links(ortis_scope *scope, ortis_hardware_split *split)
{
    ortis_division *d = &split->division;
    split->ports = ORTIS_NEW(scope, ortis_link_ports, d->cut.routes.count);
    measure_links(split);
    split->clocks = count_clocks(split);
    for (size_t p = 0; p < d->cut.count; p++) {
        ortis_hardware_part *part = &split->parts[p];
        joiner j = {
            scope, split, part, &d->cut.shares[p], .edge = part->edge.clocked, .core = part->core.clocked};
        j.generation = (int64_t)(d->generation % (uint64_t)(TAG.high >> ORTIS_TAG_STEP_BITS)) + 1;
        ortis_with_scratch(scope, join, &j);
        part->whole.clocks = split->clocks;
        part->whole.multipliers = d->parts[p].multipliers =
            ortis_fixed_count(part->whole.clocked, ORTIS_FIXED_MULTIPLY);
    }
}
