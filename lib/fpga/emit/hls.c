/* The HLS target: the source, its test bench and a Vitis project. */
#include "base/text.h"
#include "fpga/emit/printer.h"
#include "fpga/templates.h"

/* The clocks that Vitis spends on entering and leaving the loop of a folded step. */
enum { LOOP_OVERHEAD = 2 };

static size_t clocks_a_call(const ortis_design *design)
{
    return design->schedule.clocks > 1 ? design->schedule.clocks + LOOP_OVERHEAD : 1;
}

static void print_clocks(const ortis_printer *p)
{
    bool folded = p->design->schedule.clocks > 1;
    ortis_print_template(
        p, folded ? ORTIS_TEMPLATE(TEMPLATE_STEP_FOLDED_C) : ORTIS_TEMPLATE(TEMPLATE_STEP_SINGLE_C), NULL);
}

static void print_interface(const ortis_printer *p)
{
    bool axi = p->design->ports == ORTIS_INTERFACE_AXI_LITE;
    ortis_print_template(
        p, axi ? ORTIS_TEMPLATE(TEMPLATE_PORTS_AXI_LITE_C) : ORTIS_TEMPLATE(TEMPLATE_PORTS_PLAIN_C), NULL);
    if (p->design->schedule.clocks == 1)
        ortis_writer_line(p->writer, "#pragma HLS PIPELINE II=1");
    ortis_writer_line(p->writer, "#pragma HLS LATENCY min=0 max=%zu", clocks_a_call(p->design));
}

static void print_vectors(const ortis_printer *p)
{
    const ortis_fixed *step = p->design->schedule.step;
    const int64_t *inputs = p->design->vectors, *expected = ortis_expected_outputs(p);
    for (size_t row = 0; row < p->design->vector_count; row++) {
        ortis_writer_text(p->writer, "{");
        for (size_t k = 0; k < step->inputs.count; k++)
            ortis_writer_text(p->writer, "%lld, ", (long long)*inputs++);
        for (size_t k = 0; k < step->outputs.count; k++)
            ortis_writer_text(p->writer, "%lld, ", (long long)*expected++);
        ortis_writer_line(p->writer, "%lld},", (long long)*expected++);
    }
}

static void print_stimulus(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_INPUTS; k < p->f->inputs.count; k++)
        ortis_writer_line(p->writer, "in.%s = *next++;", p->names[p->f->inputs.at[k].value]);
    if (p->f->inputs.count == ORTIS_CONTROL_INPUTS)
        ortis_writer_line(p->writer, "in.unused = false;");
}

static void print_comparisons(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_OUTPUTS; k < p->f->outputs.count; k++)
        ortis_writer_line(p->writer, "compare(step, \"%s\", out.%s, *next++);", p->ports[k], p->ports[k]);
}

void ortis_print_hls_bench(const ortis_printer *p)
{
    const ortis_fixed *step = p->design->schedule.step;
    const ortis_hole holes[] = {
        {"VECTOR_ROWS", .write = print_vectors},
        {"STIMULUS", .write = print_stimulus},
        {"COMPARISONS", .write = print_comparisons},
        {"COLUMNS", .text = ortis_format(p->scope, "%zu", step->inputs.count + step->outputs.count + 1)},
        {0},
    };
    ortis_writer_file(p->writer, "%s_hls_tb.c", p->f->name);
    ortis_print_template(p, ORTIS_TEMPLATE(TEMPLATE_HLS_TB_C), holes);
    ortis_writer_file(p->writer, "%s_vitis_tb.cpp", p->f->name);
    ortis_print_template(p, ORTIS_TEMPLATE(TEMPLATE_VITIS_TB_CPP), NULL);
}

void ortis_emit_hls(ortis_writer *writer, const ortis_design *design)
{
    const double period_without_step = 20e-9;
    ortis_printer p = ortis_printer_create(writer, design, ORTIS_FORM_HLS);
    double period = design->clock_period > 0 ? design->clock_period
                    : p.f->time_step > 0     ? p.f->time_step / (double)clocks_a_call(design)
                                             : period_without_step;
    const ortis_hole holes[] = {
        {"CLOCKS_OF_A_STEP", .write = print_clocks},
        {"INTERFACE", .write = print_interface},
        {"PART", .text = design->part},
        {"PERIOD", .text = ortis_format(p.scope, "%.6g", period * 1e9)},
        {"VERSION", .text = ortis_version()},
        {.more = ortis_c_holes()},
    };
    const struct {
        const char *prefix, *suffix;
        const char *const *lines;
    } files[] = {
        {p.f->name, "_hls.h", ORTIS_TEMPLATE(TEMPLATE_HLS_H)},
        {p.f->name, "_hls.c", ORTIS_TEMPLATE(TEMPLATE_HLS_C)},
        {p.f->name, "_vitis.cpp", ORTIS_TEMPLATE(TEMPLATE_VITIS_CPP)},
        {"", "run_hls.tcl", ORTIS_TEMPLATE(TEMPLATE_RUN_HLS_TCL)},
        {"", "hls_config.cfg", ORTIS_TEMPLATE(TEMPLATE_HLS_CONFIG_CFG)},
    };
    for (size_t k = 0; k < ORTIS_LENGTH(files); k++) {
        ortis_writer_file(writer, "%s%s", files[k].prefix, files[k].suffix);
        ortis_print_template(&p, files[k].lines, holes);
    }
    ortis_print_ports_json(&p);
    if (design->vector_count)
        ortis_print_hls_bench(&p);
}
