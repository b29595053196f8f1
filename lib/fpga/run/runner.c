/* Interprets a design, or builds one of its targets with a little glue and loads that. */
#include "fpga/run/runner.h"
#include "base/text.h"
#include "fpga/emit/printer.h"
#include "fpga/fixed/machine.h"
#include "fpga/templates.h"
#include "run/loader.h"
#include <stdio.h>
#include <unistd.h>

/* Stated once, for this file and for the glue. `step` returns the overflow flags if one is set. */
#define ENTRY_POINTS                                                                                         \
    struct entry_points {                                                                                    \
        size_t size;                                                                                         \
        void (*dispose)(void *machine);                                                                      \
        void (*reset)(void *machine);                                                                        \
        const uint32_t *(*step)(void *machine, const int64_t *inputs);                                       \
        void (*read)(void *machine, int64_t *outputs);                                                       \
    }
#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(macro) QUOTED(macro)
ENTRY_POINTS;

static void put_inputs(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_INPUTS; k < p->f->inputs.count; k++)
        ortis_writer_line(p->writer, "in.%s = inputs[%zu];", p->names[p->f->inputs.at[k].value],
                          k - ORTIS_CONTROL_INPUTS);
}

static void take_step(const ortis_printer *p)
{
    ortis_writer_template(
        p->writer,
        p->form == ORTIS_FORM_HLS
            ? "$_hls_step(&m->state, &in, &m->out);\n"
            : "in.start = true;\ndo\n    $_cycle_edge(&m->state, &in, &m->out);\nwhile (!m->out.done);\n",
        p->f->name);
}

static void get_outputs(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_OUTPUTS; k < p->f->outputs.count; k++)
        ortis_writer_line(p->writer, "outputs[%zu] = m->out.%s;", k - ORTIS_CONTROL_OUTPUTS, p->ports[k]);
}

static void declare_input_registers(const ortis_printer *p)
{
    for (size_t k = 0; k + ORTIS_CONTROL_INPUTS < p->f->inputs.count; k++)
        ortis_writer_line(p->writer, "reg %si%zu;\nalways @(negedge clk) i%zu <= inputs[%zu];",
                          ortis_verilog_type(p, p->f->inputs.at[k + ORTIS_CONTROL_INPUTS].value), k, k, k);
}

static void declare_output_wires(const ortis_printer *p)
{
    for (size_t k = 0; k + ORTIS_CONTROL_OUTPUTS < p->f->outputs.count; k++)
        ortis_writer_line(p->writer, "wire %so%zu;\nassign outputs[%zu] = o%zu;",
                          ortis_verilog_type(p, p->f->outputs.at[k + ORTIS_CONTROL_OUTPUTS].value), k, k, k);
}

static void connect_ports(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_INPUTS; k < p->f->inputs.count; k++)
        ortis_writer_line(p->writer, ".%s(i%zu),", p->names[p->f->inputs.at[k].value],
                          k - ORTIS_CONTROL_INPUTS);
    for (size_t k = ORTIS_CONTROL_OUTPUTS; k < p->f->outputs.count; k++)
        ortis_writer_line(p->writer, ".%s(o%zu),", p->ports[k], k - ORTIS_CONTROL_OUTPUTS);
}

static void write_glue(const ortis_printer *p, const char *file, const char *const *lines)
{
    const ortis_fixed *step = p->design->schedule.step;
    const ortis_hole holes[] = {
        {"ENTRY_POINTS", .text = TEXT_OF(ENTRY_POINTS) ";"},
        {"PUT_INPUTS", .write = put_inputs},
        {"STEP", .write = take_step},
        {"GET_OUTPUTS", .write = get_outputs},
        {"INPUT_REGISTERS", .write = declare_input_registers},
        {"OUTPUT_WIRES", .write = declare_output_wires},
        {"CONNECTIONS", .write = connect_ports},
        {"INPUT_COUNT", .text = ortis_format(p->scope, "%zu", step->inputs.count)},
        {"OUTPUT_COUNT", .text = ortis_format(p->scope, "%zu", step->outputs.count)},
        {0},
    };
    ortis_writer_file(p->writer, "%s", file);
    ortis_print_template(p, lines, holes);
}

