/* Writes the step function from its blocks. Blocks of one form share a function, and what differs between
 * them, constants and offsets, comes from tables. */
#include "emit/c/target.h"

/* The kinds of table, and what a function calls its place in each. */
enum { REALS, BITS, OFFSETS, TABLES };
static const char *const TABLE_NAMES[] = {"k", "m", "at"};
static const char *const TABLE_TYPES[] = {"double", "int64_t", "uint32_t"};

typedef struct form {
    const ortis_vector_block *first;
    bool *varies; /* for each instruction */
    size_t used[TABLES];
} form;

typedef struct step_text {
    ortis_writer *w;
    const char *name; /* that the section's own names start with */
    int width;
    bool compact; /* whether the picks of a shuffle are kept as bytes */
    ortis_blocks blocks;
    form *forms;
} step_text;

static int table_of(const ortis_instruction *i)
{
    return !ortis_is_constant(i) ? OFFSETS : i->type == ORTIS_BIT ? BITS : REALS;
}

static bool same_lanes(const double *a, const double *b, int count)
{
    for (int lane = 0; lane < count; lane++)
        if (a[lane] != b[lane])
            return false;
    return true;
}

static void compare_blocks(step_text *t)
{
    t->forms = ORTIS_NEW(t->w->scope, form, t->blocks.form_count);
    for (size_t b = 0; b < t->blocks.list.count; b++) {
        const ortis_vector_block *block = &t->blocks.list.at[b];
        form *f = &t->forms[block->form];
        if (!f->first)
            *f = (form){.first = block, .varies = ORTIS_NEW(t->w->scope, bool, block->code.count)};
        for (size_t k = 0; k < block->code.count; k++) {
            const ortis_instruction *i = &block->code.at[k], *first = &f->first->code.at[k];
            bool same = ortis_is_constant(i) ? same_lanes(i->lanes, first->lanes, t->width)
                                             : i->area == ORTIS_NOWHERE || i->offset == first->offset;
            if (!same && !f->varies[k])
                f->used[table_of(i)] += ortis_is_constant(i) ? (size_t)t->width : 1;
            f->varies[k] = f->varies[k] || !same;
        }
    }
}

static void write_lanes(const step_text *t, const ortis_instruction *i, int count)
{
    if (i->type == ORTIS_REAL)
        ortis_c_write_reals(t->w, i->lanes, (size_t)count);
    for (int lane = 0; i->type == ORTIS_BIT && lane < count; lane++)
        ortis_writer_text(t->w, i->op == ORTIS_V_BYTES ? "%sOV_BYTE(%d)" : "%s%d", lane ? ", " : "",
                          (int)(i->op == ORTIS_V_BYTES ? i->lanes[lane] : -i->lanes[lane]));
}

static unsigned long long picks_as_bytes(const ortis_instruction *shuffle)
{
    unsigned long long bytes = 0;
    for (int lane = 0; lane < ORTIS_LANES; lane++)
        bytes |= (unsigned long long)shuffle->picks[lane] << 8 * lane;
    return bytes;
}

/* Once its constants overflow the first-level cache, a step is bound by their size. */
static bool overflows_cache(const ortis_program *program)
{
    enum { MOST_VECTORS = 600 };
    size_t vectors = 0;
    for (size_t k = 0; k < program->code.count; k++)
        vectors += ortis_is_constant(&program->code.at[k]) || program->code.at[k].op == ORTIS_V_SHUFFLE;
    return vectors > MOST_VECTORS;
}

