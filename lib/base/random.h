/* Numbers that look random, and are the same in every run. */
#ifndef ORTIS_BASE_RANDOM_H
#define ORTIS_BASE_RANDOM_H

#include "base/map.h"
#include <math.h>

/* From 0 up to 1. */
static inline double ortis_next_random(uint64_t *seed)
{
    *seed = ortis_hash(*seed, "random", 6);
    return ldexp((double)(*seed >> 11), -53);
}

#endif
