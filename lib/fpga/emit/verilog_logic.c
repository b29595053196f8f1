/* The clocked IR's values as Verilog wires. Every operand is spelt out at the width of its operation. */
#include "base/text.h"
#include "fpga/emit/printer.h"

static uint64_t mask_of(int bits)
{
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

const char *ortis_verilog_literal(const ortis_printer *p, int64_t integer, int width)
{
    if (integer < 0 && ortis_fixed_bounds_width((ortis_fixed_bounds){0, -integer, false}) <= width)
        return ortis_format(p->scope, "-%d'sd%lld", width, (long long)-integer);
    return ortis_format(p->scope, "%d'd%llu", width,
                        (unsigned long long)((uint64_t)integer & mask_of(width)));
}

const char *ortis_verilog_type(const ortis_printer *p, uint32_t value)
{
    if (ortis_fixed_bounds_of(p->f, value).is_bit)
        return "";
    return ortis_format(p->scope, "signed [%d:0] ", ortis_fixed_width(p->f, value) - 1);
}

/* Bits that the value has. */
static const char *slice(const ortis_printer *p, uint32_t value, int low, int count)
{
    p->used_bits[value] |= mask_of(count) << low;
    if (count == ortis_fixed_width(p->f, value))
        return p->names[value];
    if (count == 1)
        return ortis_format(p->scope, "%s[%d]", p->names[value], low);
    return ortis_format(p->scope, "%s[%d:%d]", p->names[value], low + count - 1, low);
}

/* Joins the parts that are not empty, highest first. */
static const char *concatenate(const ortis_printer *p, const char *const *parts, size_t count)
{
    const char *joined = "";
    size_t present = 0;
    for (size_t k = 0; k < count; k++)
        if (*parts[k])
            joined = ortis_format(p->scope, "%s%s%s", joined, present++ ? ", " : "", parts[k]);
    return present > 1 ? ortis_format(p->scope, "{%s}", joined) : joined;
}

static const char *zeros(const ortis_printer *p, int count)
{
    return count > 0 ? ortis_format(p->scope, "%d'd0", count) : "";
}

const char *ortis_verilog_bits(const ortis_printer *p, uint32_t value, int low, int count)
{
    const ortis_fixed_value *v = &p->f->values.at[value];
    if (v->op == ORTIS_FIXED_CONSTANT)
        return ortis_verilog_literal(p, ortis_shifted(v->constant, -low), count);
    int width = ortis_fixed_width(p->f, value), below = low < 0 ? -low : 0, first = low + below;
    if (below >= count)
        return zeros(p, count);
    int own = width - first < count - below ? width - first : count - below, above = count - below - own;
    const char *sign = !above               ? ""
                       : v->bounds.low >= 0 ? zeros(p, above)
                       : above == 1
                           ? slice(p, value, width - 1, 1)
                           : ortis_format(p->scope, "{%d{%s}}", above, slice(p, value, width - 1, 1));
    return concatenate(p, (const char *[]){sign, slice(p, value, first, own), zeros(p, below)}, 3);
}

static const char *as_signed(const ortis_printer *p, uint32_t value, int width)
{
    const char *bits = ortis_verilog_bits(p, value, 0, width);
    bool is_whole = p->names[value] && width == ortis_fixed_width(p->f, value);
    return is_whole || *bits == '-' ? bits : ortis_format(p->scope, "$signed(%s)", bits);
}

static int wider(int a, int b)
{
    return a > b ? a : b;
}

static void print_product(const ortis_printer *p, const ortis_fixed_term *of, int width)
{
    for (int side = 0; side < 2; side++) {
        int own = ortis_fixed_width(p->f, of[side].value);
        ortis_writer_text(p->writer, "%s%s", side ? " * " : "",
                          as_signed(p, of[side].value, own < width ? own : width));
    }
}

static void print_less(const ortis_printer *p, const ortis_fixed_term *of)
{
    int width = wider(ortis_fixed_width(p->f, of[0].value), ortis_fixed_width(p->f, of[1].value));
    if (of[1].value == ORTIS_FIXED_ZERO)
        ortis_writer_text(p->writer, "%s", slice(p, of[0].value, width - 1, 1));
    else if (of[0].value == ORTIS_FIXED_ZERO)
        ortis_writer_text(p->writer, "!%s && |%s", slice(p, of[1].value, width - 1, 1),
                          slice(p, of[1].value, 0, width - 1));
    else
        ortis_writer_text(p->writer, "%s < %s", as_signed(p, of[0].value, width),
                          as_signed(p, of[1].value, width));
}

static void print_expression(const ortis_printer *p, const ortis_fixed_value *value, int width)
{
    const ortis_fixed_term *of = value->operands;
    ortis_writer *w = p->writer;
    switch (value->op) {
    case ORTIS_FIXED_LOW_BITS:
        ortis_writer_text(w, "{1'b0, %s}", ortis_verilog_bits(p, of[0].value, 0, width - 1));
        break;
    case ORTIS_FIXED_NARROW:
    case ORTIS_FIXED_NOT:
        ortis_writer_text(w, "%s%s", value->op == ORTIS_FIXED_NOT ? "!" : "",
                          ortis_verilog_bits(p, of[0].value, 0, width));
        break;
    case ORTIS_FIXED_MULTIPLY:
        print_product(p, of, width);
        break;
    case ORTIS_FIXED_LESS:
        print_less(p, of);
        break;
    case ORTIS_FIXED_SELECT:
        ortis_writer_text(w, "%s ? ", ortis_verilog_bits(p, of[0].value, 0, 1));
        ortis_writer_text(w, "%s : ", ortis_verilog_bits(p, of[1].value, 0, width));
        ortis_writer_text(w, "%s", ortis_verilog_bits(p, of[2].value, 0, width));
        break;
    default:
        ortis_writer_text(w, "%s %s ", ortis_verilog_bits(p, of[0].value, 0, 1),
                          value->op == ORTIS_FIXED_AND ? "&&" : "||");
        ortis_writer_text(w, "%s", ortis_verilog_bits(p, of[1].value, 0, 1));
    }
}

static void print_pick(const ortis_printer *p, uint32_t v, int width)
{
    const ortis_fixed_value *pick = &p->f->values.at[v];
    ortis_writer *w = p->writer;
    int index_width = ortis_fixed_width(p->f, pick->operands[0].value) - 1;
    ortis_writer_line(w, "reg %s%s;", ortis_verilog_type(p, v), p->names[v]);
    ortis_writer_open(w, "always @* case (%s)",
                      ortis_verilog_bits(p, pick->operands[0].value, 0, index_width));
    for (uint32_t k = 1; k < pick->arity; k++) {
        const char *label = k + 1 < pick->arity ? ortis_verilog_literal(p, k - 1, index_width) : "default";
        ortis_writer_line(w, "%s: %s = %s;", label, p->names[v],
                          ortis_verilog_bits(p, pick->operands[k].value, 0, width));
    }
    ortis_writer_close(w, "endcase");
}

void ortis_print_verilog_logic(const ortis_printer *p)
{
    uint32_t component = ORTIS_NONE;
    double *arrivals = ORTIS_NEW(p->scope, double, p->f->values.count);
    for (uint32_t v = 0; v < p->f->values.count; v++) {
        const ortis_fixed_value *value = &p->f->values.at[v];
        if (!value->arity)
            continue;
        if (value->component != component && value->component != ORTIS_NONE)
            ortis_writer_line(p->writer, "\n// For %s", p->f->components[component = value->component]);
        if (value->note)
            ortis_writer_line(p->writer, "// %s", ortis_plain_text(p->scope, value->note));
        if (value->op == ORTIS_FIXED_SUM) {
            arrivals[v] = ortis_print_verilog_sum(p, v, arrivals);
            continue;
        }
        arrivals[v] = ortis_verilog_arrival(value, arrivals);
        if (value->op == ORTIS_FIXED_PICK) {
            print_pick(p, v, ortis_fixed_width(p->f, v));
            continue;
        }
        ortis_writer_text(p->writer, "wire %s%s = ", ortis_verilog_type(p, v), p->names[v]);
        print_expression(p, value, ortis_fixed_width(p->f, v));
        ortis_writer_line(p->writer, ";");
    }
}