/* `place` is where the instruction's entry is in its table, or NULL if it has none. */
static void write_instruction(const step_text *t, const ortis_instruction *i, size_t index,
                              const size_t *place)
{
#define NAME(op, name, arity, latency) name,
    static const char *const names[] = {ORTIS_VECTOR_OPS(NAME)};
    static const char *const areas[] = {[ORTIS_STATES] = "state",
                                        [ORTIS_INPUTS] = "input",
                                        [ORTIS_OUTPUTS] = "output",
                                        [ORTIS_SCRATCH] = "scratch"};
    ortis_writer *w = t->w;
    const char *type = i->words ? "W" : i->type == ORTIS_BIT ? "B" : "R";
    int blend = i->op == ORTIS_V_SHUFFLE && t->width == ORTIS_LANES ? ortis_blend_of(i, t->width) : -1;
    int slide = i->op == ORTIS_V_SHUFFLE && t->width == ORTIS_LANES ? ortis_slide_of(i, t->width) : -1;
    if (!ortis_is_store(i))
        ortis_writer_text(w, "const OV_%s t%zu = ", type, index);
    if (ortis_is_constant(i) && place) {
        ortis_writer_text(w, "OV_%s_LOAD(%s + %zu", type, TABLE_NAMES[table_of(i)], *place);
    } else if (ortis_is_constant(i)) {
        bool uniform = same_lanes(i->lanes, i->lanes + 1, t->width - 1);
        ortis_writer_text(w, "OV_%s_%s(", type, uniform ? "ALL" : "MAKE");
        write_lanes(t, i, uniform ? 1 : t->width);
    } else if (i->type == ORTIS_REAL && (blend >= 0 || slide >= 0)) {
        bool swapped = blend < 0 && slide >= t->width;
        ortis_writer_line(w, "OV_R_%s(t%u, t%u, %d);", blend >= 0 ? "BLEND" : "SLIDE", i->operands[swapped],
                          i->operands[!swapped], blend >= 0 ? blend : slide % t->width);
        return;
    } else if (i->type == ORTIS_REAL && i->op == ORTIS_V_SHUFFLE && t->compact) {
        ortis_writer_line(w, "OV_R_COMPACT(t%u, t%u, 0x%016llx);", i->operands[0], i->operands[1],
                          picks_as_bytes(i));
        return;
    } else {
        ortis_writer_text(w, "OV_%s_%s(", type, names[i->op]);
    }
    if (i->area != ORTIS_NOWHERE)
        ortis_writer_text(w, place ? "%s + at[%zu]" : "%s + %zu", areas[i->area], place ? *place : i->offset);
    for (size_t k = 0; k < ortis_vector_arity(i->op); k++)
        ortis_writer_text(w, "%st%u", k || i->area != ORTIS_NOWHERE ? ", " : "", i->operands[k]);
    for (int lane = 0; i->op == ORTIS_V_SHUFFLE && lane < t->width; lane++)
        ortis_writer_text(w, ", %d", i->picks[lane]);
    if (i->op == ORTIS_V_LOOKUP)
        ortis_writer_text(w, ", %u, %u", i->offset, i->live);
    ortis_writer_line(w, ");");
}

static void write_body(const step_text *t, const form *f)
{
    size_t places[TABLES] = {0};
    for (size_t k = 0; k < f->first->code.count; k++) {
        const ortis_instruction *i = &f->first->code.at[k];
        size_t *place = f->varies[k] ? &places[table_of(i)] : NULL;
        write_instruction(t, i, k, place);
        if (place)
            *place += ortis_is_constant(i) ? (size_t)t->width : 1;
    }
}

static void write_table(const step_text *t, int table)
{
    ortis_writer_open(t->w, "static const %s %s_%s[] OV_TABLE = {", TABLE_TYPES[table], t->name,
                      TABLE_NAMES[table]);
    for (size_t b = 0; b < t->blocks.list.count; b++) {
        const ortis_vector_block *block = &t->blocks.list.at[b];
        const form *f = &t->forms[block->form];
        for (size_t k = 0; k < block->code.count; k++) {
            const ortis_instruction *i = &block->code.at[k];
            if (!f->varies[k] || table_of(i) != table)
                continue;
            if (table == OFFSETS)
                ortis_writer_text(t->w, "%u", i->offset);
            else
                write_lanes(t, i, t->width);
            ortis_writer_text(t->w, table == OFFSETS ? ", " : ",\n");
        }
        if (table == OFFSETS && f->used[table])
            ortis_writer_text(t->w, "\n");
    }
    ortis_writer_close(t->w, "0};\n");
}

