/* Reads any bytes as choices. Past the end, each choice is the first. */
#ifndef ORTIS_TEST_FUZZ_TAPE_H
#define ORTIS_TEST_FUZZ_TAPE_H

#include <math.h>
#include <ortis/ortis.h>

typedef struct tape {
    const uint8_t *at, *end;
} tape;

static inline size_t draw(tape *t, size_t count)
{
    return t->at < t->end && count ? *t->at++ % count : 0;
}

#define PICK(t, array) (array)[draw(t, sizeof(array) / sizeof(*(array)))]

static inline bool rarely(tape *t)
{
    return draw(t, 256) == 255;
}

/* Mostly one that the parameter allows. */
static inline double draw_value(tape *t, const ortis_parameter *p)
{
    static const double odd[] = {0, -1, 0.5, 1e-24, 1e24, 1e-300, 1e300, 5e-324, INFINITY, NAN};
    size_t kind = draw(t, 256);
    if (kind >= 252)
        return PICK(t, odd);
    if (p->optional && kind % 2)
        return p->fallback;
    if (p->domain == ORTIS_WHOLE)
        return fmin(p->high, p->low + (double)draw(t, 4));
    if (p->domain == ORTIS_BOUNDED)
        return p->low + (p->high - p->low) * (double)draw(t, 9) / 8;
    double sign = p->domain == ORTIS_ANY && kind % 8 == 2 ? -1 : 1;
    return sign * pow(10, (double)((draw(t, 23) + 8) % 23) / 2 - 7);
}

enum { MAX_ITEMS = 32 };

/* A built-in type with its parameters, and the number of nodes to give it. */
typedef struct drawn_type {
    const ortis_component_type *type;
    size_t node_count, value_count;
    double values[MAX_ITEMS];
} drawn_type;

static inline drawn_type draw_type(tape *t)
{
    size_t types = 0;
    while (ortis_component_type_at(types))
        types++;
    /* Most circuits are mainly the first few types. */
    const ortis_component_type *type = ortis_component_type_at(draw(t, draw(t, 2) ? types : 5));
    drawn_type d = {.type = type, .value_count = type->parameter_count};
    while (type->terminals && type->terminals[d.node_count])
        d.node_count++;
    if (type->variadic || rarely(t))
        d.node_count += draw(t, 3), d.value_count += draw(t, 5);
    for (size_t k = 0; k < d.value_count; k++)
        d.values[k] = draw_value(t, k < type->parameter_count ? &type->parameters[k] : &(ortis_parameter){0});
    return d;
}

#endif
