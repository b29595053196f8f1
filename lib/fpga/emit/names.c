/* Gives each port, register and wire an identifier that is its own in C, C++ and Verilog. */
#include "base/text.h"
#include "fpga/emit/printer.h"
#include <math.h>
#include <string.h>

/* The words of SystemVerilog. Only the module's name can be one, since ports are fields of the step IR. */
static const char KEYWORDS[] =
    " accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before"
    " begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle checker class"
    " clocking cmos config const constraint context continue cover covergroup coverpoint cross deassign"
    " default defparam design disable dist do edge else end endcase endchecker endclass endclocking"
    " endconfig endfunction endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram"
    " endproperty endsequence endspecify endtable endtask enum event eventually expect export extends extern"
    " final first_match for force foreach forever fork forkjoin function generate genvar global highz0"
    " highz1 if iff ifnone ignore_bins illegal_bins implements implies import incdir include initial inout"
    " input inside instance int integer interconnect interface intersect join join_any join_none large let"
    " liblist library local localparam logic longint macromodule matches medium modport module nand negedge"
    " nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed"
    " parameter pmos posedge primitive priority program property protected pull0 pull1 pulldown pullup"
    " pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime ref"
    " reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always"
    " s_eventually s_nexttime s_until s_until_with scalared sequence shortint shortreal showcancelled"
    " signed small soft solve specify specparam static string strong strong0 strong1 struct super supply0"
    " supply1 sync_accept_on sync_reject_on table tagged task this throughout time timeprecision timeunit"
    " tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 unsigned"
    " until until_with untyped use uwire var vectored virtual void wait wait_order wand weak weak0 weak1"
    " while wildcard wire with within wor xnor xor ";

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_plain(char c)
{
    return is_letter(c) || (c >= '0' && c <= '9');
}

/* "inv.current(4)" gives "inv_current_4". A name that is taken gets a number. */
static const char *claim(ortis_scope *scope, ortis_map *taken, const char *text, const char *suffix)
{
    char *stem = ortis_format(scope, "%s%s", is_letter(*text) || *text == '_' ? "" : "n", text), *end = stem;
    for (const char *c = stem; *c; c++)
        if (is_plain(*c) || *c == '_')
            *end++ = *c;
        else if (c[1] && end[-1] != '_')
            *end++ = '_';
    *end = '\0';
    const char *name = ortis_format(scope, "%s%s", stem, suffix);
    for (size_t count = taken->count, k = 2; ortis_map_add(scope, taken, name, strlen(name), count) != count;
         k++)
        name = ortis_format(scope, "%s_%zu%s", stem, k, suffix);
    return name;
}

ortis_printer ortis_printer_create(ortis_writer *writer, const ortis_design *design, ortis_form form)
{
    ortis_scope *scope = writer->scope;
    const ortis_fixed *f = design->schedule.clocked;
    ortis_printer p = {writer, scope, design, f, form, .flag_count = f->checks.count ? f->checks.count : 1};
    p.flag_words = (p.flag_count + 31) / 32;
    p.fields = p.names = ORTIS_NEW(scope, const char *, f->values.count);
    p.ports = ORTIS_NEW(scope, const char *, f->outputs.count);
    p.used_bits = ORTIS_NEW(scope, uint64_t, f->values.count);
    p.module = strstr(KEYWORDS, ortis_format(scope, " %s ", f->name)) ? ortis_format(scope, "\\%s ", f->name)
                                                                      : f->name;

    ortis_map taken = {0};
    for (size_t k = 0; k < f->inputs.count; k++)
        p.names[f->inputs.at[k].value] = claim(scope, &taken, f->inputs.at[k].name, "");
    for (size_t k = 0; k < f->outputs.count; k++)
        p.ports[k] = claim(scope, &taken, f->outputs.at[k].name, "");
    claim(scope, &taken, f->name, "");
    for (size_t k = 0; k < f->registers.count; k++)
        p.names[f->registers.at[k].signal.value] = claim(scope, &taken, f->registers.at[k].signal.name, "_q");
    for (size_t v = 0; v < f->values.count; v++)
        if (f->values.at[v].arity)
            p.names[v] = claim(scope, &taken, ortis_format(scope, "t%zu", v), "");
    return p;
}

const char *ortis_plain_text(ortis_scope *scope, const char *text)
{
    char *plain = ortis_format(scope, "%s", text);
    for (char *c = plain; *c; c++)
        if (!is_plain(*c) && !strchr(" _.,()[]/^+-%", *c))
            *c = '_';
    return plain;
}

const char *ortis_describe_format(ortis_scope *scope, const ortis_fixed *f, const ortis_fixed_signal *signal)
{
    ortis_fixed_bounds bounds = ortis_fixed_bounds_of(f, signal->value);
    if (bounds.is_bit)
        return "bit";
    return ortis_format(scope, "%d bits of 2^%d%s%s, %.6g to %.6g", ortis_fixed_bounds_width(bounds),
                        signal->exponent, *signal->unit ? " " : "", ortis_plain_text(scope, signal->unit),
                        ldexp((double)bounds.low, signal->exponent),
                        ldexp((double)bounds.high, signal->exponent));
}