static const char FORM_PARAMETERS[] =
    "(char *OV_RESTRICT state, const char *OV_RESTRICT input, char *OV_RESTRICT output,\n"
    "    char *OV_RESTRICT scratch, const uint32_t *OV_RESTRICT at, const double *OV_RESTRICT k, const "
    "int64_t *m)";

static void write_forms(const step_text *t)
{
    ortis_writer *w = t->w;
    for (int table = 0; table < TABLES; table++)
        write_table(t, table);
    for (size_t k = 0; k < t->blocks.form_count; k++) {
        ortis_writer_open(w, "static void %s_form_%zu%s\n{", t->name, k, FORM_PARAMETERS);
        ortis_writer_line(
            w, "(void)state, (void)input, (void)output, (void)scratch, (void)at, (void)k, (void)m;");
        write_body(t, &t->forms[k]);
        ortis_writer_close(w, "}\n");
    }
    ortis_writer_line(w, "static const struct %s_block {\n    void (*form)%s;\n    uint32_t k, m, at;",
                      t->name, FORM_PARAMETERS);
    ortis_writer_open(w, "} %s_blocks[] = {", t->name);
    size_t places[TABLES] = {0};
    for (size_t b = 0; b < t->blocks.list.count; b++) {
        uint32_t index = t->blocks.list.at[b].form;
        ortis_writer_line(w, "{%s_form_%u, %zu, %zu, %zu},", t->name, index, places[REALS], places[BITS],
                          places[OFFSETS]);
        for (int table = 0; table < TABLES; table++)
            places[table] += t->forms[index].used[table];
    }
    ortis_writer_close(w, "};\n");
}

static const char OPENING[] =
    "($_state *OV_RESTRICT s, const $_inputs *OV_RESTRICT in, $_outputs *OV_RESTRICT out)\n"
    "{\n"
    "    char *state = (char *)s, *output = (char *)out;\n"
    "    const char *input = (const char *)in;\n"
    "    (void)state, (void)input, (void)output;";

static const char LOOP[] = "for (size_t b = 0; b < sizeof $_blocks / sizeof *$_blocks; b++) {\n"
                           "    const struct $_block *block = &$_blocks[b];\n"
                           "    block->form(state, input, output, (char *)scratch, $_at + block->at, $_k + "
                           "block->k, $_m + block->m);\n"
                           "}\n";

void ortis_c_write_step(ortis_writer *w, const ortis_layout *layout, int width)
{
    step_text t = {.w = w, .name = ortis_c_open_width(w, layout->ir->name, width), .width = width};
    ortis_program program = ortis_vectorize(w->scope, layout, width);
    t.compact = width == ORTIS_LANES && overflows_cache(&program);
    t.blocks = ortis_cut_into_blocks(w->scope, &program, layout->state_size);
    ortis_free(program.code.at);
    compare_blocks(&t);
    if (t.blocks.list.count > 1)
        write_forms(&t);
    ortis_writer_text(w, "OV_STEP(%d)", width);
    ortis_writer_template(w, OPENING, layout->ir->name);
    ortis_writer_open(w, "%s", "");
    if (t.blocks.list.count > 1) {
        ortis_writer_line(w, "OV_R scratch[%zu];",
                          t.blocks.scratch_size / sizeof(double) / (size_t)width + 1);
        ortis_writer_template(w, LOOP, t.name);
    } else if (t.blocks.list.count) {
        write_body(&t, &t.forms[0]);
    }
    ortis_writer_line(w, "%s_flush(state, sizeof s->lanes, s->turn++);", t.name);
    ortis_writer_close(w, "}");
    ortis_c_close_width(w, width);
    for (size_t b = 0; b < t.blocks.list.count; b++)
        ortis_free(t.blocks.list.at[b].code.at);
}
