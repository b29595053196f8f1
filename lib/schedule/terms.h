/* A vector of sums as terms, each a constant vector times another vector. */
#ifndef ORTIS_SCHEDULE_TERMS_H
#define ORTIS_SCHEDULE_TERMS_H

#include "schedule/assembler.h"

/* One operand of one lane's sum. */
typedef struct ortis_addend {
    ortis_source source;
    double weight;
} ortis_addend;
typedef ORTIS_LIST(ortis_addend) ortis_addends;

typedef struct ortis_vector_term {
    uint32_t vector, ready, position;
    ortis_lane_set lanes;
    bool any_empty_lanes, comes_last;
    double weights[ORTIS_LANES];
} ortis_vector_term;
typedef ORTIS_LIST(ortis_vector_term) ortis_vector_terms;

/* Few terms that hold all the addends, with a shuffle of at most two vectors in each. There is a row for each
 * lane, sorted by source, and all are left empty. */
ortis_vector_terms ortis_cover(ortis_assembler *a, ortis_addends *rows);

/* Adds the terms to `seed`, which may be ORTIS_NONE, and frees them. Only the lanes `live` matter. */
uint32_t ortis_add_terms(ortis_assembler *a, uint32_t seed, ortis_vector_terms *list, ortis_lane_set live);

#endif
