/* The interpreter. */
#include "ir/evaluate.h"
#include "base/sort.h"
#include "ir/batch_key.h"
#include <math.h>

static double look_up(const ortis_table *table, double x)
{
    size_t low = 0, high = table->count - 1;
    if (x <= table->x[low] || x >= table->x[high])
        return table->y[x <= table->x[low] ? low : high];
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(x < table->x[middle] ? &high : &low) = middle;
    }
    double slope = (table->y[high] - table->y[low]) / (table->x[high] - table->x[low]);
    return table->y[low] + slope * (x - table->x[low]);
}

static inline double operate(const ortis_ir *ir, ortis_op op, uint32_t table, const uint32_t *operands,
                             const double *values)
{
    double a = values[operands[0]];
    switch (op) {
    case ORTIS_OP_PRODUCT:
        return a * values[operands[1]];
    case ORTIS_OP_QUOTIENT:
        return a / values[operands[1]];
    case ORTIS_OP_MIN:
        return a < values[operands[1]] ? a : values[operands[1]];
    case ORTIS_OP_MAX:
        return a > values[operands[1]] ? a : values[operands[1]];
    case ORTIS_OP_FLOOR:
        return floor(a);
    case ORTIS_OP_LOOKUP:
        return look_up(&ir->tables.at[table], a);
    case ORTIS_OP_LESS:
        return a < values[operands[1]];
    case ORTIS_OP_NOT:
        return a == 0;
    case ORTIS_OP_AND:
        return (a != 0) & (values[operands[1]] != 0);
    case ORTIS_OP_OR:
        return (a != 0) | (values[operands[1]] != 0);
    default:
        return values[operands[a != 0 ? 1 : 2]];
    }
}

static inline double add_up(double constant, uint32_t arity, const double *weights, const uint32_t *operands,
                            const double *values)
{
    for (uint32_t k = 0; k < arity; k++)
        constant += weights[k] * values[operands[k]];
    return constant;
}

double ortis_ir_evaluate(const ortis_ir *ir, const ortis_value *value, const double *values)
{
    if (value->op == ORTIS_OP_SUM || value->arity == 0)
        return add_up(value->constant, value->arity, value->weights, value->operands, values);
    return operate(ir, value->op, value->index, value->operands, values);
}

/* Values of one operation and arity that do not read each other. A loop over those has no branch to miss. */
typedef struct batch {
    ortis_op op;
    uint32_t arity, count;
    const uint32_t *indices; /* for each value: itself, its `index` and its operands */
    const double *numbers;   /* for each sum or constant: its constant and its weights */
} batch;

struct ortis_evaluator {
    const ortis_ir *ir;
    ORTIS_LIST(batch) batches;
};

static uint64_t *batch_keys(ortis_scope *scope, const ortis_ir *ir)
{
    uint64_t *keys = ORTIS_NEW(scope, uint64_t, ir->values.count);
    for (size_t v = 0; v < ir->values.count; v++) {
        const ortis_value *value = &ir->values.at[v];
        uint64_t highest = 0;
        for (uint32_t k = 0; k < value->arity; k++)
            highest = keys[value->operands[k]] > highest ? keys[value->operands[k]] : highest;
        keys[v] = ortis_batch_key(highest, value->op, value->arity);
    }
    return keys;
}

ortis_evaluator *ortis_evaluator_create(ortis_scope *scope, const ortis_ir *ir)
{
    ortis_evaluator *e = ORTIS_NEW(scope, ortis_evaluator, 1);
    uint64_t *keys = batch_keys(scope, ir);
    uint32_t *order = ortis_sorted_order(scope, keys, ir->values.count);
    size_t room = 0;
    for (size_t v = 0; v < ir->values.count; v++)
        room += 2 + ir->values.at[v].arity;
    uint32_t *indices = ORTIS_NEW(scope, uint32_t, room);
    double *numbers = ORTIS_NEW(scope, double, room);
    e->ir = ir;
    for (size_t k = 0; k < ir->values.count; k++) {
        const ortis_value *value = &ir->values.at[order[k]];
        if (k == 0 || keys[order[k]] != keys[order[k - 1]])
            ORTIS_PUSH(scope, e->batches, (batch){value->op, value->arity, 0, indices, numbers});
        e->batches.at[e->batches.count - 1].count++;
        *indices++ = order[k];
        *indices++ = value->index;
        if (value->op == ORTIS_OP_SUM || value->op == ORTIS_OP_CONSTANT)
            *numbers++ = value->constant;
        for (uint32_t j = 0; j < value->arity; j++) {
            *indices++ = value->operands[j];
            if (value->op == ORTIS_OP_SUM)
                *numbers++ = value->weights[j];
        }
    }
    ortis_free(keys);
    ortis_free(order);
    return e;
}

typedef struct step {
    const ortis_ir *ir;
    const double *inputs, *states;
    double *values;
} step;

/* It is inlined for a fixed operation, and for a fixed arity unless that is a long sum's. */
static inline void run_batch(step s, const batch *b, ortis_op op, uint32_t arity)
{
    const double *numbers = b->numbers;
    for (const uint32_t *at = b->indices, *end = at + (size_t)b->count * (2 + arity); at < end;
         at += 2 + arity) {
        if (op == ORTIS_OP_STATE)
            s.values[at[0]] = s.states[at[1]];
        else if (op == ORTIS_OP_INPUT)
            s.values[at[0]] =
                s.ir->values.at[at[0]].type == ORTIS_BIT ? s.inputs[at[1]] != 0 : s.inputs[at[1]];
        else if (op == ORTIS_OP_SUM || op == ORTIS_OP_CONSTANT)
            s.values[at[0]] = add_up(numbers[0], arity, numbers + 1, at + 2, s.values);
        else
            s.values[at[0]] = operate(s.ir, op, at[1], at + 2, s.values);
        numbers += op == ORTIS_OP_SUM || op == ORTIS_OP_CONSTANT ? 1 + arity : 0;
    }
}

/* Far below anything physical, and far enough above the subnormal numbers, which are slow. */
static const double NEGLIGIBLE = 1e-100;

void ortis_evaluator_step(const ortis_evaluator *e, const double *inputs, double *states, double *values)
{
#define RUN(op, name, fixed_arity)                                                                           \
    case op:                                                                                                 \
        run_batch(s, b, op, (fixed_arity) < 0 ? b->arity : (uint32_t)(fixed_arity));                         \
        break;
    const step s = {e->ir, inputs, states, values};
    for (const batch *b = e->batches.at; b < e->batches.at + e->batches.count; b++)
        if (b->op == ORTIS_OP_SUM && b->arity == 2) /* as in every state's next value */
            run_batch(s, b, ORTIS_OP_SUM, 2);
        else
            switch (b->op) {
                ORTIS_OPS(RUN)
            }
    for (size_t k = 0; k < e->ir->states.count; k++) {
        double next = values[e->ir->states.at[k].next];
        states[k] = fabs(next) < NEGLIGIBLE ? 0 : next;
    }
}
