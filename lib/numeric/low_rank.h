/* Finds that a dense matrix is, to rounding, a product of two thin ones plus a few entries. */
#ifndef ORTIS_NUMERIC_LOW_RANK_H
#define ORTIS_NUMERIC_LOW_RANK_H

#include "base/scope.h"

/* Stored by rows. */
typedef struct ortis_dense {
    size_t rows, columns;
    double *at;
} ortis_dense;

static inline double *ortis_dense_row(const ortis_dense *matrix, size_t row)
{
    return matrix->at + row * matrix->columns;
}

/* The matrix is shares * basis + rest. The rows of the basis are orthonormal, and the rest is mostly zero. */
typedef struct ortis_low_rank {
    ortis_dense shares, basis, rest;
} ortis_low_rank;

/* In each column, one entry may stand apart from the product. The basis has at most `most` rows, and the rest
 * holds whatever they miss. */
ortis_low_rank ortis_find_low_rank(ortis_scope *scope, const ortis_dense *matrix, size_t most);

#endif
