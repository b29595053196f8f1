/* Solves a sparse square system for many sparse right-hand sides, at a cost that follows their reach. */
#ifndef ORTIS_NUMERIC_SYSTEM_H
#define ORTIS_NUMERIC_SYSTEM_H

#include "numeric/sparse.h"

typedef struct ortis_system ortis_system;

/* Factors the matrix whose columns are the rows of `transposed`, which must outlive the result. */
ortis_system *ortis_system_create(ortis_scope *scope, const ortis_sparse *transposed);

/* An unknown that the equations leave open, or ORTIS_NONE. If there is one, nothing can be solved. */
uint32_t ortis_system_undetermined(const ortis_system *system);

/* The solution, valid until the next call. */
const ortis_accumulator *ortis_system_solve(ortis_system *system, ortis_row right_side);

#endif
