/* How strongly the elements pull on each other within a step. */
#ifndef ORTIS_LOWER_COUPLINGS_H
#define ORTIS_LOWER_COUPLINGS_H

#include "lower/groups.h"

/* A coupling's strength is its share of the two elements' own. Below WEAK, a step's delay does no harm. From
 * STRONG on, it must be resolved within the step. From TIGHT on, rounds settle slowly. */
#define ORTIS_WEAK 2e-3
#define ORTIS_STRONG 0.05
#define ORTIS_TIGHT 0.25

typedef struct ortis_coupling {
    uint32_t from, to;
    double size, strength;
} ortis_coupling;

/* What the passes of the grouping share. */
typedef struct ortis_grouper {
    const ortis_model *model;
    const ortis_step_map *map;
    const ortis_element *elements;
    size_t count;
    ortis_grouping result;
    double *own, *felt; /* each element's coupling to itself, and the same with its inductors */
    double *modes;      /* of the group that an element is the first of */
    ORTIS_LIST(ortis_coupling) couplings; /* the strongest first */
    uint32_t *turns;                      /* of each group in its ring */
} ortis_grouper;

void ortis_find_couplings(ortis_grouper *g);

/* Makes the rings anew from the groups. A ring that would need too many rounds gets 0. */
void ortis_form_rings(ortis_grouper *g);

static inline bool ortis_is_flow(const ortis_grouper *g, uint32_t e)
{
    return g->elements[e].kind == ORTIS_ELEMENT_FLOW;
}

static inline bool ortis_switches(const ortis_grouper *g, uint32_t e)
{
    return e != ORTIS_NONE && g->elements[e].kind != ORTIS_ELEMENT_RESISTOR;
}

/* Whether an inductor, more than its own loop, sets a current. */
static inline bool ortis_is_fed(const ortis_grouper *g, uint32_t e)
{
    return g->felt[e] > 2 * g->own[e];
}

static inline bool ortis_is_cut(const ortis_grouper *g, const ortis_coupling *c)
{
    return g->result.group_of_element[c->from] != g->result.group_of_element[c->to];
}

#endif
