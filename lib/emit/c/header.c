/* The generated header: the structs, laid out for whole-vector loads and stores, and the functions. */
#include "base/sort.h"
#include "emit/c/target.h"

static const char OPENING[] = "#ifndef ORTIS_GENERATED_$_H\n"
                              "#define ORTIS_GENERATED_$_H\n"
                              "\n"
                              "#include <stdbool.h>\n"
                              "#include <stddef.h>\n";

static const char ALIGNMENT[] = "\n"
                                "#if !defined(__cplusplus)\n"
                                "#define $_ALIGNED _Alignas(64)\n"
                                "#elif defined(__GNUC__)\n"
                                "#define $_ALIGNED __attribute__((aligned(64)))\n"
                                "#else\n"
                                "#define $_ALIGNED alignas(64)\n"
                                "#endif\n"
                                "\n"
                                "#ifdef __cplusplus\n"
                                "extern \"C\" {\n"
                                "#endif\n"
                                "\n";

static const char FUNCTIONS[] =
    "/* Puts the circuit at t = 0. */\n"
    "void $_init($_state *s);\n"
    "\n"
    "/* Call k takes the circuit from k * dt to (k + 1) * dt, and its outputs hold at the end. A gate holds "
    "over\n"
    " * the step. An analog input is the value at the end, reached by a straight ramp. */\n"
    "void $_step($_state *s, const $_inputs *in, $_outputs *out);\n"
    "\n"
    "/* As many steps, from in[k] to out[k]. */\n"
    "void $_run($_state *s, const $_inputs *in, $_outputs *out, size_t steps);\n"
    "\n"
    "/* The state as $_STATE_COUNT numbers, in the order that the ortis library uses. */\n"
    "void $_save(const $_state *s, double *values);\n"
    "void $_restore($_state *s, const double *values);\n"
    "\n"
    "#ifdef __cplusplus\n"
    "}\n"
    "#endif\n"
    "#undef $_ALIGNED\n"
    "#endif\n";

typedef struct struct_text {
    ortis_writer *w;
    const char *name;
    bool needs_alignment;
    size_t size, pads;
} struct_text;

static void start_member(struct_text *s)
{
    if (s->needs_alignment)
        ortis_writer_text(s->w, "%s_ALIGNED ", s->name);
    s->needs_alignment = false;
}

/* A pad's name has no underscore, so it is no field's. */
static void pad_to(struct_text *s, size_t offset)
{
    if (offset == s->size)
        return;
    start_member(s);
    ortis_writer_line(s->w, "unsigned char pad%zu[%zu];", s->pads++, offset - s->size);
    s->size = offset;
}

/* A unit is a user's text, and must not end the comment. */
static bool is_plain(const char *unit)
{
    for (const char *c = unit; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '*' || *c == '?' || *c == '\\')
            return false;
    return *unit;
}

static void write_struct(ortis_writer *w, const char *name, bool is_input, const ortis_ports *ports,
                         const uint32_t *offsets, size_t size)
{
    const char *kind = is_input ? "inputs" : "outputs";
    struct_text s = {.w = w, .name = name, .needs_alignment = !is_input};
    uint64_t *keys = ORTIS_NEW(w->scope, uint64_t, ports->count);
    for (size_t k = 0; k < ports->count; k++)
        keys[k] = offsets[k];
    const uint32_t *order = ortis_sorted_order(w->scope, keys, ports->count);
    ortis_writer_open(w, "typedef struct %s_%s {", name, kind);
    for (size_t k = 0; k < ports->count; k++) {
        const ortis_port *port = &ports->at[order[k]];
        size_t element = port->type == ORTIS_BIT ? 1 : sizeof(double);
        if (ortis_continues_array(ports, order[k]))
            continue;
        pad_to(&s, offsets[order[k]] - port->index * element);
        start_member(&s);
        ortis_writer_text(w, "%s %s", port->type == ORTIS_BIT ? "bool" : "double", port->field);
        if (port->length)
            ortis_writer_text(w, "[%u]", port->length);
        ortis_writer_line(w, is_plain(port->unit) ? "; /* %s */" : ";", port->unit);
        s.size += element * (port->length ? port->length : 1);
    }
    pad_to(&s, size);
    ortis_writer_close(w, "} %s_%s;\n", name, kind);
}

void ortis_c_write_header(ortis_writer *w, const ortis_layout *layout, const char *includes,
                          const char *members)
{
    const ortis_ir *ir = layout->ir;
    const char *name = ir->name;
    ortis_writer_file(w, "%s.h", name);
    ortis_writer_notice(w, "/*", "*/");
    ortis_writer_template(w, OPENING, name);
    ortis_writer_text(w, "%s", includes);
    ortis_writer_template(w, ALIGNMENT, name);
    ortis_writer_text(w, "#define %s_TIME_STEP ", name);
    ortis_writer_real(w, ir->time_step);
    ortis_writer_line(w, " /* dt, in seconds */\n#define %s_STATE_COUNT %zu\n", name, ir->states.count);
    ortis_writer_line(
        w, "/* Copy it to save or restore an instance. On the heap, this struct and the outputs need\n"
           " * aligned_alloc(64, size). */");
    ortis_writer_open(w, "typedef struct %s_state {", name);
    ortis_writer_line(w, "%s", members);
    ortis_writer_close(w, "} %s_state;\n", name);
    write_struct(w, name, true, &ir->inputs, layout->input_offset, layout->input_size);
    write_struct(w, name, false, &ir->outputs, layout->output_offset, layout->output_size);
    ortis_writer_template(w, FUNCTIONS, name);
}
