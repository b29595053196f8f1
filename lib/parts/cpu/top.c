/* The top level in plain C: all parts in one thread, behind the interface of the undivided solver.
 * The parts' structs of ports lie side by side in those of the whole, so no port is copied by itself. */
#include "base/text.h"
#include "parts/cpu/target.h"

static const char RUN[] = "\nvoid $_run($_state *s, const $_inputs *in, $_outputs *out, size_t steps)\n"
                          "{\n"
                          "    for (size_t k = 0; k < steps; k++)\n"
                          "        $_step(s, in + k, out + k);\n"
                          "}\n";

static void write_header(ortis_writer *w, const ortis_cpu_split *split, const ortis_layout *ports)
{
    const char *includes = "", *members = "";
    for (size_t p = 0; p < split->division.cut.count; p++) {
        const char *part = split->parts[p].name;
        includes = ortis_format(w->scope, "%s#include \"%s.h\"\n", includes, part);
        members = ortis_format(w->scope, "%s%s%s_state part_%s;", members, p ? "\n" : "", part,
                               split->division.parts[p].name);
    }
    ortis_c_write_header(w, ports, includes, members);
}

/* A struct with a member of this kind for each part. */
static void write_struct(ortis_writer *w, const ortis_cpu_split *split, const char *kind)
{
    ortis_writer_open(w, "struct %s_each_%s {", split->ir->name, kind);
    for (size_t p = 0; p < split->division.cut.count; p++)
        ortis_writer_line(w, "%s_%s part_%s;", split->parts[p].name, kind, split->division.parts[p].name);
    ortis_writer_close(w, "};");
}

/* Writes a call for each part, with "part_NAME" in place of '$'. */
static void call_each(ortis_writer *w, const ortis_cpu_split *split, const char *before, const char *call)
{
    for (size_t p = 0; p < split->division.cut.count; p++) {
        ortis_writer_text(w, "%s%s_", before, split->parts[p].name);
        ortis_writer_template(w, call, ortis_format(w->scope, "part_%s", split->division.parts[p].name));
    }
}

static void write_step(ortis_writer *w, const ortis_cpu_split *split)
{
    const ortis_division *d = &split->division;
    const char *name = split->ir->name;
    ortis_writer_template(w, "\nvoid $_step($_state *s, const $_inputs *inputs, $_outputs *outputs)\n", name);
    ortis_writer_open(w, "{");
    ortis_writer_template(w,
                          "struct $_each_inputs in;\nmemcpy(&in, inputs, sizeof in);\n"
                          "struct $_each_outputs *out = (struct $_each_outputs *)(void *)outputs;\n"
                          "struct $_each_outbox sent;\nstruct $_each_inbox received;\nbool done = true;\n",
                          name);
    call_each(w, split, "", "send(&s->$, &in.$, &sent.$);\n");
    for (size_t p = 0; p < d->cut.count; p++)
        if (!d->cut.shares[p].routes_in.count)
            ortis_writer_line(w, "received.part_%s.empty = 0;", d->parts[p].name);
    for (size_t k = 0; k < d->cut.routes.count; k++) {
        const char *from = d->parts[d->links[k].sender].name, *to = d->parts[d->links[k].receiver].name;
        ortis_writer_line(w, "received.part_%s.from_%s = sent.part_%s.to_%s;", to, from, from, to);
    }
    call_each(w, split, "done &= ", "finish(&s->$, &in.$, &received.$, &out->$) == ORTIS_PART_DONE;\n");
    ortis_writer_line(w, "if (!done)\n    abort(); /* the parts are from different generations */");
    ortis_writer_close(w, "}\n");
    ortis_writer_open(w, "void %s_init(%s_state *s)\n{", name, name);
    call_each(w, split, "", "init(&s->$);\n");
    ortis_writer_close(w, "}\n");
}

static void write_transfers(ortis_writer *w, const ortis_cpu_split *split)
{
    const char *name = split->ir->name;
    size_t count = split->division.cut.count, largest = 1;
    for (size_t p = 0; p < count; p++) {
        const ortis_indices *states = &split->parts[p].states;
        largest = states->count > largest ? states->count : largest;
        ortis_writer_open(w, "static const int %s_in_whole[] = {", split->parts[p].name);
        for (size_t k = 0; k < states->count; k++)
            ortis_writer_text(w, k % 16 == 15 ? "%u,\n" : "%u, ", states->at[k]);
        ortis_writer_close(w, "-1};");
    }
    for (int restoring = 0; restoring < 2; restoring++) {
        ortis_writer_template(w,
                              restoring ? "\nvoid $_restore($_state *s, const double *values)\n"
                                        : "\nvoid $_save(const $_state *s, double *values)\n",
                              name);
        ortis_writer_open(w, "{");
        ortis_writer_line(w, "double own[%zu] = {0};", largest);
        for (size_t p = 0; p < count; p++) {
            const char *part = split->parts[p].name, *member = split->division.parts[p].name;
            if (!restoring)
                ortis_writer_line(w, "%s_save(&s->part_%s, own);", part, member);
            ortis_writer_template(w, "for (int k = 0; $_in_whole[k] >= 0; k++)\n", part);
            ortis_writer_template(w,
                                  restoring ? "    own[k] = values[$_in_whole[k]];\n"
                                            : "    values[$_in_whole[k]] = own[k];\n",
                                  part);
            if (restoring)
                ortis_writer_line(w, "%s_restore(&s->part_%s, own, 0);", part, member);
        }
        ortis_writer_close(w, "}");
    }
}

void ortis_cpu_write_top(ortis_writer *w, const ortis_cpu_split *split, const ortis_layout *ports)
{
    static const char *const kinds[] = {"inputs", "outputs", "inbox", "outbox"};
    const char *name = split->ir->name;
    write_header(w, split, ports);
    ortis_cpu_start_file(w, name, 'c');
    ortis_writer_line(w, "#include \"%s.h\"\n#include <stdlib.h>\n#include <string.h>\n", name);
    for (size_t k = 0; k < ORTIS_LENGTH(kinds); k++)
        write_struct(w, split, kinds[k]);
    write_step(w, split);
    write_transfers(w, split);
    ortis_writer_template(w, RUN, name);
}
