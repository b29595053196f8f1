/* The entries that stand apart would hide the low rank. So the rows are taken in two halves, and each half
 * shows what the other's entries would be if they did not. */
#include "numeric/low_rank.h"
#include <gsl/gsl_cblas.h>
#include <math.h>

/* Of a row's largest entry. Each entry is good to about a tenth of this. */
static const double ROUNDING = 1e-14;

static ortis_dense create(ortis_scope *scope, size_t rows, size_t columns)
{
    return (ortis_dense){rows, columns, ORTIS_NEW(scope, double, rows *columns)};
}

static double peak_of(const double *row, size_t count)
{
    return count ? fabs(row[cblas_idamax((int)count, row, 1)]) : 0;
}

/* Takes a unit vector's part out of a row, and returns how much that was. */
static double take_out(double *row, const double *unit, size_t count)
{
    double share = cblas_ddot((int)count, row, 1, unit, 1);
    cblas_daxpy((int)count, -share, unit, 1, row, 1);
    return share;
}

/* Gram and Schmidt's method, on the largest row that is left. It uses the rows up. */
static ortis_dense find_basis(ortis_scope *scope, const ortis_dense *rows, size_t most, double tolerance)
{
    size_t count = rows->columns;
    ortis_dense basis = create(scope, most, count);
    for (basis.rows = 0; basis.rows < most && count; basis.rows++) {
        size_t largest = cblas_idamax((int)(rows->rows * count), rows->at, 1);
        if (fabs(rows->at[largest]) <= tolerance)
            break;
        double *unit = ortis_dense_row(&basis, basis.rows);
        cblas_dcopy((int)count, ortis_dense_row(rows, largest / count), 1, unit, 1);
        for (size_t k = 0; k < basis.rows; k++) /* again, since what is left of a row is mostly rounding */
            take_out(unit, ortis_dense_row(&basis, k), count);
        cblas_dscal((int)count, 1 / cblas_dnrm2((int)count, unit, 1), unit, 1);
        for (size_t i = 0; i < rows->rows; i++)
            take_out(ortis_dense_row(rows, i), unit, count);
    }
    return basis;
}

/* For each column, the row in which it weighs most. */
static uint32_t *find_owners(ortis_scope *scope, const ortis_dense *matrix)
{
    uint32_t *owner = ORTIS_NEW(scope, uint32_t, matrix->columns);
    double *best = ORTIS_NEW(scope, double, matrix->columns);
    for (uint32_t i = 0; i < matrix->rows; i++) {
        const double *row = ortis_dense_row(matrix, i);
        double total = cblas_dasum((int)matrix->columns, row, 1);
        for (size_t j = 0; j < matrix->columns; j++)
            if (fabs(row[j]) / total > best[j]) {
                best[j] = fabs(row[j]) / total;
                owner[j] = i;
            }
    }
    return owner;
}

/* Gives a row's own columns the values that bring it closest to the basis, one after the other. */
static void fit_own(double *row, const ortis_dense *basis, const uint32_t *owner, uint32_t i, double *shares)
{
    enum { SWEEPS = 30 };
    int rank = (int)basis->rows, stride = (int)basis->columns;
    for (int j = 0; j < stride; j++)
        row[j] = owner[j] == i ? 0 : row[j];
    for (int k = 0; k < rank; k++)
        shares[k] = cblas_ddot(stride, row, 1, ortis_dense_row(basis, (size_t)k), 1);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int j = 0; j < stride; j++) {
            const double *column = basis->at + j;
            double outside = owner[j] == i ? 1 - cblas_ddot(rank, column, stride, column, stride) : 0;
            if (outside < 1e-6) /* the other columns say nothing about this one */
                continue;
            double change = (cblas_ddot(rank, shares, 1, column, stride) - row[j]) / outside;
            row[j] += change;
            cblas_daxpy(rank, change, column, stride, shares, 1);
        }
}

/* Replaces the own entries of the even rows, or of the odd ones. */
static void smooth_half(ortis_scope *scope, const ortis_dense *matrix, const uint32_t *owner, size_t half,
                        size_t most)
{
    ortis_dense others = create(scope, matrix->rows, matrix->columns),
                ours = create(scope, matrix->rows, matrix->columns);
    for (size_t i = 0; i < matrix->rows; i++)
        for (size_t j = 0; j < matrix->columns; j++)
            ortis_dense_row(i % 2 == half ? &ours : &others, i)[j] =
                owner[j] % 2 == half ? ortis_dense_row(matrix, i)[j] : 0;
    ortis_dense basis = find_basis(scope, &others, most, ROUNDING / 16);
    double *shares = ORTIS_NEW(scope, double, most);
    for (size_t i = half; i < matrix->rows; i += 2)
        fit_own(ortis_dense_row(&ours, i), &basis, owner, (uint32_t)i, shares);
    for (size_t j = 0; j < matrix->columns; j++)
        if (owner[j] % 2 == half)
            ortis_dense_row(matrix, owner[j])[j] = ortis_dense_row(&ours, owner[j])[j];
    ortis_free(others.at);
    ortis_free(ours.at);
}

ortis_low_rank ortis_find_low_rank(ortis_scope *scope, const ortis_dense *matrix, size_t most)
{
    size_t rows = matrix->rows, columns = matrix->columns;
    ortis_dense smooth = create(scope, rows, columns), spent = smooth;
    double *peaks = ORTIS_NEW(scope, double, rows);
    for (size_t i = 0; i < rows; i++) {
        peaks[i] = peak_of(ortis_dense_row(matrix, i), columns);
        cblas_daxpy((int)columns, 1 / peaks[i], ortis_dense_row(matrix, i), 1, ortis_dense_row(&smooth, i),
                    1);
    }
    const uint32_t *owner = find_owners(scope, matrix);
    for (size_t half = 0; half < 2; half++)
        smooth_half(scope, &smooth, owner, half, most);
    spent.at = ortis_copy(scope, smooth.at, rows * columns, sizeof(double));

    ortis_low_rank found = {.basis = find_basis(scope, &spent, most, ROUNDING / 2), .rest = spent};
    found.shares = create(scope, rows, found.basis.rows);
    for (size_t i = 0; i < rows; i++) {
        double *rest = ortis_dense_row(&found.rest, i), *shares = ortis_dense_row(&found.shares, i);
        cblas_dcopy((int)columns, ortis_dense_row(matrix, i), 1, rest, 1);
        for (size_t k = 0; k < found.basis.rows; k++) {
            shares[k] =
                peaks[i] * take_out(ortis_dense_row(&smooth, i), ortis_dense_row(&found.basis, k), columns);
            cblas_daxpy((int)columns, -shares[k], ortis_dense_row(&found.basis, k), 1, rest, 1);
        }
        for (size_t j = 0; j < columns; j++)
            rest[j] = fabs(rest[j]) < ROUNDING * peaks[i] ? 0 : rest[j];
    }
    ortis_free(smooth.at);
    return found;
}
