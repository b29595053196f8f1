/* The Verilog target's module. */
#include "base/text.h"
#include "fpga/emit/printer.h"
#include "fpga/templates.h"

static const char *whole(const ortis_printer *p, uint32_t value, uint32_t as_wide_as)
{
    return ortis_verilog_bits(p, value, 0, ortis_fixed_width(p->f, as_wide_as));
}

static void declare(const ortis_printer *p, const char *kind, const ortis_fixed_signal *signal,
                    const char *name, char end)
{
    ortis_writer_text(p->writer, "%s %s%s%c", kind, ortis_verilog_type(p, signal->value), name, end);
    if (!ortis_fixed_bounds_of(p->f, signal->value).is_bit)
        ortis_writer_text(p->writer, " // %s", ortis_describe_format(p->scope, p->f, signal));
    ortis_writer_text(p->writer, "\n");
}

static void print_ports(const ortis_printer *p)
{
    for (size_t k = ORTIS_CONTROL_INPUTS; k < p->f->inputs.count; k++)
        declare(p, "input wire", &p->f->inputs.at[k], p->names[p->f->inputs.at[k].value], ',');
    for (size_t k = ORTIS_CONTROL_OUTPUTS; k < p->f->outputs.count; k++)
        declare(p, "output wire", &p->f->outputs.at[k], p->ports[k], ',');
}

static void print_registers(const ortis_printer *p)
{
    for (size_t k = 0; k < p->f->registers.count; k++) {
        const ortis_fixed_signal *signal = &p->f->registers.at[k].signal;
        declare(p, "reg", signal, p->names[signal->value], ';');
    }
}

static void print_reset(const ortis_printer *p)
{
    for (size_t k = 0; k < p->f->registers.count; k++) {
        const ortis_fixed_register *r = &p->f->registers.at[k];
        ortis_writer_line(p->writer, "%s <= %s;", p->names[r->signal.value],
                          ortis_verilog_literal(p, r->initial, ortis_fixed_width(p->f, r->signal.value)));
    }
}

/* Neighbours with one enable share an `if`. */
static void enable(const ortis_printer *p, uint32_t *current, uint32_t wanted)
{
    if (*current != wanted && *current != ORTIS_FIXED_TRUE)
        ortis_writer_close(p->writer, "end");
    if (*current != wanted && wanted != ORTIS_FIXED_TRUE)
        ortis_writer_open(p->writer, "if (%s) begin", whole(p, wanted, wanted));
    *current = wanted;
}

static void print_loads(const ortis_printer *p)
{
    uint32_t current = ORTIS_FIXED_TRUE;
    for (size_t k = 0; k < p->f->registers.count; k++) {
        const ortis_fixed_register *r = &p->f->registers.at[k];
        enable(p, &current, r->enable);
        ortis_writer_line(p->writer, "%s <= %s;", p->names[r->signal.value],
                          whole(p, r->next, r->signal.value));
    }
    for (size_t k = 0; k < p->f->checks.count; k++) {
        const ortis_fixed_check *check = &p->f->checks.at[k];
        enable(p, &current, check->enable);
        ortis_writer_line(p->writer, "if (%s) overflowed[%zu] <= 1'b1; // in %s",
                          whole(p, check->bit, check->bit), k, ortis_plain_text(p->scope, check->name));
    }
    enable(p, &current, ORTIS_FIXED_TRUE);
}

static void print_results(const ortis_printer *p)
{
    for (size_t k = 0; k < p->f->outputs.count; k++)
        ortis_writer_line(p->writer, "assign %s = %s;", p->ports[k],
                          whole(p, p->f->outputs.at[k].value, p->f->outputs.at[k].value));
}

static void print_unused(const ortis_printer *p)
{
    enum { SLICES_A_LINE = 6 };
    size_t count = 0;
    for (uint32_t v = 0; v < p->f->values.count; v++)
        for (int low = 0, width = ortis_fixed_width(p->f, v); p->names[v] && low < width; low++) {
            int bits = 0;
            while (low + bits < width && !(p->used_bits[v] >> (low + bits) & 1))
                bits++;
            if (bits)
                ortis_writer_text(p->writer, "%s%s,",
                                  !count                  ? ""
                                  : count % SLICES_A_LINE ? " "
                                                          : "\n",
                                  ortis_verilog_bits(p, v, low, bits));
            count += bits > 0;
        }
    ortis_writer_line(p->writer, "%s1'b0", count ? " " : "");
}

void ortis_emit_verilog(ortis_writer *writer, const ortis_design *design)
{
    ortis_printer p = ortis_printer_create(writer, design, ORTIS_FORM_VERILOG);
    const ortis_hole holes[] = {
        {"PORTS", .write = print_ports},
        {"REGISTERS", .write = print_registers},
        {"LOGIC", .write = ortis_print_verilog_logic},
        {"RESET", .write = print_reset},
        {"LOADS", .write = print_loads},
        {"RESULTS", .write = print_results},
        {"UNUSED", .write = print_unused},
        {"LAST_FLAG", .text = ortis_format(p.scope, "%zu", p.flag_count - 1)},
        {0},
    };
    ortis_writer_file(writer, "%s.v", p.f->name);
    ortis_print_template(&p, ORTIS_TEMPLATE(TEMPLATE_MODULE_V), holes);
    ortis_print_ports_json(&p);
    if (design->vector_count)
        ortis_print_verilog_bench(&p);
}
