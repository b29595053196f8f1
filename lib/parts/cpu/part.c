/* One part in plain C: its edge and its core as the C target writes them, and the messages around those. */
#include "base/text.h"
#include "parts/cpu/target.h"
#include "parts/templates.h"
#include <string.h>

void ortis_cpu_start_file(ortis_writer *w, const char *stem, char extension)
{
    ortis_writer_file(w, "%s.%c", stem, extension);
    ortis_writer_notice(w, "/*", "*/");
    if (extension == 'h')
        ortis_writer_template(w, "#ifndef ORTIS_GENERATED_$_H\n#define ORTIS_GENERATED_$_H\n\n", stem);
}

void ortis_cpu_write_template(ortis_writer *w, const char *const *lines, const char *name)
{
    for (; *lines; lines++) {
        ortis_writer_template(w, *lines, name);
        ortis_writer_text(w, "\n");
    }
}

typedef struct part_text {
    ortis_writer *w;
    const ortis_cpu_split *split;
    double effort;       /* of the search for a layout, for each operation */
    ortis_layout *ports; /* of the whole, so far */
    const ortis_cpu_part *part;
    const ortis_share *share;
} part_text;

static const ortis_route *route_at(const part_text *t, const ortis_indices *routes, size_t k)
{
    return &t->split->division.cut.routes.at[routes->at[k]];
}

static const char *name_of(const part_text *t, uint32_t part)
{
    return t->split->division.parts[part].name;
}

static const char *message_type(const part_text *t, const ortis_route *route)
{
    return ortis_format(t->w->scope, "%s_to_%s", t->split->parts[route->from].name, name_of(t, route->to));
}

/* Copies a file without its first lines, which are its notice and, in a source, the include of its header. */
static void paste(ortis_writer *w, const ortis_file *file, int skipped)
{
    const char *text = file->text.at, *end = text + file->text.count;
    for (; skipped; text++)
        skipped -= *text == '\n';
    ortis_writer_text(w, "%.*s\n", (int)(end - text), text);
}

static void write_box(const part_text *t, const ortis_indices *routes, bool is_inbox)
{
    const char *kind = is_inbox ? "inbox" : "outbox";
    for (size_t k = 0; k < routes->count; k++) {
        const ortis_route *route = route_at(t, routes, k);
        const char *type = message_type(t, route);
        ortis_writer_template(t->w, "#ifndef ORTIS_MESSAGE_$\n#define ORTIS_MESSAGE_$\ntypedef struct $ {\n",
                              type);
        ortis_writer_line(t->w, "    uint64_t generation, step;\n    double words[%zu];\n} %s;\n#endif\n",
                          route->count, type);
    }
    ortis_writer_open(t->w, "typedef struct %s_%s {", t->part->name, kind);
    for (size_t k = 0; k < routes->count; k++) {
        const ortis_route *route = route_at(t, routes, k);
        ortis_writer_line(t->w, "%s %s_%s;", message_type(t, route), is_inbox ? "from" : "to",
                          name_of(t, is_inbox ? route->from : route->to));
    }
    if (!routes->count)
        ortis_writer_line(t->w, "char empty;");
    ortis_writer_close(t->w, "} %s_%s;\n", t->part->name, kind);
}

static void write_header(const part_text *t, const ortis_file *core, const ortis_file *edge)
{
    ortis_writer *w = t->w;
    const char *whole = t->split->ir->name;
    const char *generation =
        ortis_format(w->scope, "UINT64_C(0x%016llx)", (unsigned long long)t->split->division.generation | 1);
    ortis_cpu_start_file(w, t->part->name, 'h');
    ortis_writer_line(w, "#include <stdint.h>\n\n#ifndef %s_GENERATION\n#define %s_GENERATION %s", whole,
                      whole, generation);
    ortis_writer_line(w, "#elif %s_GENERATION != %s", whole, generation);
    ortis_writer_line(w, "#error \"%s is from another generation than the other parts\"\n#endif\n",
                      t->part->name);
    paste(w, core, 1);
    paste(w, edge, 1);
    write_box(t, &t->share->routes_in, true);
    write_box(t, &t->share->routes_out, false);
    ortis_cpu_write_template(w, ORTIS_LINES(PARTS_PART_H), t->part->name);
    ortis_writer_line(w, "#endif");
}

static const char *as_type(const ortis_port *port)
{
    return port->type == ORTIS_BIT ? " != 0" : "";
}

static void write_starts(const part_text *t)
{
    ortis_writer *w = t->w;
    const ortis_cpu_part *part = t->part;
    const char *name = part->name;
    ortis_writer_open(w, "\nvoid %s_init(%s_state *s)\n{", name, name);
    ortis_writer_template(w, "memset(s, 0, sizeof *s);\n$_core_init(&s->core);\n", name);
    for (size_t k = 0; k < part->kept.count; k++) {
        ortis_writer_text(w, "s->edge.kept%zu = ", k);
        ortis_writer_real(w, part->core->states.at[part->kept.at[k]].initial);
        ortis_writer_line(w, "%s;", as_type(&part->edge->inputs.at[k]));
    }
    ortis_writer_close(w, "}\n");
    ortis_writer_open(w, "void %s_restore(%s_state *s, const double *values, uint64_t steps)\n{", name, name);
    ortis_writer_template(
        w, "memset(s, 0, sizeof *s);\n$_core_restore(&s->core, values);\ns->steps = steps;\n", name);
    for (size_t k = 0; k < part->kept.count; k++)
        ortis_writer_line(w, "s->edge.kept%zu = values[%u]%s;", k, part->kept.at[k],
                          as_type(&part->edge->inputs.at[k]));
    ortis_writer_close(w, "}\n");
}

