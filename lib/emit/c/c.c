/* The plain C target: the order of the generated source, and its functions around the step. */
#include "base/text.h"
#include "emit/c/target.h"

static const char FUNCTIONS[] =
    "void $_init($_state *s)\n"
    "{\n"
    "    $_restore(s, $_initial);\n"
    "}\n"
    "\n"
    "void $_run($_state *s, const $_inputs *in, $_outputs *out, size_t steps)\n"
    "{\n"
    "    void (*volatile step)($_state *, const $_inputs *, $_outputs *) = $_step; /* compiled once */\n"
    "    for (size_t k = 0; k < steps; k++)\n"
    "        step(s, in + k, out + k);\n"
    "}\n"
    "\n"
    "void $_save(const $_state *s, double *values)\n"
    "{\n"
    "    for (int k = 0; k < $_STATE_COUNT; k++) {\n"
    "        const char *lane = (const char *)s + 8 * ($_places[k] / 2);\n"
    "        if ($_places[k] % 2)\n"
    "            values[k] = *lane != 0;\n"
    "        else\n"
    "            memcpy(&values[k], lane, 8);\n"
    "    }\n"
    "}\n"
    "\n"
    "void $_restore($_state *s, const double *values)\n"
    "{\n"
    "    memset(s, 0, sizeof *s);\n"
    "    for (int k = 0; k < $_STATE_COUNT; k++) {\n"
    "        char *lane = (char *)s + 8 * ($_places[k] / 2);\n"
    "        if ($_places[k] % 2)\n"
    "            memset(lane, values[k] != 0 ? 255 : 0, 8);\n"
    "        else\n"
    "            memcpy(lane, &values[k], 8);\n"
    "    }\n"
    "}\n";

static void write_state_tables(ortis_writer *w, const ortis_layout *layout)
{
    const ortis_ir *ir = layout->ir;
    ortis_writer_line(w, "\n/* For each state: twice its lane, plus one if it is a bit. */");
    ortis_writer_open(w, "static const uint32_t %s_places[] = {", ir->name);
    for (size_t k = 0; k < ir->states.count; k++) {
        uint32_t value = ir->states.at[k].value, place = layout->place[value];
        size_t lane = layout->packs.at[place / ORTIS_LANES].offset / sizeof(double) + place % ORTIS_LANES;
        ortis_writer_text(w, k % 16 == 15 ? "%zu,\n" : "%zu, ",
                          2 * lane + (ir->values.at[value].type == ORTIS_BIT));
    }
    ortis_writer_close(w, "0};");
    ortis_writer_open(w, "static const double %s_initial[] = {", ir->name);
    for (size_t k = 0; k < ir->states.count; k++) {
        ortis_writer_real(w, ir->states.at[k].initial);
        ortis_writer_text(w, k % 16 == 15 ? ",\n" : ", ");
    }
    ortis_writer_close(w, "0};\n");
}

ortis_layout ortis_c_write_solver(ortis_writer *w, const ortis_ir *ir, double effort)
{
    bool is_draft = effort == 0;
    ortis_layout layout =
        is_draft ? ortis_plain_layout(w->scope, ir) : ortis_find_layout(w->scope, ir, effort);
    if (layout.ir->states.count != ir->states.count)
        ortis_fail(w->scope, ORTIS_ERROR_INTERNAL, NULL, "the IR has a state that no output depends on");
    ortis_c_write_header(w, &layout, "",
                         ortis_format(w->scope, "%s_ALIGNED double lanes[%zu];\nunsigned turn;", ir->name,
                                      layout.state_size / sizeof(double)));

    ortis_writer_file(w, "%s.c", ir->name);
    ortis_writer_notice(w, "/*", "*/");
    ortis_writer_line(w, "#include \"%s.h\"", ir->name);
    int widest = ortis_widest_for(layout.goal);
    ortis_c_open_vocabulary(w, ir->name, widest);
    ortis_c_write_tables(w, layout.ir);
    for (int width = widest; width >= (is_draft ? widest : 2); width /= 2)
        ortis_c_write_step(w, &layout, width);
    ortis_c_close_vocabulary(w, ir->name, widest);
    write_state_tables(w, &layout);
    ortis_writer_template(w, FUNCTIONS, ir->name);
    return layout;
}

static void emit(const ortis_ir *ir, ortis_writer *w, void *effort)
{
    ortis_c_write_solver(w, ir, *(const double *)effort);
}

const ortis_emitter *ortis_emitter_c_draft(void)
{
    static const double none = 0;
    static const ortis_emitter emitter = {sizeof emitter, "c-draft", emit, (void *)&none};
    return &emitter;
}

const ortis_emitter *ortis_emitter_c(void)
{
    static const double all = 1;
    static const ortis_emitter emitter = {sizeof emitter, "c", emit, (void *)&all};
    return &emitter;
}
