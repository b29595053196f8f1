/* The cycle-accurate target: a C model of the Verilog's registers and handshake. */
#include "fpga/emit/printer.h"
#include "fpga/templates.h"

static void print_traced(const ortis_printer *p, const char *holder, const char *name, uint32_t value)
{
    ortis_writer_line(p->writer, "{\"%s\", %d, %s, offsetof(%s_cycle_trace, %s.%s)},", name,
                      ortis_fixed_width(p->f, value),
                      ortis_fixed_bounds_of(p->f, value).is_bit ? "true" : "false", p->f->name, holder, name);
}

static void print_traced_signals(const ortis_printer *p)
{
    const ortis_fixed *f = p->f;
    for (size_t k = 0; k < f->inputs.count; k++)
        print_traced(p, "in", p->names[f->inputs.at[k].value], f->inputs.at[k].value);
    for (size_t k = 0; k < f->outputs.count; k++)
        print_traced(p, "out", p->ports[k], f->outputs.at[k].value);
    for (size_t k = 0; k < f->registers.count; k++)
        print_traced(p, "state", p->names[f->registers.at[k].signal.value], f->registers.at[k].signal.value);
}

void ortis_emit_cycle(ortis_writer *writer, const ortis_design *design)
{
    const ortis_hole holes[] = {{"TRACED_SIGNALS", .write = print_traced_signals}, {.more = ortis_c_holes()}};
    ortis_printer p = ortis_printer_create(writer, design, ORTIS_FORM_CYCLE);
    ortis_writer_file(writer, "%s_cycle.h", p.f->name);
    ortis_print_template(&p, ORTIS_TEMPLATE(TEMPLATE_CYCLE_H), holes);
    ortis_writer_file(writer, "%s_cycle.c", p.f->name);
    ortis_print_template(&p, ORTIS_TEMPLATE(TEMPLATE_CYCLE_C), holes);
    ortis_print_ports_json(&p);
}
