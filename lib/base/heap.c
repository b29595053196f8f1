/* A binary heap. */
#include "base/heap.h"

static void lift(ortis_heap *heap, size_t hole, uint64_t key)
{
    for (; hole && heap->at[(hole - 1) / 2] > key; hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
    heap->at[hole] = key;
}

void ortis_heap_push(ortis_scope *scope, ortis_heap *heap, uint64_t key)
{
    ORTIS_PUSH(scope, *heap, key);
    lift(heap, heap->count - 1, key);
}

uint64_t ortis_heap_pop(ortis_heap *heap)
{
    uint64_t least = heap->at[0], last = heap->at[--heap->count];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < heap->count; hole = child) {
        child += heap->at[child + 1] < heap->at[child];
        heap->at[hole] = heap->at[child];
    }
    lift(heap, hole, last);
    return least;
}
