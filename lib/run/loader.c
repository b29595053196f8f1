/* Loads a solver from the cache, and builds it first if it is not there. */
#include "run/loader.h"
#include "base/text.h"
#include "run/cache.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns the library's path, which lasts as long as the sources' scope at least. */
static const char *build(const ortis_writer *sources, ortis_recipe recipe, const ortis_cache_entry *entry)
{
    ortis_scope *scope = sources->scope;
    const char *temporary = getenv("TMPDIR"), *elsewhere = temporary && *temporary ? temporary : "/tmp";
    const char *folder = ortis_make_scratch_folder(scope, entry->folder ? entry->folder : elsewhere);
    const char *built = ortis_format(scope, "%s/%s", folder, entry->name);
    ortis_writer_save(sources, folder);
    recipe.build(sources, folder, built);
    return ortis_cache_store(scope, entry, built) ? entry->path : built;
}

static void unload(void *library)
{
    dlclose(library);
}

const void *ortis_load(ortis_scope *scope, const ortis_writer *sources, ortis_recipe recipe,
                       const char *symbol)
{
    return ortis_load_by_draft(scope, sources, recipe, symbol, NULL, NULL);
}

const void *ortis_load_by_draft(ortis_scope *scope, const ortis_writer *draft, ortis_recipe recipe,
                                const char *symbol, const ortis_writer *(*write)(ortis_scope *, void *),
                                void *context)
{
    ortis_scope *work = draft->scope;
    ortis_cache_entry entry = ortis_cache_find(draft, recipe.identity);
    const char *path =
        entry.is_intact ? entry.path : build(write ? write(work, context) : draft, recipe, &entry);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library)
        ortis_defer(scope, unload, library);
    const void *address = library ? dlsym(library, symbol) : NULL;
    if (!address) {
        (void)remove(path); /* one bad build must not spoil the entry for good */
        ortis_fail(work, ORTIS_ERROR_TOOL, NULL, "cannot load the built solver: %s", dlerror());
    }
    return address;
}
