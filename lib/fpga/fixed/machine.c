/* Interprets the fixed-point IR. */
#include "fpga/fixed/machine.h"
#include "base/sort.h"
#include "ir/batch_key.h"

/* An operand as (value >> drop) * factor, which takes no branch. */
typedef struct operand {
    uint32_t value, drop;
    int64_t factor;
} operand;

/* Values of one operation and arity that do not read each other. A loop over those has no branch to miss. */
typedef struct batch {
    ortis_fixed_op op;
    uint32_t arity, count;
} batch;

/* Values are stored in the order in which they are computed, after the leaves and the constants. */
struct ortis_fixed_machine {
    const ortis_fixed *f;
    const uint32_t *order; /* for each place, its value of the IR */
    uint32_t *place, first_computed;
    ORTIS_LIST(batch) batches;
    ORTIS_LIST(operand) operands;
    int64_t *values, *constants, *registers;
};

static uint32_t *order_values(ortis_scope *scope, const ortis_fixed *f, uint64_t *keys)
{
    for (size_t v = 0; v < f->values.count; v++) {
        const ortis_fixed_value *value = &f->values.at[v];
        uint64_t highest = 0;
        for (uint32_t k = 0; k < value->arity; k++)
            highest = keys[value->operands[k].value] > highest ? keys[value->operands[k].value] : highest;
        keys[v] = ortis_batch_key(highest, value->op, value->arity);
    }
    return ortis_sorted_order(scope, keys, f->values.count);
}

static void add_operands(ortis_scope *scope, ortis_fixed_machine *m, const ortis_fixed_value *value)
{
    for (uint32_t k = 0; k < value->arity; k++) {
        ortis_fixed_term term = value->operands[k];
        int64_t factor = ortis_shifted(term.negated ? -1 : 1, term.shift > 0 ? term.shift : 0);
        ORTIS_PUSH(scope, m->operands,
                   (operand){m->place[term.value], (uint32_t)(term.shift < 0 ? -term.shift : 0), factor});
    }
}

ortis_fixed_machine *ortis_fixed_machine_create(ortis_scope *scope, const ortis_fixed *f)
{
    size_t count = f->values.count;
    ortis_fixed_machine *m = ORTIS_NEW(scope, ortis_fixed_machine, 1);
    uint64_t *keys = ORTIS_NEW(scope, uint64_t, count);
    m->f = f;
    m->order = order_values(scope, f, keys);
    m->place = ORTIS_NEW(scope, uint32_t, count);
    m->values = ORTIS_NEW(scope, int64_t, count);
    m->constants = ORTIS_NEW(scope, int64_t, count);
    m->registers = ORTIS_NEW(scope, int64_t, f->registers.count);
    for (uint32_t k = 0; k < count; k++) {
        const ortis_fixed_value *value = &f->values.at[m->order[k]];
        m->place[m->order[k]] = k;
        m->values[k] = m->constants[k] =
            value->op == ORTIS_FIXED_LOW_BITS ? value->bounds.high : value->constant;
        if (!value->arity) {
            m->first_computed++;
            continue;
        }
        if (keys[m->order[k]] != keys[m->order[k - 1]])
            ORTIS_PUSH(scope, m->batches, (batch){value->op, value->arity, 0});
        m->batches.at[m->batches.count - 1].count++;
        add_operands(scope, m, value);
    }
    ortis_free(keys);
    ortis_fixed_machine_reset(m);
    return m;
}

void ortis_fixed_machine_reset(ortis_fixed_machine *machine)
{
    for (size_t k = 0; k < machine->f->registers.count; k++)
        machine->registers[k] = machine->f->registers.at[k].initial;
}

