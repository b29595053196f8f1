/* The files that an emitter has written, in memory. */
#ifndef ORTIS_EMIT_WRITER_H
#define ORTIS_EMIT_WRITER_H

#include "base/scope.h"
#include <ortis/emitter.h>

typedef struct ortis_file {
    const char *name;
    ORTIS_LIST(char) text; /* not terminated */
} ortis_file;

struct ortis_writer {
    ortis_scope *scope; /* built-in emitters run under its guard, and may allocate in it */
    ORTIS_LIST(ortis_file) files;
    int depth;
};

ortis_writer *ortis_writer_create(ortis_scope *scope);

/* The plain C target without its search for a fast layout, and for one vector width. It is not for compiling.
 */
const ortis_emitter *ortis_emitter_c_draft(void);

/* Runs an emitter, and leaves the guard if it failed. */
void ortis_writer_run(ortis_writer *writer, const ortis_emitter *emitter, const ortis_ir *ir);

/* Adds a text with `name` in place of each '$'. */
void ortis_writer_template(ortis_writer *writer, const char *text, const char *name);

/* Makes the folder if need be, and puts the files there. None is replaced until all are written. */
void ortis_writer_save(const ortis_writer *writer, const char *folder);

/* Makes a folder and its parents. */
void ortis_make_folder(ortis_scope *scope, const char *folder, unsigned mode);
/* A new private folder inside `parent`, which is removed with all in it when the scope closes. */
const char *ortis_make_scratch_folder(ortis_scope *scope, const char *parent);
/* Leaves the guard with "cannot <verb> <path>: <errno's text>". */
_Noreturn void ortis_fail_file(ortis_scope *scope, const char *verb, const char *path);

#endif
