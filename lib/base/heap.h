/* A priority queue of keys, least first; all zero is empty. */
#ifndef ORTIS_BASE_HEAP_H
#define ORTIS_BASE_HEAP_H

#include "base/scope.h"

typedef ORTIS_LIST(uint64_t) ortis_heap;

void ortis_heap_push(ortis_scope *scope, ortis_heap *heap, uint64_t key);
/* The heap must not be empty. */
uint64_t ortis_heap_pop(ortis_heap *heap);

#endif
