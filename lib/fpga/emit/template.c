/* Fills in the holes of the fixed texts in hls_templates. */
#include "base/text.h"
#include "fpga/emit/printer.h"
#include <string.h>

static const ortis_hole *find_hole(const ortis_hole *holes, const char *name, size_t length)
{
    for (; holes; holes = holes->name ? holes + 1 : holes->more)
        if (holes->name && strlen(holes->name) == length && !strncmp(holes->name, name, length))
            return holes;
    return NULL;
}

static void print_line(const ortis_printer *p, const char *line, const ortis_hole *holes)
{
    enum { INDENT = 4 };
    ortis_writer *w = p->writer;
    for (const char *mark = strchr(line, '@'); mark; mark = strchr(mark + 1, '@')) {
        size_t length = strcspn(mark + 1, "@");
        const ortis_hole *hole = find_hole(holes, mark + 1, length);
        if (!hole || !mark[1 + length])
            continue;
        if (hole->write) {
            w->depth = (int)(mark - line) / INDENT;
            hole->write(p);
            w->depth = 0;
            return;
        }
        ortis_writer_text(w, "%.*s%s", (int)(mark - line), line, hole->text);
        mark += length + 1;
        line = mark + 1;
    }
    ortis_writer_line(w, "%s", line);
}

static void print_notice(const ortis_printer *p)
{
    ortis_writer_notice(p->writer, "/*", "*/");
}

void ortis_print_template(const ortis_printer *p, const char *const *lines, const ortis_hole *holes)
{
    const ortis_schedule *schedule = &p->design->schedule;
    const ortis_hole common[] = {
        {"NAME", .text = p->f->name},
        {"MODULE", .text = p->module},
        {"FORM", .text = ortis_form_name(p->form)},
        {"CLOCKS", .text = ortis_format(p->scope, "%zu", schedule->clocks)},
        {"MULTIPLIERS", .text = ortis_format(p->scope, "%zu", schedule->multipliers)},
        {"TIME_STEP", .text = ortis_format(p->scope, "%.15g", p->f->time_step)},
        {"FLAGS", .text = ortis_format(p->scope, "%zu", p->flag_count)},
        {"FLAG_WORDS", .text = ortis_format(p->scope, "%zu", p->flag_words)},
        {"VECTORS", .text = ortis_format(p->scope, "%zu", p->design->vector_count)},
        {"NOTICE", .write = print_notice},
        {.more = holes},
    };
    for (; *lines; lines++)
        print_line(p, *lines, common);
}
