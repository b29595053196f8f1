/* Finds an oscillation that a linear map makes grow. */
#ifndef ORTIS_ANALYSIS_OSCILLATION_H
#define ORTIS_ANALYSIS_OSCILLATION_H

#include "analysis/tangent.h"

/* What is sought, in one step. */
typedef struct ortis_floor {
    double growth; /* the logarithm of the factor */
    double angle;  /* in radians */
} ortis_floor;

typedef struct ortis_oscillation {
    double growth;  /* the fastest above the floor, or 0 */
    double ringing; /* the largest angle of an oscillation that dies away slowly or not at all */
} ortis_oscillation;

/* `shares` may be NULL, or gets each state's part in the oscillation that grows. */
ortis_oscillation ortis_find_oscillation(ortis_scope *scope, const ortis_tangent *tangent, ortis_floor floor,
                                         double *shares);

#endif
