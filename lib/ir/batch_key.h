/* Keys that sort a step's values by the longest chain of operands below each, and then by their kind. Values
 * with equal keys can be evaluated in one loop. */
#ifndef ORTIS_IR_BATCH_KEY_H
#define ORTIS_IR_BATCH_KEY_H

#include <stdint.h>

/* `highest` is the highest key among the value's operands. */
static inline uint64_t ortis_batch_key(uint64_t highest, uint64_t op, uint32_t arity)
{
    enum { DEPTH_SHIFT = 36, OP_SHIFT = 32 };
    uint64_t depth = arity ? (highest >> DEPTH_SHIFT) + 1 : 0;
    return depth << DEPTH_SHIFT | op << OP_SHIFT | arity;
}

#endif
