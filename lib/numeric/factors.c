/* Gaussian elimination that keeps a circuit's equations sparse: the unknown that is in the fewest equations
 * goes first (Markowitz). GSL factors the dense core that is left, which is all of a small circuit. */
#include "numeric/factors.h"
#include "base/heap.h"
#include <gsl/gsl_linalg.h>
#include <math.h>

enum { SMALL_CORE = 64, LARGEST_CORE = 2000 };

/* A pivot may be this much smaller than the largest in its column, if it makes less fill. */
static const double THRESHOLD = 0.1;

typedef struct elimination {
    ortis_scope *scope;
    ortis_factors *factors;
    size_t size, entry_count;
    uint32_t turn, *turn_of_unknown;
    ortis_entries *columns;     /* for each unknown: its place in the equations that are left */
    ortis_indices *unknowns_in; /* for each equation, with those that are gone */
    uint32_t *live_in;          /* how many of those are left */
    ortis_heap shortest;        /* of a column's length and its unknown; stale keys stay */
    double *multipliers;        /* for each equation: of the current turn, or 0 */
    ortis_entries lower, upper; /* as turn and equation, and as unknown and turn */
} elimination;

static void refuse_meshed(const elimination *e)
{
    ortis_fail(
        e->scope, ORTIS_ERROR_LIMIT, NULL,
        "the circuit is too large and too meshed: the factors for its %zu unknowns pass %d entries, or %d "
        "unknowns that all depend on each other",
        e->size, ORTIS_MAX_ENTRIES, LARGEST_CORE);
}

static void insert(elimination *e, uint32_t unknown, uint32_t equation, double value)
{
    if (++e->entry_count > ORTIS_MAX_ENTRIES)
        refuse_meshed(e);
    ORTIS_PUSH(e->scope, e->columns[unknown], (ortis_entry){unknown, equation, value});
    ORTIS_PUSH(e->scope, e->unknowns_in[equation], unknown);
    e->live_in[equation]++;
}

static uint64_t key_of(const elimination *e, uint32_t unknown)
{
    return (uint64_t)e->columns[unknown].count << 32 | unknown;
}

static uint32_t shortest_column(elimination *e)
{
    for (;;) {
        uint64_t key = ortis_heap_pop(&e->shortest);
        if (e->turn_of_unknown[(uint32_t)key] == ORTIS_NONE && key == key_of(e, (uint32_t)key))
            return (uint32_t)key;
    }
}

/* Its value is 0 if the column is empty. */
static ortis_entry choose_pivot(const elimination *e, const ortis_entries *column)
{
    double least = THRESHOLD * ortis_row_peak((ortis_row){column->at, column->count});
    ortis_entry best = {0};
    for (size_t k = 0; k < column->count; k++) {
        ortis_entry entry = column->at[k];
        uint32_t fill = e->live_in[entry.column], best_fill = e->live_in[best.column];
        if (fabs(entry.value) >= least && (best.value == 0 || fill < best_fill ||
                                           (fill == best_fill && fabs(entry.value) > fabs(best.value))))
            best = entry;
    }
    return best;
}

static void take_turn(elimination *e, uint32_t unknown, uint32_t equation, double pivot)
{
    if (!isnormal(pivot) && e->factors->undetermined == ORTIS_NONE)
        e->factors->undetermined = unknown;
    e->factors->diagonal[e->turn] = pivot;
    e->factors->unknown_of_turn[e->turn] = unknown;
    e->factors->turn_of_equation[equation] = e->turn_of_unknown[unknown] = e->turn;
    e->turn++;
}

/* Moves an unknown's part in the pivot's equation into U, and takes its multiples from the other equations.
 */
static void update(elimination *e, uint32_t unknown, uint32_t equation, ortis_row multipliers)
{
    ortis_entries *column = &e->columns[unknown];
    ortis_entry *part = column->at;
    while (part->column != equation)
        part++;
    double value = part->value;
    *part = column->at[--column->count];
    ortis_entries_add(e->scope, &e->upper, unknown, e->turn - 1, value);

    for (size_t k = 0; k < multipliers.count; k++)
        e->multipliers[multipliers.at[k].column] = value * multipliers.at[k].value;
    for (size_t k = 0; multipliers.count && k < column->count; k++) {
        column->at[k].value -= e->multipliers[column->at[k].column];
        e->multipliers[column->at[k].column] = 0;
    }
    for (size_t k = 0; k < multipliers.count; k++) {
        double *unused = &e->multipliers[multipliers.at[k].column];
        if (*unused != 0)
            insert(e, unknown, multipliers.at[k].column, -*unused);
        *unused = 0;
    }
    ortis_heap_push(e->scope, &e->shortest, key_of(e, unknown));
}

static void eliminate(elimination *e, uint32_t unknown)
{
    const ortis_entries *column = &e->columns[unknown];
    ortis_entry pivot = choose_pivot(e, column);
    size_t first = e->lower.count;
    for (size_t k = 0; k < column->count; k++) {
        e->live_in[column->at[k].column]--;
        if (column->at[k].column != pivot.column && pivot.value != 0)
            ortis_entries_add(e->scope, &e->lower, e->turn, column->at[k].column,
                              column->at[k].value / pivot.value);
    }
    take_turn(e, unknown, pivot.column, pivot.value);
    const ortis_indices *others = &e->unknowns_in[pivot.column];
    for (size_t k = 0; pivot.value != 0 && k < others->count; k++)
        if (e->turn_of_unknown[others->at[k]] == ORTIS_NONE)
            update(e, others->at[k], pivot.column, (ortis_row){e->lower.at + first, e->lower.count - first});
}

