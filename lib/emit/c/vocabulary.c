/* Writes the macros of the folder vocabulary, which a generated step is written in. */
#include "base/text.h"
#include "emit/c/target.h"
#include "emit/vocabulary_lines.h"
#include <string.h>

static const char *const PRELUDE[] = {ORTIS_PRELUDE_LINES, NULL};
static const char *const EIGHT[] = {ORTIS_VECTORS_LINES, ORTIS_EIGHT_LINES, ORTIS_DEFAULTS_LINES, NULL};
static const char *const FOUR[] = {ORTIS_VECTORS_LINES, ORTIS_FOUR_LINES, ORTIS_DEFAULTS_LINES, NULL};
static const char *const TWO[] = {ORTIS_VECTORS_LINES, ORTIS_TWO_LINES, ORTIS_DEFAULTS_LINES, NULL};

static const struct section {
    const char *const *lines;
    const char *features, *test; /* of an x86-64 processor: all that the step uses, and what to ask for */
} SECTIONS[] = {
    [8] = {EIGHT, "avx512f,avx512dq,fma", "__builtin_cpu_supports(\"avx512dq\")"},
    [4] = {FOUR, "avx2,fma", "__builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"fma\")"},
    [2] = {TWO, NULL, NULL},
};

static void define(ortis_writer *w, const char *const *lines, const char *name)
{
    for (; *lines; lines++)
        ortis_writer_template(w, *lines, name);
}

static void forget(ortis_writer *w, const char *const *lines)
{
    static const char mark[] = "#define OV_";
    ortis_map seen = {0};
    for (; *lines; lines++) {
        if (strncmp(*lines, mark, strlen(mark)) != 0)
            continue;
        const char *macro = *lines + strlen(mark);
        size_t length = strcspn(macro, " (\n"), index = seen.count;
        if (ortis_map_add(w->scope, &seen, macro, length, index) == index)
            ortis_writer_line(w, "#undef OV_%.*s", (int)length, macro);
    }
}

void ortis_c_open_vocabulary(ortis_writer *w, const char *name, int widest)
{
    ortis_writer_line(w, "#define OV_WIDEST %d", widest);
    define(w, PRELUDE, name);
}

const char *ortis_c_open_width(ortis_writer *w, const char *name, int width)
{
    const char *prefix = ortis_format(w->scope, "%s_x%d", name, width);
    ortis_writer_line(w, "#if OV_SELECTED == %d || %s_DISPATCHES\n#define OV_WIDTH %d", width, name, width);
    if (SECTIONS[width].features)
        ortis_writer_line(w, "OV_TARGET(\"%s\")", SECTIONS[width].features);
    define(w, SECTIONS[width].lines, prefix);
    return prefix;
}

void ortis_c_close_width(ortis_writer *w, int width)
{
    if (SECTIONS[width].features)
        ortis_writer_line(w, "OV_END_TARGET");
    forget(w, SECTIONS[width].lines);
    ortis_writer_line(w, "#undef OV_WIDTH\n#endif\n");
}

void ortis_c_close_vocabulary(ortis_writer *w, const char *name, int widest)
{
    ortis_writer_template(
        w, "#if $_DISPATCHES\nvoid $_step($_state *s, const $_inputs *in, $_outputs *out)\n", name);
    ortis_writer_open(w, "{");
    for (int width = widest; width > 2; width /= 2)
        ortis_writer_text(w, "if (%s)\n    %s_x%d_step(s, in, out);\nelse ", SECTIONS[width].test, name,
                          width);
    ortis_writer_line(w, "%s_x2_step(s, in, out);", name);
    ortis_writer_close(w, "}\n#endif\n#undef OV_WIDEST");
    forget(w, PRELUDE);
}
