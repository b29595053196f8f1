/* Owned memory, first errors and the way out of a failed pass. */
#include "base/scope.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

typedef struct ortis_block {
    _Alignas(max_align_t) struct ortis_block *next;
    struct ortis_block **link; /* the pointer that points here */
} block;

typedef struct ortis_cleanup {
    struct ortis_cleanup *next;
    void (*release)(void *);
    void *resource;
} cleanup;

void ortis_scope_close(ortis_scope *scope)
{
    for (; scope->cleanups; scope->cleanups = scope->cleanups->next)
        scope->cleanups->release(scope->cleanups->resource);
    while (scope->blocks) {
        block *first = scope->blocks;
        scope->blocks = first->next;
        free(first);
    }
}

void ortis_defer(ortis_scope *scope, void (*release)(void *), void *resource)
{
    cleanup *entry = ortis_try_alloc(scope, 1, sizeof(cleanup));
    if (entry) {
        *entry = (cleanup){scope->cleanups, release, resource};
        scope->cleanups = entry;
    } else {
        release(resource);
        ortis_check(scope);
    }
}

ortis_status ortis_guard(ortis_scope *scope, void (*work)(ortis_scope *, void *), void *context)
{
    jmp_buf escape, *outer = scope->escape;
    ortis_scope *scratch = scope->scratch;
    if (ortis_failed(scope))
        return scope->error.status;
    scope->escape = &escape;
    scope->scratch = NULL;
    if (!setjmp(escape))
        work(scope, context);
    scope->escape = outer;
    scope->scratch = scratch;
    return scope->error.status;
}

static ortis_scope *innermost(ortis_scope *scope)
{
    while (scope->scratch)
        scope = scope->scratch;
    return scope;
}

/* Goes out through each scratch scope in turn, so that all are closed. */
static _Noreturn void leave(ortis_scope *scope)
{
    longjmp(*innermost(scope)->escape, 1);
}

typedef struct scratch_job {
    void (*work)(ortis_scope *, void *);
    void *context;
    bool finished;
} scratch_job;

static void run_job(ortis_scope *scratch, void *context)
{
    scratch_job *job = context;
    job->work(scratch, job->context);
    job->finished = true;
}

void ortis_with_scratch(ortis_scope *scope, void (*work)(ortis_scope *scratch, void *), void *context)
{
    ortis_scope scratch = {0}, *around = innermost(scope);
    scratch_job job = {work, context, false};
    around->scratch = &scratch;
    ortis_guard(&scratch, run_job, &job);
    around->scratch = NULL;
    ortis_scope_close(&scratch);
    ortis_adopt(scope, &scratch.error);
    if (!job.finished)
        leave(scope);
}

void ortis_vreport(ortis_scope *scope, ortis_status status, const char *culprit, const char *format,
                   va_list arguments)
{
    ortis_error *error = &scope->error;
    if (ortis_failed(scope))
        return;
    error->status = status;
    ortis_format_into(error->culprit, sizeof error->culprit, "%s", culprit ? culprit : "");
    size_t used =
        ortis_format_into(error->message, sizeof error->message, culprit ? "%s: " : "%s", error->culprit);
    ortis_vformat_into(error->message + used, sizeof error->message - used,
                       format ? format : "a format is NULL", arguments);
}

void ortis_report(ortis_scope *scope, ortis_status status, const char *culprit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ortis_vreport(scope, status, culprit, format, arguments);
    va_end(arguments);
}

void ortis_fail(ortis_scope *scope, ortis_status status, const char *culprit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ortis_vreport(scope, status, culprit, format, arguments);
    va_end(arguments);
    leave(scope);
}

void ortis_check(ortis_scope *scope)
{
    if (ortis_failed(scope))
        leave(scope);
}

void ortis_adopt(ortis_scope *scope, const ortis_error *error)
{
    if (!ortis_failed(scope))
        scope->error = *error;
    ortis_check(scope);
}

void *ortis_try_alloc(ortis_scope *scope, size_t count, size_t size)
{
    bool fits = size == 0 || count <= (PTRDIFF_MAX - sizeof(block)) / size;
    block *added = fits ? calloc(1, sizeof(block) + count * size) : NULL;
    if (!added) {
        ortis_report(scope, ORTIS_ERROR_MEMORY, NULL, "%s", ortis_status_text(ORTIS_ERROR_MEMORY));
        return NULL;
    }
    *added = (block){scope->blocks, &scope->blocks};
    if (added->next)
        added->next->link = &added->next;
    scope->blocks = added;
    return added + 1;
}

static void *required(ortis_scope *scope, void *memory)
{
    if (!memory)
        leave(scope);
    return memory;
}

void *ortis_alloc(ortis_scope *scope, size_t count, size_t size)
{
    return required(scope, ortis_try_alloc(scope, count, size));
}

void *ortis_alloc_aligned(ortis_scope *scope, size_t count, size_t size, size_t alignment)
{
    char *memory = ortis_alloc(scope, count + (alignment + size - 1) / size, size);
    return memory + -(uintptr_t)memory % alignment;
}

void *ortis_try_copy(ortis_scope *scope, const void *items, size_t count, size_t size)
{
    void *copy = ortis_try_alloc(scope, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

void *ortis_copy(ortis_scope *scope, const void *items, size_t count, size_t size)
{
    return required(scope, ortis_try_copy(scope, items, count, size));
}

uint32_t *ortis_alloc_indices(ortis_scope *scope, size_t count)
{
    uint32_t *indices = ORTIS_NEW(scope, uint32_t, count);
    for (size_t k = 0; k < count; k++)
        indices[k] = ORTIS_NONE;
    return indices;
}

void ortis_free(void *memory)
{
    if (!memory)
        return;
    block *freed = (block *)memory - 1;
    *freed->link = freed->next;
    if (freed->next)
        freed->next->link = freed->link;
    free(freed);
}

bool ortis_try_grow(ortis_scope *scope, void *items_pointer, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    size_t wanted = needed > 2 * *capacity ? needed + 3 : 2 * *capacity;
    void *old, *items = ortis_try_alloc(scope, wanted, size);
    if (!items)
        return false;
    memcpy(&old, items_pointer, sizeof old);
    if (old)
        memcpy(items, old, *capacity * size);
    ortis_free(old);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void ortis_grow(ortis_scope *scope, void *items_pointer, size_t *capacity, size_t needed, size_t size)
{
    if (!ortis_try_grow(scope, items_pointer, capacity, needed, size))
        leave(scope);
}

bool ortis_try_read_struct(ortis_scope *scope, void *ours, size_t our_size, const void *theirs,
                           const char *what)
{
    enum { LARGEST_PLAUSIBLE = 4096 };
    size_t size = theirs ? *(const size_t *)theirs : 0;
    if (size < sizeof(size_t) || size > LARGEST_PLAUSIBLE) {
        ortis_report(scope, ORTIS_ERROR_ARGUMENT, NULL, "the %s is missing, or its size field is not set",
                     what);
        return false;
    }
    for (size_t k = our_size; k < size; k++)
        if (((const char *)theirs)[k]) {
            ortis_report(scope, ORTIS_ERROR_ARGUMENT, NULL, "the %s sets fields that ortis %s does not know",
                         what, ortis_version());
            return false;
        }
    memset(ours, 0, our_size);
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return true;
}