static inline int64_t evaluate(const ortis_fixed_machine *m, ortis_fixed_op op, uint32_t arity, size_t place,
                               const operand *of)
{
    const int64_t *values = m->values;
    int64_t a = values[of[0].value], sum = m->constants[place];
    switch (op) {
    case ORTIS_FIXED_SUM:
        for (uint32_t k = 0; k < arity; k++)
            sum += (values[of[k].value] >> of[k].drop) * of[k].factor;
        return sum;
    case ORTIS_FIXED_LOW_BITS:
        return a & m->constants[place];
    case ORTIS_FIXED_NARROW: {
        ortis_fixed_bounds bounds = ortis_fixed_bounds_of(m->f, m->order[place]);
        return a < bounds.low || a > bounds.high ? bounds.low : a;
    }
    case ORTIS_FIXED_MULTIPLY:
        return a * values[of[1].value];
    case ORTIS_FIXED_LESS:
        return a < values[of[1].value];
    case ORTIS_FIXED_NOT:
        return !a;
    case ORTIS_FIXED_AND:
        return a & values[of[1].value];
    case ORTIS_FIXED_OR:
        return a | values[of[1].value];
    case ORTIS_FIXED_SELECT:
        return values[of[2 - a].value];
    default:
        return values[of[1 + a].value];
    }
}

static inline void run_loop(const ortis_fixed_machine *m, batch b, size_t first, const operand *of)
{
    for (size_t place = first; place < first + b.count; place++, of += b.arity)
        m->values[place] = evaluate(m, b.op, b.arity, place, of);
}

/* The most common batches get loops of their own. */
static void run_batch(const ortis_fixed_machine *m, batch b, size_t first, const operand *of)
{
    if (b.op == ORTIS_FIXED_SUM && b.arity == 1)
        run_loop(m, (batch){ORTIS_FIXED_SUM, 1, b.count}, first, of);
    else if (b.op == ORTIS_FIXED_SUM)
        run_loop(m, (batch){ORTIS_FIXED_SUM, b.arity, b.count}, first, of);
    else if (b.op == ORTIS_FIXED_MULTIPLY)
        run_loop(m, (batch){ORTIS_FIXED_MULTIPLY, 2, b.count}, first, of);
    else if (b.op == ORTIS_FIXED_LESS)
        run_loop(m, (batch){ORTIS_FIXED_LESS, 2, b.count}, first, of);
    else if (b.op == ORTIS_FIXED_SELECT)
        run_loop(m, (batch){ORTIS_FIXED_SELECT, 3, b.count}, first, of);
    else
        run_loop(m, b, first, of);
}

static int64_t *at(const ortis_fixed_machine *m, uint32_t value)
{
    return &m->values[m->place[value]];
}

uint32_t ortis_fixed_machine_tick(ortis_fixed_machine *machine, const int64_t *inputs)
{
    const ortis_fixed *f = machine->f;
    for (size_t k = 0; k < f->inputs.count; k++)
        *at(machine, f->inputs.at[k].value) = inputs[k];
    for (size_t k = 0; k < f->registers.count; k++)
        *at(machine, f->registers.at[k].signal.value) = machine->registers[k];
    const operand *of = machine->operands.at;
    for (size_t k = 0, first = machine->first_computed; k < machine->batches.count; k++) {
        batch b = machine->batches.at[k];
        run_batch(machine, b, first, of);
        first += b.count;
        of += (size_t)b.count * b.arity;
    }
    for (size_t k = 0; k < f->registers.count; k++)
        if (*at(machine, f->registers.at[k].enable))
            machine->registers[k] = *at(machine, f->registers.at[k].next);
    for (uint32_t k = 0; k < f->checks.count; k++)
        if (*at(machine, f->checks.at[k].bit) & *at(machine, f->checks.at[k].enable))
            return k;
    return ORTIS_NONE;
}

void ortis_fixed_machine_read(const ortis_fixed_machine *machine, int64_t *outputs)
{
    for (size_t k = 0; k < machine->f->outputs.count; k++)
        outputs[k] = *at(machine, machine->f->outputs.at[k].value);
}

int64_t ortis_fixed_machine_value(const ortis_fixed_machine *machine, uint32_t value)
{
    return *at(machine, value);
}

int64_t *ortis_fixed_machine_registers(ortis_fixed_machine *machine)
{
    return machine->registers;
}