/* The indices that have had no turn. */
static uint32_t *list_waiting(const elimination *e, const uint32_t *turns)
{
    uint32_t *waiting = ORTIS_NEW(e->scope, uint32_t, e->size - e->turn), count = 0;
    for (uint32_t k = 0; k < e->size; k++)
        if (turns[k] == ORTIS_NONE)
            waiting[count++] = k;
    return waiting;
}

/* GSL's dense LU allocates, and aborts if it cannot. Its banded one does neither, even on a singular matrix.
 * That keeps column j of the factors in row j of its matrix: 2 * width entries of U, the diagonal, then L. */
static void factor_core(elimination *e)
{
    size_t first = e->turn, size = e->size - first, width = size - 1, stride = 3 * width + 1;
    if (size > LARGEST_CORE)
        refuse_meshed(e);
    uint32_t *unknowns = list_waiting(e, e->turn_of_unknown),
             *equations = list_waiting(e, e->factors->turn_of_equation);
    uint32_t *place = ORTIS_NEW(e->scope, uint32_t, e->size);
    double *band = ORTIS_NEW(e->scope, double, size *stride);
    unsigned *exchanges = ORTIS_NEW(e->scope, unsigned, size);
    for (uint32_t i = 0; i < size; i++)
        place[equations[i]] = i;
    for (size_t j = 0; j < size; j++)
        for (size_t k = 0; k < e->columns[unknowns[j]].count; k++) {
            ortis_entry entry = e->columns[unknowns[j]].at[k];
            band[j * stride + 2 * width - j + place[entry.column]] = entry.value;
        }
    gsl_matrix_view matrix = gsl_matrix_view_array(band, size, stride);
    gsl_vector_uint_view pivots = gsl_vector_uint_view_array(exchanges, size);
    gsl_linalg_LU_band_decomp(size, width, width, &matrix.matrix, &pivots.vector);

    for (size_t j = 0; j < size; j++) {
        const double *column = band + j * stride + 2 * width - j;
        uint32_t equation = equations[exchanges[j]];
        equations[exchanges[j]] = equations[j];
        for (size_t i = 0; i < j; i++)
            ortis_entries_add(e->scope, &e->upper, unknowns[j], first + i, column[i]);
        for (size_t i = j + 1; i < size; i++)
            ortis_entries_add(e->scope, &e->lower, first + j, equations[i], column[i]);
        take_turn(e, unknowns[j], equation, column[j]);
    }
}

typedef struct job {
    ortis_scope *scope;
    const ortis_sparse *transposed;
    ortis_factors factors;
} job;

static elimination start(ortis_scope *scope, job *j)
{
    size_t size = j->transposed->rows;
    elimination e = {.scope = scope, .factors = &j->factors, .size = size};
    e.turn_of_unknown = ortis_alloc_indices(scope, size);
    e.columns = ORTIS_NEW(scope, ortis_entries, size);
    e.unknowns_in = ORTIS_NEW(scope, ortis_indices, size);
    e.live_in = ORTIS_NEW(scope, uint32_t, size);
    e.multipliers = ORTIS_NEW(scope, double, size);
    ortis_grow(scope, ORTIS_ROOM(e.lower, 1));
    for (size_t k = 0; k < j->transposed->start[size]; k++)
        insert(&e, j->transposed->entries[k].row, j->transposed->entries[k].column,
               j->transposed->entries[k].value);
    for (uint32_t unknown = 0; unknown < size; unknown++)
        ortis_heap_push(scope, &e.shortest, key_of(&e, unknown));
    return e;
}

static void factor(ortis_scope *scratch, void *context)
{
    job *j = context;
    ortis_factors *f = &j->factors;
    elimination e = start(scratch, j);
    while (e.size - e.turn > SMALL_CORE && f->undetermined == ORTIS_NONE) {
        uint32_t unknown = shortest_column(&e);
        if (2 * e.columns[unknown].count > e.size - e.turn)
            break;
        eliminate(&e, unknown);
    }
    if (e.size && f->undetermined == ORTIS_NONE)
        factor_core(&e);
    if (f->undetermined != ORTIS_NONE)
        return;
    for (size_t k = 0; k < e.lower.count; k++)
        e.lower.at[k].column = f->turn_of_equation[e.lower.at[k].column];
    for (size_t k = 0; k < e.upper.count; k++)
        e.upper.at[k].row = e.turn_of_unknown[e.upper.at[k].row];
    f->lower = ortis_sparse_create(j->scope, e.size, e.size, &e.lower);
    f->upper = ortis_sparse_create(j->scope, e.size, e.size, &e.upper);
}

ortis_factors ortis_factor(ortis_scope *scope, const ortis_sparse *transposed)
{
    job j = {scope, transposed, {.undetermined = ORTIS_NONE}};
    j.factors.turn_of_equation = ortis_alloc_indices(scope, transposed->rows);
    j.factors.unknown_of_turn = ORTIS_NEW(scope, uint32_t, transposed->rows);
    j.factors.diagonal = ORTIS_NEW(scope, double, transposed->rows);
    ortis_with_scratch(scope, factor, &j);
    return j.factors;
}
