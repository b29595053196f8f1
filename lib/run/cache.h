/* The user's cache of built solvers. */
#ifndef ORTIS_RUN_CACHE_H
#define ORTIS_RUN_CACHE_H

#include "emit/writer.h"

typedef struct ortis_cache_key {
    uint64_t half[2];
} ortis_cache_key;

typedef struct ortis_cache_entry {
    ortis_cache_key key;
    const char *name;
    const char *folder, *path; /* NULL if there is no cache that is safe to use */
    bool is_intact;
} ortis_cache_entry;

/* The place for what a tool of this identity builds from the sources. */
ortis_cache_entry ortis_cache_find(const ortis_writer *sources, const char *identity);

/* Moves a built library to that place, if it can, and makes room by removing the entries that have lain
 * unused longest. */
bool ortis_cache_store(ortis_scope *scope, const ortis_cache_entry *entry, const char *built);

#endif
