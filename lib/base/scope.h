/* A scope owns memory and keeps a first error. Closing it frees all that was allocated in it.
 *
 * A pass runs under ortis_guard and never tests for failure: ortis_alloc and ortis_fail leave it by longjmp.
 * Code that users' callbacks call must return instead, so it keeps to ortis_report and the "try" functions.
 */
#ifndef ORTIS_BASE_SCOPE_H
#define ORTIS_BASE_SCOPE_H

#include <ortis/circuit.h>
#include <setjmp.h>
#include <stdarg.h>

typedef struct ortis_error {
    ortis_status status;
    char message[1024];
    char culprit[ORTIS_MAX_NAME + 1];
} ortis_error;

/* All zero is an empty scope. A scope must not be moved once it owns memory. */
typedef struct ortis_scope {
    struct ortis_block *blocks;
    struct ortis_cleanup *cleanups;
    jmp_buf *escape;
    struct ortis_scope *scratch; /* the one that is open inside its guard */
    ortis_error error;
} ortis_scope;

/* Runs the cleanups, latest first, and frees the memory. The error stays. */
void ortis_scope_close(ortis_scope *scope);

/* Calls `release` when the scope closes, or at once if that cannot be arranged. */
void ortis_defer(ortis_scope *scope, void (*release)(void *), void *resource);

/* Runs `work` unless the scope has already failed, and returns the scope's status. Guards may nest. */
ortis_status ortis_guard(ortis_scope *scope, void (*work)(ortis_scope *, void *), void *context);

/* Runs `work` in a scope of its own, which is closed afterwards. Inside, `scope` may be used as well, and a
 * failure of either leaves the guard of `scope`. These nest, and the outer scopes may be used too. */
void ortis_with_scratch(ortis_scope *scope, void (*work)(ortis_scope *scratch, void *), void *context);

/* Records an error unless there is one. With a culprit, the message starts with "culprit: ". */
void ortis_vreport(ortis_scope *scope, ortis_status status, const char *culprit, const char *format,
                   va_list arguments) ORTIS_PRINTF(4, 0);
void ortis_report(ortis_scope *scope, ortis_status status, const char *culprit, const char *format, ...)
    ORTIS_PRINTF(4, 5);
/* The same, and leaves the guard. */
_Noreturn void ortis_fail(ortis_scope *scope, ortis_status status, const char *culprit, const char *format,
                          ...) ORTIS_PRINTF(4, 5);
/* Leaves the guard if the scope has an error. */
void ortis_check(ortis_scope *scope);
/* Leaves the guard with an error from elsewhere, if that is one. */
void ortis_adopt(ortis_scope *scope, const ortis_error *error);

static inline bool ortis_failed(const ortis_scope *scope)
{
    return scope->error.status != ORTIS_OK;
}

/* Zeroed memory, aligned as malloc's. */
void *ortis_try_alloc(ortis_scope *scope, size_t count, size_t size);
void *ortis_alloc(ortis_scope *scope, size_t count, size_t size);
/* The same with a wider alignment. It cannot be freed early. */
void *ortis_alloc_aligned(ortis_scope *scope, size_t count, size_t size, size_t alignment);
void *ortis_try_copy(ortis_scope *scope, const void *items, size_t count, size_t size);
void *ortis_copy(ortis_scope *scope, const void *items, size_t count, size_t size);
/* `count` indices, each ORTIS_NONE. */
uint32_t *ortis_alloc_indices(ortis_scope *scope, size_t count);
/* Frees early; takes NULL. */
void ortis_free(void *memory);

#define ORTIS_NEW(scope, type, count) ((type *)ortis_alloc(scope, count, sizeof(type)))
#define ORTIS_LENGTH(array) (sizeof(array) / sizeof(*(array)))

static inline size_t ortis_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A growing array; all zero is empty. */
#define ORTIS_LIST(type)                                                                                     \
    struct {                                                                                                 \
        type *at;                                                                                            \
        size_t count, capacity;                                                                              \
    }
typedef ORTIS_LIST(uint32_t) ortis_indices;

bool ortis_try_grow(ortis_scope *scope, void *items_pointer, size_t *capacity, size_t needed, size_t size);
void ortis_grow(ortis_scope *scope, void *items_pointer, size_t *capacity, size_t needed, size_t size);

#define ORTIS_ROOM(list, extra)                                                                              \
    (void *)&(list).at, &(list).capacity, (list).count + (extra), sizeof(*(list).at)

/* Appends an item, whose expression must not change the list. The "try" form says whether it did. */
#define ORTIS_PUSH(scope, list, ...)                                                                         \
    ((list).count < (list).capacity ? (void)0 : ortis_grow(scope, ORTIS_ROOM(list, 1)),                      \
     (list).at[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define ORTIS_TRY_PUSH(scope, list, ...)                                                                     \
    (ortis_try_grow(scope, ORTIS_ROOM(list, 1)) && ((list).at[(list).count] = (__VA_ARGS__), ++(list).count))

/* Reads a public struct that starts with its size, as an older or newer program filled it in. Missing fields
 * become zero, and unknown ones that are not zero are an error. */
bool ortis_try_read_struct(ortis_scope *scope, void *ours, size_t our_size, const void *theirs,
                           const char *what);

#endif
