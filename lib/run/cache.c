/* An entry is a shared library followed by a checksum of it and its key. */
#include "run/cache.h"
#include "base/map.h"
#include "base/sort.h"
#include "base/text.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_CACHE = 256 << 20 };

typedef ortis_cache_key key;

static void extend(key *k, const void *bytes, size_t size)
{
    k->half[0] = ortis_hash(k->half[0], bytes, size);
    k->half[1] = ortis_hash(k->half[1] ^ k->half[0], bytes, size);
}

static key key_of(const ortis_writer *sources, const char *identity)
{
    key k = {{0, 1}};
    extend(&k, identity, strlen(identity));
    for (size_t f = 0; f < sources->files.count; f++) {
        const ortis_file *file = &sources->files.at[f];
        extend(&k, file->name, strlen(file->name));
        extend(&k, file->text.at, file->text.count);
    }
    return k;
}

static void make_cache(ortis_scope *scope, void *folder)
{
    ortis_make_folder(scope, folder, 0700);
}

/* NULL unless there is a folder that this user, and nobody else, can write to. */
static const char *cache_folder(ortis_scope *scope)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *folder = base && base[0] == '/'   ? ortis_format(scope, "%s/ortis", base)
                   : home && home[0] == '/' ? ortis_format(scope, "%s/.cache/ortis", home)
                                            : NULL;
    if (!folder)
        return NULL;
    ortis_scope attempt = {0};
    ortis_guard(&attempt, make_cache, folder);
    ortis_scope_close(&attempt);
    struct stat status;
    bool safe = stat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
                !(status.st_mode & (S_IWGRP | S_IWOTH)) && access(folder, W_OK | X_OK) == 0;
    return safe ? folder : NULL;
}

/* Reads all of a file but its last `spare` bytes into the checksum, and those bytes into `tail`. */
static bool read_checksum(ortis_scope *scope, const char *path, key *sum, key *tail)
{
    struct stat status;
    size_t spare = tail ? sizeof *tail : 0;
    if (stat(path, &status) != 0 || (size_t)status.st_size <= spare)
        return false;
    size_t size = (size_t)status.st_size;
    char *bytes = ORTIS_NEW(scope, char, size);
    FILE *stream = fopen(path, "rb");
    bool whole = stream && fread(bytes, size, 1, stream) == 1;
    if (stream)
        (void)fclose(stream);
    extend(sum, bytes, size - spare);
    if (tail)
        memcpy(tail, bytes + size - spare, spare);
    ortis_free(bytes);
    return whole;
}

/* Loading a damaged library would crash the host. */
static bool is_intact(ortis_scope *scope, const char *path, key k)
{
    key stored;
    return read_checksum(scope, path, &k, &stored) && !memcmp(&k, &stored, sizeof k);
}

static bool seal(ortis_scope *scope, const char *path, key k)
{
    FILE *stream = read_checksum(scope, path, &k, NULL) ? fopen(path, "ab") : NULL;
    bool written = stream && fwrite(&k, sizeof k, 1, stream) == 1;
    return stream && fclose(stream) == 0 && written;
}

ortis_cache_entry ortis_cache_find(const ortis_writer *sources, const char *identity)
{
    ortis_scope *scope = sources->scope;
    ortis_cache_entry entry = {.key = key_of(sources, identity), .folder = cache_folder(scope)};
    entry.name = ortis_format(scope, "%016llx%016llx.so", (unsigned long long)entry.key.half[0],
                              (unsigned long long)entry.key.half[1]);
    if (entry.folder) {
        entry.path = ortis_format(scope, "%s/%s", entry.folder, entry.name);
        entry.is_intact =
            utimensat(AT_FDCWD, entry.path, NULL, 0) == 0 && is_intact(scope, entry.path, entry.key);
    }
    return entry;
}

static void close_folder(void *folder)
{
    (void)closedir(folder);
}

typedef struct stored {
    const char *name;
    size_t size;
} stored;

static void trim(ortis_scope *scope, const ortis_cache_entry *kept)
{
    DIR *folder = opendir(kept->folder);
    if (!folder)
        return;
    ortis_defer(scope, close_folder, folder);
    ORTIS_LIST(stored) entries = {0};
    ORTIS_LIST(uint64_t) times = {0};
    size_t total = 0;
    struct stat status;
    for (const struct dirent *found; (found = readdir(folder));)
        if (strlen(found->d_name) == strlen(kept->name) &&
            fstatat(dirfd(folder), found->d_name, &status, 0) == 0) {
            ORTIS_PUSH(scope, entries,
                       (stored){ortis_format(scope, "%s", found->d_name), (size_t)status.st_size});
            ORTIS_PUSH(scope, times, (uint64_t)status.st_mtime);
            total += (size_t)status.st_size;
        }
    const uint32_t *order = ortis_sorted_order(scope, times.at, times.count);
    for (size_t k = 0; k < entries.count && total > LARGEST_CACHE; k++) {
        stored oldest = entries.at[order[k]];
        if (strcmp(oldest.name, kept->name) != 0 && unlinkat(dirfd(folder), oldest.name, 0) == 0)
            total -= oldest.size;
    }
}

bool ortis_cache_store(ortis_scope *scope, const ortis_cache_entry *entry, const char *built)
{
    if (!entry->path || !seal(scope, built, entry->key) || rename(built, entry->path) != 0)
        return false;
    trim(scope, entry);
    return true;
}