static void write_send(const part_text *t)
{
    ortis_writer *w = t->w;
    const ortis_cpu_part *part = t->part;
    ortis_writer_template(w, "void $_send($_state *s, const $_inputs *in, $_outbox *outbox)\n", part->name);
    ortis_writer_open(w, "{");
    ortis_writer_template(w, "$_edge_outputs sent;\n(void)in, (void)outbox;\n", part->name);
    for (size_t k = 0; k < part->given.count; k++)
        ortis_writer_line(w, "s->edge.given%zu = in->%s;", k, part->core->inputs.at[part->given.at[k]].name);
    ortis_writer_line(w, "%s_edge_step(&s->idle, &s->edge, &sent);", part->name);
    for (size_t r = 0; r < t->share->routes_out.count; r++) {
        const ortis_route *route = route_at(t, &t->share->routes_out, r);
        const char *to = name_of(t, route->to);
        ortis_writer_line(w, "outbox->to_%s.generation = %s_GENERATION;", to, t->split->ir->name);
        ortis_writer_line(w, "outbox->to_%s.step = s->steps + 1;", to);
        for (size_t k = 0; k < route->count; k++)
            ortis_writer_line(w, "outbox->to_%s.words[%zu] = sent.word%zu;", to, k, route->first_sent + k);
    }
    ortis_writer_close(w, "}\n");
}

static void write_finish(const part_text *t)
{
    ortis_writer *w = t->w;
    const ortis_cpu_part *part = t->part;
    ortis_writer_template(
        w,
        "ortis_part_status $_finish($_state *s, const $_inputs *in, const $_inbox *inbox, $_outputs *out)\n",
        part->name);
    ortis_writer_open(w, "{");
    ortis_writer_template(
        w, "ortis_part_status status = ORTIS_PART_DONE;\n$_inputs all = *in;\n(void)inbox, (void)$_judge;\n",
        part->name);
    for (size_t r = 0; r < t->share->routes_in.count; r++) {
        const ortis_route *route = route_at(t, &t->share->routes_in, r);
        const char *from = name_of(t, route->from);
        ortis_writer_line(
            w, "status = %s_judge(s, %s_GENERATION, inbox->from_%s.generation, inbox->from_%s.step);",
            part->name, t->split->ir->name, from, from);
        ortis_writer_line(w, "if (status != ORTIS_PART_DONE)\n    return status;");
        for (size_t k = 0, word = route->first_received; k < route->count; k++, word++)
            ortis_writer_line(w, "all.word%zu = inbox->from_%s.words[%zu]%s;", word, from, k,
                              as_type(&part->core->inputs.at[part->inputs.count + word]));
    }
    ortis_writer_line(w, "%s_core_step(&s->core, &all, out);", part->name);
    for (size_t k = 0; k < part->kept.count; k++)
        ortis_writer_line(w, "s->edge.kept%zu = out->kept%zu;", k, k);
    ortis_writer_line(w, "s->steps++;\nreturn status;");
    ortis_writer_close(w, "}");
}

static void append_ports(const part_text *t, const ortis_layout *core)
{
    ortis_layout *whole = t->ports;
    for (size_t k = 0; k < t->part->inputs.count; k++)
        whole->input_offset[t->part->inputs.at[k]] = (uint32_t)whole->input_size + core->input_offset[k];
    for (size_t k = 0; k < t->part->outputs.count; k++)
        whole->output_offset[t->part->outputs.at[k]] = (uint32_t)whole->output_size + core->output_offset[k];
    whole->input_size += core->input_size;
    whole->output_size += core->output_size;
}

static ortis_layout write_half(const part_text *t, ortis_writer *halves, const ortis_ir *half)
{
    double effort = t->effort * (double)(ortis_count_operations(half) + 1);
    return ortis_c_write_solver(halves, half, effort < 1 ? effort : 1);
}

static void write_part(ortis_scope *scratch, void *context)
{
    enum { CORE_HEADER, CORE_SOURCE, EDGE_HEADER, EDGE_SOURCE };
    const part_text *t = context;
    ortis_writer *halves = ortis_writer_create(scratch);
    ortis_layout core = write_half(t, halves, t->part->core);
    write_half(t, halves, t->part->edge);
    ortis_check(scratch);
    append_ports(t, &core);
    write_header(t, &halves->files.at[CORE_HEADER], &halves->files.at[EDGE_HEADER]);
    ortis_cpu_start_file(t->w, t->part->name, 'c');
    ortis_writer_line(t->w, "#include \"%s.h\"", t->part->name);
    paste(t->w, &halves->files.at[CORE_SOURCE], 2);
    paste(t->w, &halves->files.at[EDGE_SOURCE], 2);
    ortis_cpu_write_template(t->w, ORTIS_LINES(PARTS_PART_C), t->part->name);
    write_starts(t);
    write_send(t);
    write_finish(t);
}

/* All parts together search for their layouts about as long as the undivided solver does. */
ortis_layout ortis_cpu_write_parts(ortis_writer *w, const ortis_cpu_split *split, bool is_draft)
{
    const ortis_ir *ir = split->ir;
    ortis_layout ports = {.ir = ir,
                          .input_offset = ORTIS_NEW(w->scope, uint32_t, ir->inputs.count),
                          .output_offset = ORTIS_NEW(w->scope, uint32_t, ir->outputs.count)};
    double effort = is_draft ? 0 : 1 / (double)(ortis_count_operations(ir) + 1);
    for (size_t p = 0; p < split->division.cut.count; p++)
        ortis_with_scratch(
            w->scope, write_part,
            &(part_text){w, split, effort, &ports, &split->parts[p], &split->division.cut.shares[p]});
    return ports;
}
