/* Builds and multiplies sparse matrices. GSL's own allocate as they go, and abort when they cannot. */
#include "numeric/sparse.h"
#include <math.h>
#include <string.h>

/* Well below rounding, since a row mixes volts and amperes. */
static const double NEGLIGIBLE = 1e-19;

static double larger_magnitude(double peak, double value)
{
    return fabs(value) > peak ? fabs(value) : peak;
}

double ortis_row_peak(ortis_row row)
{
    double peak = 0;
    for (size_t k = 0; k < row.count; k++)
        peak = larger_magnitude(peak, row.at[k].value);
    return peak;
}

ortis_accumulator ortis_accumulator_create(ortis_scope *scope, size_t size)
{
    ortis_accumulator sum = {.values = ORTIS_NEW(scope, double, size)};
    sum.touched = ORTIS_NEW(scope, bool, size);
    sum.places = ORTIS_NEW(scope, uint32_t, size);
    return sum;
}

void ortis_accumulator_free(ortis_accumulator *sum)
{
    ortis_free(sum->values);
    ortis_free(sum->touched);
    ortis_free(sum->places);
}

void ortis_accumulator_clear(ortis_accumulator *sum)
{
    for (size_t k = 0; k < sum->count; k++) {
        sum->values[sum->places[k]] = 0;
        sum->touched[sum->places[k]] = false;
    }
    sum->count = 0;
}

void ortis_accumulator_add_row(ortis_accumulator *sum, double weight, ortis_row row)
{
    ortis_accumulator local = *sum; /* which the stores cannot alias */
    for (size_t k = 0; k < row.count; k++)
        ortis_accumulator_add(&local, row.at[k].column, weight * row.at[k].value);
    sum->count = local.count;
}

double ortis_accumulator_peak(const ortis_accumulator *sum)
{
    double peak = 0;
    for (size_t k = 0; k < sum->count; k++)
        peak = larger_magnitude(peak, sum->values[sum->places[k]]);
    return peak;
}

void ortis_entries_add(ortis_scope *scope, ortis_entries *entries, size_t row, size_t column, double value)
{
    if (entries->count == ORTIS_MAX_ENTRIES)
        ortis_fail(scope, ORTIS_ERROR_LIMIT, NULL,
                   "the circuit couples too many states within one step: its matrices pass %d entries",
                   ORTIS_MAX_ENTRIES);
    if (value != 0)
        ORTIS_PUSH(scope, *entries, (ortis_entry){(uint32_t)row, (uint32_t)column, value});
}

/* Moves the accumulator into the matrix's next row. */
static void finish_row(ortis_scope *scope, ortis_sparse *matrix, ortis_entries *entries,
                       ortis_accumulator *sum, double least)
{
    for (size_t k = 0; k < sum->count; k++)
        if (!(fabs(sum->values[sum->places[k]]) < least))
            ortis_entries_add(scope, entries, matrix->rows, sum->places[k], sum->values[sum->places[k]]);
    ortis_accumulator_clear(sum);
    matrix->start[++matrix->rows] = entries->count;
    matrix->entries = entries->at;
}

static ortis_sparse start_matrix(ortis_scope *scope, size_t rows, size_t columns, ortis_entries *entries)
{
    ortis_grow(scope, ORTIS_ROOM(*entries, 1));
    return (ortis_sparse){0, columns, ORTIS_NEW(scope, size_t, rows + 1), entries->at};
}

ortis_sparse ortis_sparse_create(ortis_scope *scope, size_t rows, size_t columns, ortis_entries *entries)
{
    uint32_t *first = ortis_alloc_indices(scope, rows), *next = ortis_alloc_indices(scope, entries->count);
    for (size_t k = entries->count; k-- > 0;) {
        next[k] = first[entries->at[k].row];
        first[entries->at[k].row] = (uint32_t)k;
    }
    ortis_entries merged = {0};
    ortis_sparse matrix = start_matrix(scope, rows, columns, &merged);
    ortis_accumulator sum = ortis_accumulator_create(scope, columns);
    for (size_t row = 0; row < rows; row++) {
        for (uint32_t k = first[row]; k != ORTIS_NONE; k = next[k])
            ortis_accumulator_add(&sum, entries->at[k].column, entries->at[k].value);
        finish_row(scope, &matrix, &merged, &sum, 0);
    }
    ortis_accumulator_free(&sum);
    ortis_free(first);
    ortis_free(next);
    ortis_free(entries->at);
    *entries = (ortis_entries){0};
    return matrix;
}

