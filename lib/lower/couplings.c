/* Lists the couplings between elements, and rates them. */
#include "lower/couplings.h"
#include <math.h>
#include <stdlib.h>

static int strongest_first(const void *left, const void *right)
{
    const ortis_coupling *a = left, *b = right;
    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    return (a->from != b->from ? a->from < b->from : a->to < b->to) ? -1 : 1;
}

double ortis_entry_for(const ortis_grouping *grouping, const ortis_sparse *rows, uint32_t element,
                       uint32_t source)
{
    ortis_row row = ortis_sparse_row(rows, element);
    for (size_t k = 0; k < row.count; k++)
        if (row.at[k].column == grouping->column_of_element[source])
            return row.at[k].value;
    return 0;
}

static void list_couplings(ortis_grouper *g)
{
    for (uint32_t e = 0; e < g->count; e++) {
        g->own[e] = fabs(ortis_entry_for(&g->result, &g->map->ends, e, e)) + g->elements[e].resistance;
        ortis_row row = ortis_sparse_row(&g->map->ends, e);
        for (size_t k = 0; ortis_switches(g, e) && k < row.count; k++) {
            uint32_t other = g->result.element_of_column[row.at[k].column];
            if (other != e && ortis_switches(g, other))
                ORTIS_PUSH(g->model->scope, g->couplings,
                           (ortis_coupling){.from = e, .to = other, .size = fabs(row.at[k].value)});
        }
    }
}

static double share(const ortis_coupling *c, const double *own)
{
    return c->size / sqrt(fmax(own[c->from], ORTIS_NO_ADMITTANCE) * fmax(own[c->to], ORTIS_NO_ADMITTANCE));
}

/* A current that takes over from an emf is set by the inductor behind that, and hardly by other currents. One
 * that other currents can bypass is moved more easily than it seems. */
static void rate_couplings(ortis_grouper *g)
{
    double *bypassed = ortis_copy(g->model->scope, g->own, g->count, sizeof(double));
    g->felt = ortis_copy(g->model->scope, g->own, g->count, sizeof(double));
    for (size_t k = 0; k < g->couplings.count; k++) {
        const ortis_coupling *c = &g->couplings.at[k];
        if (!ortis_is_flow(g, c->from) || g->own[c->to] <= ORTIS_NO_ADMITTANCE)
            continue;
        double through = c->size * c->size / g->own[c->to];
        if (ortis_is_flow(g, c->to))
            bypassed[c->from] = fmax(bypassed[c->from] - through, g->elements[c->from].resistance);
        else
            g->felt[c->from] += through;
    }
    for (size_t k = 0; k < g->couplings.count; k++) {
        ortis_coupling *c = &g->couplings.at[k];
        bool fed = ortis_is_fed(g, c->from) && ortis_is_fed(g, c->to);
        c->strength = ortis_is_flow(g, c->from) != ortis_is_flow(g, c->to)
                          ? c->size
                          : share(c, fed ? g->felt : bypassed);
    }
    if (g->couplings.count)
        qsort(g->couplings.at, g->couplings.count, sizeof(ortis_coupling), strongest_first);
}

void ortis_find_couplings(ortis_grouper *g)
{
    g->own = ORTIS_NEW(g->model->scope, double, g->count);
    list_couplings(g);
    rate_couplings(g);
}