static void verilate(const ortis_writer *sources, const char *folder, const char *library)
{
    enum { MOST_JOBS = 8 }; /* each may take 400 MB */
    ortis_scope *scope = sources->scope;
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    const char *jobs = ortis_format(scope, "-j%ld", cores < 1 ? 1 : cores < MOST_JOBS ? cores : MOST_JOBS);
    ortis_run_tool(scope, (const char *[]){"make", "-s", jobs, "-C", folder, "-f", "ortis-glue.mk", NULL},
                   folder);
    if (rename(ortis_format(scope, "%s/solver.so", folder), library) != 0)
        ortis_fail_file(scope, "write", library);
}

typedef struct loaded {
    ortis_scope *owner;
    const ortis_design *design;
    ortis_form form;
    ortis_sources sources;
    const struct entry_points *entry;
    void *machine;
} loaded;

static void emit_without_bench(ortis_writer *writer, ortis_form form, const void *context)
{
    ortis_design design = *(const ortis_design *)context;
    design.vector_count = 0;
    ortis_emit_form(writer, form, &design);
}

static void build(ortis_scope *scope, void *context)
{
    loaded *l = context;
    ortis_writer *w = ortis_writer_create(scope);
    ortis_recipe recipe = ortis_recipe_c(scope);
    l->sources.write(w, l->form, l->sources.context);
    ortis_printer p = ortis_printer_create(w, l->design, l->form);
    if (l->form != ORTIS_FORM_VERILOG) {
        write_glue(&p, "ortis-glue.c", ORTIS_TEMPLATE(TEMPLATE_GLUE_C));
    } else {
        write_glue(&p, "ortis-glue.v", ORTIS_TEMPLATE(TEMPLATE_GLUE_VERILOG_V));
        write_glue(&p, "ortis-glue.cpp", ORTIS_TEMPLATE(TEMPLATE_GLUE_VERILOG_CPP));
        write_glue(&p, "ortis-glue.mk", ORTIS_TEMPLATE(TEMPLATE_GLUE_VERILOG_MK));
        recipe = (ortis_recipe){
            ortis_format(scope, "%s %s", recipe.identity, ortis_tool_identity(scope, "verilator")), verilate};
    }
    ortis_check(scope);
    l->entry = ortis_load(l->owner, w, recipe, "ortis_entry");
}

static void reset_loaded(void *machine)
{
    const loaded *l = machine;
    l->entry->reset(l->machine);
}

static uint32_t step_loaded(void *machine, const int64_t *inputs)
{
    const loaded *l = machine;
    const uint32_t *flags = l->entry->step(l->machine, inputs);
    for (uint32_t k = 0; flags && k < l->design->schedule.step->checks.count; k++)
        if (flags[k / 32] >> k % 32 & 1)
            return k;
    return ORTIS_NONE;
}

static void read_loaded(void *machine, int64_t *outputs)
{
    const loaded *l = machine;
    l->entry->read(l->machine, outputs);
}

static void reset_interpreted(void *machine)
{
    ortis_fixed_machine_reset(machine);
}

static uint32_t step_interpreted(void *machine, const int64_t *inputs)
{
    return ortis_fixed_machine_tick(machine, inputs);
}

static void read_interpreted(void *machine, int64_t *outputs)
{
    ortis_fixed_machine_read(machine, outputs);
}

ortis_runner ortis_runner_interpret(ortis_scope *scope, const ortis_fixed *step)
{
    return (ortis_runner){ortis_fixed_machine_create(scope, step), reset_interpreted, step_interpreted,
                          read_interpreted};
}

ortis_runner ortis_runner_build(ortis_scope *scope, const ortis_design *design, ortis_form form,
                                ortis_sources sources)
{
    loaded *l = ORTIS_NEW(scope, loaded, 1);
    *l = (loaded){.owner = scope, .design = design, .form = form};
    l->sources = sources.write ? sources : (ortis_sources){emit_without_bench, design};
    ortis_with_scratch(scope, build, l);
    l->machine = ortis_alloc(scope, 1, l->entry->size);
    if (l->entry->dispose)
        ortis_defer(scope, l->entry->dispose, l->machine);
    return (ortis_runner){l, reset_loaded, step_loaded, read_loaded};
}