void ortis_sparse_free(ortis_sparse *matrix)
{
    ortis_free(matrix->start);
    ortis_free(matrix->entries);
}

static int exponent_of(double value)
{
    enum { FRACTION_BITS = 52, EXPONENT_MASK = 0x7ff };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> FRACTION_BITS & EXPONENT_MASK);
}

/* How far a value lies below the exponent `top`. The last octave takes all that is smaller still. */
enum { OCTAVES = 64 };
static int octave_of(double value, int top)
{
    int below = top - exponent_of(value);
    return below < 0 ? 0 : below < OCTAVES ? below : OCTAVES - 1;
}

/* A row in falling octaves, so that the part of it above some size is found at once. */
typedef struct graded_row {
    const ortis_entry *at;
    int top;
    uint32_t ends[OCTAVES];
} graded_row;

static void grade(ortis_row row, graded_row *graded, ortis_entry *room)
{
    *graded = (graded_row){.at = room, .top = exponent_of(ortis_row_peak(row))};
    for (size_t k = 0; k < row.count; k++)
        graded->ends[octave_of(row.at[k].value, graded->top)]++;
    for (uint32_t octave = 0, start = 0; octave < OCTAVES; octave++) {
        start += graded->ends[octave];
        graded->ends[octave] = start - graded->ends[octave];
    }
    for (size_t k = 0; k < row.count; k++)
        room[graded->ends[octave_of(row.at[k].value, graded->top)]++] = row.at[k];
}

typedef struct product {
    double alpha, beta;
    const ortis_sparse *a, *left;
    const graded_row *right;
    size_t right_rows;
} product;

/* Adds one row of the product to `sum`, if that is not NULL, and returns how many terms it has. */
static size_t multiply_row(const product *p, size_t row, ortis_accumulator *sum)
{
    ortis_row factors = ortis_sparse_row(p->left, row);
    double least = NEGLIGIBLE * fabs(p->alpha) * ortis_row_peak(ortis_sparse_row(p->a, row));
    size_t terms = 0;
    for (size_t k = 0; k < factors.count; k++) {
        if (factors.at[k].column >= p->right_rows)
            continue;
        const graded_row *graded = &p->right[factors.at[k].column];
        double weight = p->beta * factors.at[k].value, smallest = least / weight;
        ortis_row part = {graded->at, exponent_of(smallest) > graded->top && isfinite(weight)
                                          ? 0
                                          : graded->ends[octave_of(smallest, graded->top)]};
        if (sum)
            ortis_accumulator_add_row(sum, weight, part);
        terms += part.count;
    }
    return terms;
}

static void check_work(ortis_scope *scope, const product *p)
{
    enum { MOST_TERMS = 1000000000 };
    for (size_t row = 0, terms = 0; row < p->a->rows; row++)
        if ((terms += multiply_row(p, row, NULL)) > MOST_TERMS)
            ortis_fail(scope, ORTIS_ERROR_LIMIT, NULL,
                       "the circuit couples too many states within one step: a product of its matrices "
                       "passes %d terms, as for 1000 states on one node",
                       MOST_TERMS);
}

ortis_sparse ortis_sparse_multiply_add(ortis_scope *scope, double alpha, const ortis_sparse *a, double beta,
                                       const ortis_sparse *left, const ortis_sparse *right)
{
    graded_row *graded = ORTIS_NEW(scope, graded_row, right->rows);
    ortis_entry *room = ORTIS_NEW(scope, ortis_entry, right->start[right->rows]);
    for (size_t row = 0; row < right->rows; row++)
        grade(ortis_sparse_row(right, row), &graded[row], room + right->start[row]);
    const product p = {alpha, beta, a, left, graded, right->rows};
    check_work(scope, &p);

    ortis_entries entries = {0};
    ortis_sparse result = start_matrix(scope, a->rows, a->columns, &entries);
    ortis_accumulator sum = ortis_accumulator_create(scope, a->columns);
    for (size_t row = 0; row < a->rows; row++) {
        multiply_row(&p, row, &sum);
        ortis_accumulator_add_row(&sum, alpha, ortis_sparse_row(a, row));
        finish_row(scope, &result, &entries, &sum, NEGLIGIBLE * ortis_accumulator_peak(&sum));
    }
    ortis_accumulator_free(&sum);
    ortis_free(graded);
    ortis_free(room);
    return result;
}
