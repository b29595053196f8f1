/* The ports, registers and flags in C, for the cycle model and for HLS. */
#include "fpga/emit/printer.h"
#include "fpga/templates.h"
#include <math.h>

static void print_field(const ortis_printer *p, const ortis_fixed_signal *signal, const char *name)
{
    ortis_writer_text(p->writer, "%s %s;", ortis_c_type(p, signal->value), name);
    if (!ortis_fixed_bounds_of(p->f, signal->value).is_bit)
        ortis_writer_text(p->writer, " /* %s */", ortis_describe_format(p->scope, p->f, signal));
    ortis_writer_text(p->writer, "\n");
}

void ortis_print_c_inputs(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_INPUTS; k < p->f->inputs.count; k++)
        print_field(p, &p->f->inputs.at[k], p->names[p->f->inputs.at[k].value]);
    if (p->form == ORTIS_FORM_HLS && p->f->inputs.count == ORTIS_CONTROL_INPUTS)
        ortis_writer_line(p->writer, "bool unused; /* the circuit has no inputs */");
}

static void print_outputs(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_OUTPUTS; k < p->f->outputs.count; k++)
        print_field(p, &p->f->outputs.at[k], p->ports[k]);
}

static void print_registers(const ortis_printer *p)
{
    for (size_t k = 0; k < p->f->registers.count; k++) {
        const ortis_fixed_signal *signal = &p->f->registers.at[k].signal;
        print_field(p, signal, p->names[signal->value]);
    }
}

static void print_scale(const ortis_printer *p, const ortis_fixed_signal *signal, const char *name)
{
    if (ortis_fixed_bounds_of(p->f, signal->value).is_bit)
        return;
    ortis_writer_text(p->writer, "#define %s_SCALE_%s ", p->f->name, name);
    ortis_writer_real(p->writer, ldexp(1, signal->exponent));
    ortis_writer_text(p->writer, "\n");
}

static void print_scales(const ortis_printer *p)
{
    for (size_t k = 0; k < p->f->inputs.count; k++)
        print_scale(p, &p->f->inputs.at[k], p->names[p->f->inputs.at[k].value]);
    for (size_t k = 0; k < p->f->outputs.count; k++)
        print_scale(p, &p->f->outputs.at[k], p->ports[k]);
}

static void print_flag_names(const ortis_printer *p)
{
    for (size_t k = 0; k < p->flag_count; k++)
        ortis_writer_line(p->writer, "\"%s\",",
                          k < p->f->checks.count ? ortis_plain_text(p->scope, p->f->checks.at[k].name) : "");
}

static void print_initial_values(const ortis_printer *p)
{
    for (size_t k = 0; k < p->f->registers.count; k++) {
        const ortis_fixed_register *r = &p->f->registers.at[k];
        ortis_writer_line(p->writer, "%s, /* %s */", ortis_c_integer(p, r->initial),
                          p->names[r->signal.value]);
    }
}

static void print_results(const ortis_printer *p)
{
    for (size_t k = p->form == ORTIS_FORM_HLS ? ORTIS_CONTROL_OUTPUTS : 0; k < p->f->outputs.count; k++) {
        uint32_t value = p->f->outputs.at[k].value;
        ortis_writer_line(p->writer, "out->%s = %s%s;", p->ports[k], p->names[value] ? "s->" : "",
                          ortis_c_operand(p, value));
    }
    for (size_t k = 0; k < p->flag_words; k++)
        ortis_writer_line(p->writer, "out->overflowed[%zu] = s->overflowed[%zu];", k, k);
    for (size_t k = 0; k < p->flag_words; k++)
        ortis_writer_text(p->writer, "%ss->overflowed[%zu]", k ? " | " : "out->overflow = (", k);
    ortis_writer_line(p->writer, ") != 0;");
}

static void print_overflow_function(const ortis_printer *p)
{
    ortis_print_template(p, ORTIS_TEMPLATE(TEMPLATE_OVERFLOW_C), ortis_c_holes());
}

const ortis_hole *ortis_c_holes(void)
{
    static const ortis_hole holes[] = {
        {"INPUTS", .write = ortis_print_c_inputs},
        {"OUTPUTS", .write = print_outputs},
        {"REGISTERS", .write = print_registers},
        {"SCALES", .write = print_scales},
        {"FLAG_NAMES", .write = print_flag_names},
        {"OVERFLOW_FUNCTION", .write = print_overflow_function},
        {"INITIAL_VALUES", .write = print_initial_values},
        {"EDGE", .write = ortis_print_c_edge},
        {"RESULTS", .write = print_results},
        {0},
    };
    return holes;
}
