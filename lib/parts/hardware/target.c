/* Writes each part through the emitter of its target, and then the top level. */
#include "parts/hardware/target.h"
#include "base/text.h"
#include <math.h>
#include <string.h>

/* The HLS target keeps a design's handshake to itself. Behind an idle one, the part's own become plain ports,
 * and a call is one clock. */
static const ortis_fixed *with_idle_handshake(ortis_scope *scope, const ortis_fixed *part)
{
    ortis_fixed *to = ortis_fixed_create(scope, part->name, part->time_step, part->components);
    uint32_t *map = ortis_fixed_copy_registers(to, part);
    ortis_fixed_add_input(to, (ortis_fixed_signal){.name = "called", .unit = ""}, ORTIS_FIXED_BIT);
    for (size_t k = 0; k < part->inputs.count; k++)
        map[part->inputs.at[k].value] = ortis_fixed_add_input(
            to, part->inputs.at[k], ortis_fixed_bounds_of(part, part->inputs.at[k].value));
    ortis_fixed_copy_logic(to, part, map);
    for (size_t k = 0; k < ORTIS_CONTROL_OUTPUTS; k++)
        ORTIS_PUSH(scope, to->outputs, (ortis_fixed_signal){"returned", "", 0, ORTIS_FIXED_TRUE});
    for (size_t k = 0; k < part->outputs.count; k++)
        ortis_fixed_copy_output(to, part->outputs.at[k], map);
    for (size_t k = 0; k < part->checks.count; k++)
        ORTIS_PUSH(scope, to->checks, ortis_fixed_copy_check(part->checks.at[k], map));
    return to;
}

static void write_hls_part(ortis_writer *w, ortis_design *design)
{
    const char *name = design->schedule.clocked->name;
    size_t first = w->files.count;
    if (design->clock_period == 0)
        design->clock_period = design->schedule.clocked->time_step / (double)design->schedule.clocks;
    design->schedule.clocked = with_idle_handshake(w->scope, design->schedule.clocked);
    design->schedule.clocks = 1;
    ortis_emit_hls(w, design);
    for (size_t k = first; k < w->files.count; k++)
        if (!strcmp(w->files.at[k].name, "run_hls.tcl") || !strcmp(w->files.at[k].name, "hls_config.cfg"))
            w->files.at[k].name = ortis_format(w->scope, "%s_%s", name, w->files.at[k].name);
}

void ortis_write_top_file(const ortis_top *top, const char *suffix, const char *const *lines,
                          const ortis_hole *holes)
{
    const ortis_printer *p = &top->whole;
    const ortis_parts_options *options = &top->split->options;
    const ortis_hole all[] = {
        {"LATENCY", .text = ortis_format(p->scope, "%zu", options->link_latency)},
        {"STALLS", .text = ortis_format(p->scope, "%.0f", ceil(options->link_stalls * 256))},
        {.more = holes},
    };
    if (suffix)
        ortis_writer_file(p->writer, "%s%s", p->f->name, suffix);
    ortis_print_template(p, lines, all);
}

void ortis_hardware_split_emit(ortis_writer *w, const ortis_hardware_split *split, ortis_form form,
                               bool with_benches)
{
    ortis_design whole = split->hardware->design;
    size_t count = split->division.cut.count;
    ortis_top top = {.split = split, .parts = ORTIS_NEW(w->scope, ortis_printer, count)};
    ortis_design *designs = ORTIS_NEW(w->scope, ortis_design, count);
    top.input_shift = form == ORTIS_FORM_HLS ? ORTIS_CONTROL_INPUTS : 0;
    top.output_shift = form == ORTIS_FORM_HLS ? ORTIS_CONTROL_OUTPUTS : 0;
    whole.schedule.clocks = split->clocks;
    whole.schedule.multipliers = 0;
    whole.vector_count = with_benches ? whole.vector_count : 0;
    for (size_t p = 0; p < count; p++) {
        designs[p] = whole;
        designs[p].schedule = split->parts[p].whole;
        designs[p].vector_count = 0;
        whole.schedule.multipliers += designs[p].schedule.multipliers;
        if (form == ORTIS_FORM_HLS)
            write_hls_part(w, &designs[p]);
        else
            ortis_emit_form(w, form, &designs[p]);
        top.parts[p] = ortis_printer_create(w, &designs[p], form);
    }
    top.whole = ortis_printer_create(w, &whole, form);
    (form == ORTIS_FORM_VERILOG ? ortis_write_verilog_top : ortis_write_c_top)(&top);
    ortis_print_ports_json(&top.whole);
}
