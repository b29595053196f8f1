/* The LU factors of a sparse square matrix. */
#ifndef ORTIS_NUMERIC_FACTORS_H
#define ORTIS_NUMERIC_FACTORS_H

#include "numeric/sparse.h"

/* Each turn of the elimination uses one equation to remove one unknown from the others. */
typedef struct ortis_factors {
    uint32_t
        undetermined; /* an unknown that the equations leave open, or ORTIS_NONE; the rest holds only then */
    uint32_t *turn_of_equation, *unknown_of_turn;
    double *diagonal;          /* of U */
    ortis_sparse lower, upper; /* the rest of the factors, by turns, with a row for each of their columns */
} ortis_factors;

/* Factors the matrix whose columns are the rows of `transposed`. */
ortis_factors ortis_factor(ortis_scope *scope, const ortis_sparse *transposed);

#endif
