/* The engine that compiles the plain C target, with a little glue between its structs and rows of doubles. */
#include "run/engine.h"
#include "run/loader.h"

/* Stated once, for this file and for the glue. */
#define ENTRY_POINTS                                                                                         \
    struct entry_points {                                                                                    \
        size_t size, alignment;                                                                              \
        void (*reset)(void *machine);                                                                        \
        void (*advance)(void *machine, size_t steps, const double *inputs, size_t stride, double *outputs);  \
        bool (*all_finite)(void *machine);                                                                   \
        void (*save)(void *machine, double *states);                                                         \
        void (*restore)(void *machine, const double *states);                                                \
    }
#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(macro) QUOTED(macro)
ENTRY_POINTS;

/* A step that reads gates which were only just written has to wait for them, so they are written ahead. */
static const char GLUE_TYPES[] =
    "#include <stdint.h>\n"
    "#include <string.h>\n"
    "enum { AHEAD = 32 };\n"
    "struct machine { CALL(state) state; CALL(outputs) out; CALL(inputs) in[AHEAD]; };\n"
    "struct port { unsigned offset, column; };\n"
    "static inline bool is_on(const double *gate) { uint64_t word; memcpy(&word, gate, sizeof word); return "
    "word << 1; }";

static const char GLUE[] =
    "#define EACH(k, count) _Pragma(\"GCC unroll 128\") for (int k = 0; k < count; k++)\n"
    "#define FIELD(type, record, port) (*(type *)((char *)&(record) + (port).offset))\n"
    "static void advance(void *opened, size_t steps, const double *inputs, size_t stride, double *outputs)\n"
    "{\n"
    "    struct machine *m = opened;\n"
    "    while (steps) {\n"
    "        size_t block = stride && steps > AHEAD ? AHEAD : steps;\n"
    "        for (size_t row = 0; row < (stride ? block : 1); row++, inputs += stride) {\n"
    "            EACH(k, bool_inputs_count) FIELD(bool, m->in[row], bool_inputs[k]) = "
    "is_on(&inputs[bool_inputs[k].column]);\n"
    "            EACH(k, double_inputs_count) FIELD(double, m->in[row], double_inputs[k]) = "
    "inputs[double_inputs[k].column];\n"
    "        }\n"
    "        for (size_t row = 0; row < block; row++)\n"
    "            CALL(step)(&m->state, &m->in[stride ? row : 0], &m->out);\n"
    "        steps -= block;\n"
    "    }\n"
    "    EACH(k, bool_outputs_count) outputs[bool_outputs[k].column] = FIELD(bool, m->out, "
    "bool_outputs[k]);\n"
    "    EACH(k, double_outputs_count) outputs[double_outputs[k].column] = FIELD(double, m->out, "
    "double_outputs[k]);\n"
    "}\n"
    "static bool all_finite(void *opened)\n"
    "{\n"
    "    const char *words = (const char *)&((struct machine *)opened)->out;\n"
    "    uint64_t carries = 0, word;\n"
    "    for (size_t at = 0; at < sizeof(CALL(outputs)); at += sizeof word) {\n"
    "        memcpy(&word, words + at, sizeof word);\n"
    "        carries |= (word & 0x7ff0000000000000) + 0x0010000000000000;\n"
    "    }\n"
    "    return !(carries >> 63);\n"
    "}\n"
    "static void reset(void *m) { CALL(init)(m); }\n"
    "static void save(void *m, double *states) { CALL(save)(m, states); }\n"
    "static void restore(void *m, const double *states) { CALL(restore)(m, states); }\n"
    "__attribute__((visibility(\"default\"))) const struct entry_points ortis_entry =\n"
    "    {sizeof(struct machine), _Alignof(struct machine), reset, advance, all_finite, save, restore};\n";

