/* The top level of the cycle model and of HLS. In both, a call of a part is one clock. */
#include "base/text.h"
#include "parts/hardware/target.h"
#include "parts/templates.h"

static const ortis_top *top_of(const ortis_printer *p)
{
    return (const ortis_top *)p;
}

static bool is_hls(const ortis_printer *p)
{
    return p->form == ORTIS_FORM_HLS;
}

/* Writes a text for each part, with @PART@ for its prefix and @AT@ for its place in the state. */
static void print_each(const ortis_printer *p, const char *const *lines)
{
    const ortis_hardware_split *split = top_of(p)->split;
    for (size_t k = 0; k < split->division.cut.count; k++) {
        const ortis_hole holes[] = {
            {"PART", .text = ortis_format(p->scope, "%s_%s", split->parts[k].name, ortis_form_name(p->form))},
            {"AT", .text = ortis_format(p->scope, "part_%s", split->division.parts[k].name)},
            {0},
        };
        ortis_print_template(p, lines, holes);
    }
}
#define PRINT_EACH(p, ...) print_each(p, (const char *const[]){__VA_ARGS__, NULL})

static void print_includes(const ortis_printer *p)
{
    const char *name = p->f->name, *first = top_of(p)->split->parts[0].name;
    PRINT_EACH(p, "#include \"@PART@.h\"");
    if (is_hls(p))
        ortis_writer_line(
            p->writer,
            "\n#define %s_INT(bits) %s_INT(bits)\n#ifdef %s_USES_AP_INT\n#define %s_USES_AP_INT\n#endif",
            name, first, first, name);
}

static void print_inputs(const ortis_printer *p)
{
    if (!is_hls(p))
        ortis_writer_line(p->writer, "bool rst, start;");
    ortis_print_c_inputs(p);
}

static void print_parts(const ortis_printer *p)
{
    PRINT_EACH(p, "struct {", "    @PART@_state state;", "    @PART@_inputs in;", "    @PART@_outputs out;",
               "} @AT@;");
}

static void print_functions(const ortis_printer *p)
{
    ortis_writer_template(
        p->writer,
        is_hls(p) ? "/* One step, on the caller's state or through the parts' top functions. Not for "
                    "synthesis. */\n"
                    "void $_hls_step($_hls_state *s, const $_hls_inputs *in, $_hls_outputs *out);\n"
                    "void $_hls(const $_hls_inputs *in, $_hls_outputs *out);\n"
                  : "/* One rising edge of the clock. `out` gets the outputs after it. */\n"
                    "void $_cycle_edge($_cycle_state *s, const $_cycle_inputs *in, $_cycle_outputs *out);\n",
        p->f->name);
}

static void print_ready(const ortis_printer *p)
{
    PRINT_EACH(p, "ready = ready && s->@AT@.out.ready;");
}

static void print_starts(const ortis_printer *p)
{
    PRINT_EACH(p, "@PART@_init(&s->@AT@.state);", "s->@AT@.out.ready = true;");
}

static void print_edges(const ortis_printer *p)
{
    PRINT_EACH(p, is_hls(p) ? "@PART@_step(&s->@AT@.state, &s->@AT@.in, &s->@AT@.out);"
                            : "@PART@_edge(&s->@AT@.state, &s->@AT@.in, &s->@AT@.out);");
}

static void print_top_calls(const ortis_printer *p)
{
    PRINT_EACH(p, "@PART@(&s->@AT@.in, &s->@AT@.out);");
}

static const char *input_of(const ortis_top *top, size_t part, size_t index)
{
    return ortis_format(top->whole.scope, "s->part_%s.in.%s", top->split->division.parts[part].name,
                        ortis_top_input(top, part, index));
}

static const char *output_of(const ortis_top *top, size_t part, size_t index)
{
    return ortis_format(top->whole.scope, "s->part_%s.out.%s", top->split->division.parts[part].name,
                        ortis_top_output(top, part, index));
}

static void print_wires(const ortis_printer *p)
{
    const ortis_top *top = top_of(p);
    const ortis_division *d = &top->split->division;
    for (size_t n = 0; n < d->cut.count; n++) {
        const ortis_indices *inputs = &top->split->parts[n].inputs;
        ortis_writer_line(p->writer, "%s = start && ready;", input_of(top, n, ORTIS_START));
        for (size_t k = 0; k < inputs->count; k++)
            ortis_writer_line(p->writer, "%s = in->%s;", input_of(top, n, ORTIS_CONTROL_INPUTS + k),
                              p->names[p->f->inputs.at[ORTIS_CONTROL_INPUTS + inputs->at[k]].value]);
    }
    for (size_t n = 0; n < d->cut.routes.count; n++) {
        const ortis_link *link = &d->links[n];
        const ortis_link_ports *ports = &top->split->ports[n];
        ortis_writer_open(
            p->writer, "if (link_edge(s, %zu, %zu, %s, &%s,\n        &%s, %s)) {", n, ports->beats,
            output_of(top, link->sender, ports->valid_out), input_of(top, link->sender, ports->ready_in),
            input_of(top, link->receiver, ports->valid_in), output_of(top, link->receiver, ports->ready_out));
        for (size_t k = 1; k <= 1 + link->words; k++)
            ortis_writer_line(p->writer, "%s = %s;", input_of(top, link->receiver, ports->valid_in + k),
                              output_of(top, link->sender, ports->valid_out + k));
        ortis_writer_close(p->writer, "}");
    }
}

