/* The clocked IR's values in the common subset of C and C++, for the cycle model and for HLS. */
#include "base/text.h"
#include "fpga/emit/printer.h"

const char *ortis_c_type(const ortis_printer *p, uint32_t value)
{
    if (ortis_fixed_bounds_of(p->f, value).is_bit)
        return "bool";
    return p->form == ORTIS_FORM_CYCLE
               ? "int64_t"
               : ortis_format(p->scope, "%s_INT(%d)", p->f->name, ortis_fixed_width(p->f, value));
}

const char *ortis_c_integer(const ortis_printer *p, int64_t integer)
{
    return ortis_format(p->scope, "%lld%s", (long long)integer,
                        integer > INT32_MAX || integer < -INT32_MAX ? "LL" : "");
}

const char *ortis_c_operand(const ortis_printer *p, uint32_t value)
{
    return p->names[value] ? p->names[value] : ortis_c_integer(p, p->f->values.at[value].constant);
}

const char *ortis_c_leaf(const ortis_printer *p, uint32_t value)
{
    const ortis_fixed_value *leaf = &p->f->values.at[value];
    if (leaf->op == ORTIS_FIXED_INPUT && leaf->index == ORTIS_START && p->form == ORTIS_FORM_HLS)
        return "true";
    return ortis_format(p->scope, "%s->%s", leaf->op == ORTIS_FIXED_INPUT ? "in" : "s", p->fields[value]);
}

/* Both sides of a choice between ap_int types must have one type. */
static const char *option(const ortis_printer *p, uint32_t choice, uint32_t value)
{
    if (p->form == ORTIS_FORM_CYCLE)
        return ortis_c_operand(p, value);
    return ortis_format(p->scope, "(%s)%s", ortis_c_type(p, choice), ortis_c_operand(p, value));
}

/* A shift to the left is a product: C does not define it for negative numbers, and ap_int does not widen. */
static void print_sum(const ortis_printer *p, const ortis_fixed_value *sum)
{
    enum { TERMS_A_LINE = 5 };
    for (uint32_t k = 0; k < sum->arity; k++) {
        ortis_fixed_term term = sum->operands[k];
        const char *name = p->names[term.value];
        if (k)
            ortis_writer_text(p->writer, "%s%c ", k % TERMS_A_LINE ? " " : "\n    ",
                              term.negated ? '-' : '+');
        else if (term.negated)
            ortis_writer_text(p->writer, "-");
        if (term.shift < 0)
            ortis_writer_text(p->writer, "(%s >> %d)", name, -term.shift);
        else if (term.shift > 0)
            ortis_writer_text(p->writer, "%s * (1LL << %d)", name, term.shift);
        else
            ortis_writer_text(p->writer, "%s", name);
    }
    if (sum->constant)
        ortis_writer_text(p->writer, " %c %s", sum->constant < 0 ? '-' : '+',
                          ortis_c_integer(p, sum->constant < 0 ? -sum->constant : sum->constant));
}

/* Writes the list that a pick chooses from. */
static void print_options(const ortis_printer *p, uint32_t v)
{
    enum { OPTIONS_A_LINE = 8 };
    const ortis_fixed_value *pick = &p->f->values.at[v];
    bool is_memory = true;
    for (uint32_t k = 1; k < pick->arity; k++)
        is_memory = is_memory && ortis_fixed_is_constant(p->f, pick->operands[k].value);
    ortis_writer_text(p->writer, "%sconst %s options%u[] = {", is_memory ? "static " : "", ortis_c_type(p, v),
                      v);
    for (uint32_t k = 1; k < pick->arity; k++)
        ortis_writer_text(p->writer, "%s%s",
                          k == 1                    ? ""
                          : k % OPTIONS_A_LINE == 1 ? ",\n    "
                                                    : ", ",
                          ortis_c_operand(p, pick->operands[k].value));
    ortis_writer_line(p->writer, "};");
    if (p->form == ORTIS_FORM_HLS && !is_memory)
        ortis_writer_line(p->writer,
                          "#ifdef __SYNTHESIS__\n#pragma HLS ARRAY_PARTITION variable=options%u "
                          "type=complete dim=0\n#endif",
                          v);
}

static void print_expression(const ortis_printer *p, uint32_t v)
{
    static const char *const operators[] = {[ORTIS_FIXED_MULTIPLY] = "*",
                                            [ORTIS_FIXED_LESS] = "<",
                                            [ORTIS_FIXED_AND] = "&",
                                            [ORTIS_FIXED_OR] = "|"};
    const ortis_fixed_value *value = &p->f->values.at[v];
    const ortis_fixed_term *of = value->operands;
    ortis_writer *w = p->writer;
    switch (value->op) {
    case ORTIS_FIXED_INPUT:
    case ORTIS_FIXED_REGISTER:
        ortis_writer_text(w, "%s", ortis_c_leaf(p, v));
        break;
    case ORTIS_FIXED_SUM:
        print_sum(p, value);
        break;
    case ORTIS_FIXED_LOW_BITS:
        ortis_writer_text(w, "%s & %s", p->names[of[0].value], ortis_c_integer(p, value->bounds.high));
        break;
    case ORTIS_FIXED_NARROW:
    case ORTIS_FIXED_NOT:
        ortis_writer_text(w, "%s%s", value->op == ORTIS_FIXED_NOT ? "!" : "",
                          ortis_c_operand(p, of[0].value));
        break;
    case ORTIS_FIXED_SELECT:
        ortis_writer_text(w, "%s ? %s : %s", ortis_c_operand(p, of[0].value), option(p, v, of[1].value),
                          option(p, v, of[2].value));
        break;
    case ORTIS_FIXED_PICK:
        ortis_writer_text(w, "options%u[(int)%s]", v, ortis_c_operand(p, of[0].value));
        break;
    default:
        ortis_writer_text(w, "%s %s %s", ortis_c_operand(p, of[0].value), operators[value->op],
                          ortis_c_operand(p, of[1].value));
    }
}

void ortis_print_c_value(const ortis_printer *p, uint32_t value, bool is_local)
{
    const char *note = p->f->values.at[value].note;
    if (p->f->values.at[value].op == ORTIS_FIXED_PICK)
        print_options(p, value);
    if (is_local)
        ortis_writer_text(p->writer, "const %s ", ortis_c_type(p, value));
    ortis_writer_text(p->writer, "%s = ", p->names[value]);
    print_expression(p, value);
    if (note)
        ortis_writer_line(p->writer, "; /* %s */", ortis_plain_text(p->scope, note));
    else
        ortis_writer_line(p->writer, ";");
}