/* Where the ports of one type are, in the struct and in a row. */
static void write_ports(ortis_writer *w, const char *name, const char *direction, const ortis_ports *ports,
                        ortis_type type)
{
    const char *c_type = type == ORTIS_BIT ? "bool" : "double";
    size_t count = 0;
    ortis_writer_open(w, "static const struct port %s_%s[] = {", c_type, direction);
    for (size_t k = 0; k < ports->count; k++) {
        const ortis_port *port = &ports->at[k];
        count += port->type == type;
        if (port->type == type)
            ortis_writer_line(w, "{offsetof(%s_%s, %s) + %u * sizeof(%s), %zu},", name, direction,
                              port->field, port->index, c_type, k);
    }
    ortis_writer_close(w, "{0, 0}};\nenum { %s_%s_count = %zu };", c_type, direction, count);
}

static void write_glue(ortis_writer *w, const ortis_ir *ir)
{
    const char *name = ir->name;
    ortis_writer_file(w, "ortis-glue.c");
    ortis_writer_line(w, "#include \"%s.h\"\n#define CALL(function) %s_##function", name, name);
    ortis_writer_line(w, "%s;\n%s", TEXT_OF(ENTRY_POINTS), GLUE_TYPES);
    for (ortis_type type = ORTIS_REAL; type <= ORTIS_BIT; type++) {
        write_ports(w, name, "inputs", &ir->inputs, type);
        write_ports(w, name, "outputs", &ir->outputs, type);
    }
    ortis_writer_text(w, "%s", GLUE);
}

typedef struct native {
    ortis_scope *owner;
    const ortis_emitter *emitter, *draft;
    const ortis_ir *ir;
    const struct entry_points *entry;
    void *machine;
} native;

static const ortis_writer *write_with(ortis_scope *scope, const ortis_emitter *emitter, const ortis_ir *ir)
{
    ortis_writer *sources = ortis_writer_create(scope);
    ortis_writer_run(sources, emitter, ir);
    write_glue(sources, ir);
    ortis_check(scope);
    return sources;
}

static const ortis_writer *write_sources(ortis_scope *scope, void *context)
{
    const native *n = context;
    return write_with(scope, n->emitter, n->ir);
}

static void build(ortis_scope *scope, void *context)
{
    native *n = context;
    const ortis_writer *draft = write_with(scope, n->draft, n->ir);
    n->entry = ortis_load_by_draft(n->owner, draft, ortis_recipe_c(scope), "ortis_entry", write_sources, n);
}

void *ortis_open_native(ortis_scope *scope, const ortis_emitter *emitter, const ortis_emitter *draft,
                        const ortis_ir *ir)
{
    native *n = ORTIS_NEW(scope, native, 1);
    *n = (native){.owner = scope, .emitter = emitter, .draft = draft, .ir = ir};
    ortis_with_scratch(scope, build, n);
    n->machine = ortis_alloc_aligned(scope, n->entry->size, 1, n->entry->alignment);
    return n;
}

static void *open_native(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    (void)engine;
    return ortis_open_native(scope, ortis_emitter_c(), ortis_emitter_c_draft(), ir);
}

static void advance(ortis_scope *scope, void *opened, uint64_t first, size_t steps, const double *inputs,
                    size_t stride, double *outputs)
{
    (void)scope, (void)first;
    const native *n = opened;
    n->entry->advance(n->machine, steps, inputs, stride, outputs);
}

static bool all_finite(void *opened)
{
    const native *n = opened;
    return n->entry->all_finite(n->machine);
}

static void save(ortis_scope *scope, void *opened, double *states)
{
    (void)scope;
    const native *n = opened;
    n->entry->save(n->machine, states);
}

static void restore(ortis_scope *scope, void *opened, const double *states)
{
    (void)scope;
    const native *n = opened;
    n->entry->restore(n->machine, states);
}

static void reset(ortis_scope *scope, void *opened)
{
    (void)scope;
    const native *n = opened;
    n->entry->reset(n->machine);
}

const ortis_engine *ortis_engine_native(void)
{
    static const ortis_engine engine = {"native", open_native, advance, save, restore, reset, all_finite};
    return &engine;
}