static void print_results(const ortis_printer *p)
{
    const ortis_top *top = top_of(p);
    PRINT_EACH(p, "out->overrun |= s->@AT@.out.overrun;", "out->mismatch |= s->@AT@.out.mismatch;",
               "out->overflow |= s->@AT@.out.overflow;");
    for (size_t n = 0; n < top->split->division.cut.count; n++) {
        const ortis_hardware_part *part = &top->split->parts[n];
        for (size_t k = 0; k < part->outputs.count; k++)
            ortis_writer_line(p->writer, "out->%s = %s;",
                              p->ports[ORTIS_CONTROL_OUTPUTS + part->outputs.at[k]],
                              output_of(top, n, ORTIS_CONTROL_OUTPUTS + k));
        if (!part->checks.count)
            continue;
        ortis_writer_open(p->writer, "for (int k = 0; out->overflow && k < %zu; k++) {", part->checks.count);
        ortis_writer_text(p->writer, "static const uint32_t in_whole[] = {");
        for (size_t k = 0; k < part->checks.count; k++)
            ortis_writer_text(p->writer, k % 16 == 15 ? "%u,\n    " : "%u, ", part->checks.at[k]);
        ortis_writer_line(p->writer,
                          "};\nconst uint32_t flag = s->part_%s.out.overflowed[k / 32] >> k %% 32 & 1;",
                          top->split->division.parts[n].name);
        ortis_writer_line(p->writer, "out->overflowed[in_whole[k] / 32] |= flag << in_whole[k] %% 32;");
        ortis_writer_close(p->writer, "}");
    }
}

/* A part's test bench is that of the whole, with the other parts in software around it. */
static void write_vitis_bench(const ortis_top *top, size_t part)
{
    ortis_writer *w = top->whole.writer;
    ortis_writer_file(w, "%s_vitis_tb.cpp", top->split->parts[part].name);
    ortis_writer_notice(w, "/*", "*/");
    ortis_writer_line(w, "/* The test bench of the whole, with the other parts in software. */");
    for (size_t k = 0; k < top->split->division.cut.count; k++)
        if (k != part)
            ortis_writer_template(
                w, "#define load_registers $_load\n#include \"$_hls.c\"\n#undef load_registers\n",
                top->split->parts[k].name);
    ortis_writer_template(w, "#include \"$_hls.c\"\n#include \"$_vitis_tb.cpp\"\n", top->whole.f->name);
}

void ortis_write_c_top(const ortis_top *top)
{
    const ortis_printer *p = &top->whole;
    size_t links = top->split->division.cut.routes.count;
    const ortis_hole holes[] = {
        {"LINK_COUNT", .text = ortis_format(p->scope, "%zu", links ? links : 1)},
        {"INCLUDES", .write = print_includes},
        {"INPUTS", .write = print_inputs},
        {"PARTS", .write = print_parts},
        {"FUNCTIONS", .write = print_functions},
        {"READY", .write = print_ready},
        {"WIRES", .write = print_wires},
        {"RESULTS", .write = print_results},
        {"STARTS", .write = print_starts},
        {"EDGES", .write = print_edges},
        {"TOP_CALLS", .write = print_top_calls},
        {.more = ortis_c_holes()},
    };
    ortis_write_top_file(top, is_hls(p) ? "_hls.h" : "_cycle.h", ORTIS_TEMPLATE(PARTS_CLOCKED_H), holes);
    ortis_write_top_file(top, is_hls(p) ? "_hls.c" : "_cycle.c", ORTIS_TEMPLATE(PARTS_CLOCKED_C), holes);
    ortis_writer_text(p->writer, "\n");
    ortis_write_top_file(
        top, NULL, is_hls(p) ? ORTIS_TEMPLATE(PARTS_HLS_STEP_C) : ORTIS_TEMPLATE(PARTS_CYCLE_EDGE_C), holes);
    if (!is_hls(p) || !p->design->vector_count)
        return;
    ortis_print_hls_bench(p);
    for (size_t k = 0; k < top->split->division.cut.count; k++)
        write_vitis_bench(top, k);
}
