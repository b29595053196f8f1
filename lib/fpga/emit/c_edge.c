/* A clock edge in C: the order of its statements, and the functions that they are in.
 *
 * A compiler's time and memory grow far faster than a function, so a long edge is cut into pieces. What one
 * piece hands to another goes through a struct of wires. */
#include "base/sort.h"
#include "base/text.h"
#include "fpga/emit/printer.h"

enum { LONGEST_UNCUT = 1000, PIECE_LENGTH = 200 };

typedef enum kind { COMPUTE, LOAD, CHECK } kind;

typedef struct statement {
    kind kind;
    uint32_t index; /* of the value, the register or the check */
    uint32_t guard; /* the bit without which it is skipped */
} statement;

/* Where the statements find a value. */
typedef enum home { LOCAL, WIRE, IN_PLACE } home;

typedef struct edge {
    ortis_printer p;
    ORTIS_LIST(statement) statements;
    home *homes;
} edge;

static void need(uint32_t *guards, uint32_t value, uint32_t guard)
{
    guards[value] = guards[value] == ORTIS_NONE || guards[value] == guard ? guard : ORTIS_FIXED_TRUE;
}

/* For each value, the one enable under which alone it matters. It is computed only then, which saves time,
 * and keeps the products of other clocks out of it. */
static uint32_t *find_guards(ortis_scope *scope, const ortis_fixed *f)
{
    uint32_t *guards = ortis_alloc_indices(scope, f->values.count);
    for (size_t k = 0; k < f->registers.count; k++) {
        need(guards, f->registers.at[k].next, f->registers.at[k].enable);
        need(guards, f->registers.at[k].enable, ORTIS_FIXED_TRUE);
    }
    for (size_t k = 0; k < f->checks.count; k++) {
        need(guards, f->checks.at[k].bit, f->checks.at[k].enable);
        need(guards, f->checks.at[k].enable, ORTIS_FIXED_TRUE);
    }
    for (size_t v = f->values.count; v--;) {
        const ortis_fixed_value *value = &f->values.at[v];
        /* A register is read before any other enable can load it. */
        if (value->op == ORTIS_FIXED_REGISTER && guards[v] != ORTIS_NONE)
            need(guards, (uint32_t)v, f->registers.at[value->index].enable);
        for (uint32_t k = 0; guards[v] != ORTIS_NONE && k < value->arity; k++)
            need(guards, value->operands[k].value, guards[v]);
    }
    return guards;
}

/* Those that always run come first, and then those of each guard. */
static void list_statements(edge *e)
{
    const ortis_fixed *f = e->p.f;
    ortis_scope *scope = e->p.scope;
    const uint32_t *guards = find_guards(scope, f);
    ORTIS_LIST(statement) all = {0};
    for (uint32_t v = 0; v < f->values.count; v++)
        if (guards[v] != ORTIS_NONE && e->p.names[v])
            ORTIS_PUSH(scope, all, (statement){COMPUTE, v, guards[v]});
    for (uint32_t k = 0; k < f->registers.count; k++)
        ORTIS_PUSH(scope, all, (statement){LOAD, k, f->registers.at[k].enable});
    for (uint32_t k = 0; k < f->checks.count; k++)
        ORTIS_PUSH(scope, all, (statement){CHECK, k, f->checks.at[k].enable});
    uint64_t *keys = ORTIS_NEW(scope, uint64_t, all.count);
    for (size_t k = 0; k < all.count; k++)
        keys[k] = all.at[k].guard == ORTIS_FIXED_TRUE ? 0 : all.at[k].guard + 1;
    const uint32_t *order = ortis_sorted_order(scope, keys, all.count);
    for (size_t k = 0; k < all.count; k++)
        ORTIS_PUSH(scope, e->statements, all.at[order[k]]);
}

/* For each value, the last statement that reads it. */
static uint32_t *find_last_readers(const edge *e)
{
    const ortis_fixed *f = e->p.f;
    uint32_t *last = ORTIS_NEW(e->p.scope, uint32_t, f->values.count);
    for (uint32_t k = 0; k < e->statements.count; k++) {
        statement s = e->statements.at[k];
        last[s.guard] = k;
        if (s.kind != COMPUTE)
            last[s.kind == LOAD ? f->registers.at[s.index].next : f->checks.at[s.index].bit] = k;
        for (uint32_t n = 0; s.kind == COMPUTE && n < f->values.at[s.index].arity; n++)
            last[f->values.at[s.index].operands[n].value] = k;
    }
    return last;
}

/* An input is read where it is, and so is a register that nothing reads after its load. */
static void find_homes(edge *e)
{
    const ortis_fixed *f = e->p.f;
    const uint32_t *last = find_last_readers(e);
    for (size_t k = 0; k < e->statements.count; k++) {
        statement s = e->statements.at[k];
        if (s.kind == COMPUTE && f->values.at[s.index].op == ORTIS_FIXED_INPUT)
            e->homes[s.index] = IN_PLACE;
        else if (s.kind == COMPUTE && last[s.index] / PIECE_LENGTH > k / PIECE_LENGTH)
            e->homes[s.index] = WIRE;
        else if (s.kind == LOAD && last[f->registers.at[s.index].signal.value] <= k)
            e->homes[f->registers.at[s.index].signal.value] = IN_PLACE;
    }
}

static void print_statement(const edge *e, statement s, uint32_t *component)
{
    const ortis_printer *p = &e->p;
    if (s.kind == LOAD) {
        const ortis_fixed_register *held = &p->f->registers.at[s.index];
        ortis_writer_line(p->writer, "s->%s = %s;", p->fields[held->signal.value],
                          ortis_c_operand(p, held->next));
    } else if (s.kind == CHECK) {
        ortis_writer_line(p->writer, "s->overflowed[%u] |= (uint32_t)%s << %u;", s.index / 32,
                          ortis_c_operand(p, p->f->checks.at[s.index].bit), s.index % 32);
    } else if (e->homes[s.index] != IN_PLACE) {
        const ortis_fixed_value *value = &p->f->values.at[s.index];
        if (value->arity && value->component != *component && value->component != ORTIS_NONE) {
            *component = value->component;
            ortis_writer_line(p->writer, "\n/* %s */", p->f->components[*component]);
        }
        ortis_print_c_value(p, s.index, e->homes[s.index] == LOCAL);
    }
}

static void print_statements(const edge *e, size_t first, size_t end)
{
    uint32_t component = ORTIS_NONE;
    for (size_t k = first; k < end;) {
        uint32_t guard = e->statements.at[k].guard;
        if (guard != ORTIS_FIXED_TRUE)
            ortis_writer_open(e->p.writer, "if (%s) {", ortis_c_operand(&e->p, guard));
        for (; k < end && e->statements.at[k].guard == guard; k++)
            print_statement(e, e->statements.at[k], &component);
        if (guard != ORTIS_FIXED_TRUE)
            ortis_writer_close(e->p.writer, "}");
    }
}

static void open_function(const ortis_printer *p, const char *head, const char *further_parameter)
{
    const char *prefix = ortis_format(p->scope, "%s_%s", p->f->name, ortis_form_name(p->form));
    ortis_writer_line(p->writer, "static %s(%s_state *s, const %s_inputs *in%s)\n{", head, prefix, prefix,
                      further_parameter);
    if (p->form == ORTIS_FORM_HLS)
        ortis_writer_line(p->writer, "#ifdef __SYNTHESIS__\n#pragma HLS INLINE\n#endif");
    p->writer->depth++;
    ortis_writer_line(p->writer, *further_parameter ? "(void)s, (void)in, (void)w;" : "(void)in;");
}

/* Declares the wires, and from now on names each value by its home. */
static void print_wires(edge *e)
{
    ortis_printer *p = &e->p;
    p->names = ortis_copy(p->scope, p->fields, p->f->values.count, sizeof *p->names);
    ortis_writer_line(p->writer,
                      "/* The logic is in pieces, since a compiler is slow on one long function. */");
    ortis_writer_open(p->writer, "struct %s_wires {", p->f->name);
    ortis_writer_line(p->writer, "char unused;");
    for (uint32_t v = 0; v < p->f->values.count; v++) {
        if (e->homes[v] == IN_PLACE)
            p->names[v] = ortis_c_leaf(p, v);
        if (e->homes[v] != WIRE)
            continue;
        ortis_writer_line(p->writer, "%s %s;", ortis_c_type(p, v), p->fields[v]);
        p->names[v] = ortis_format(p->scope, "w->%s", p->fields[v]);
    }
    ortis_writer_close(p->writer, "};\n");
}

static void print_in_pieces(edge *e)
{
    ortis_writer *w = e->p.writer;
    const char *name = e->p.f->name;
    size_t count = e->statements.count;
    find_homes(e);
    print_wires(e);
    ortis_writer_template(w,
                          "#if defined(__GNUC__) && !defined(__SYNTHESIS__)\n"
                          "#define $_APART __attribute__((noinline))\n#else\n#define $_APART\n#endif\n\n",
                          name);
    for (size_t first = 0; first < count; first += PIECE_LENGTH) {
        open_function(&e->p,
                      ortis_format(w->scope, "%s_APART void %s_piece%zu", name, name, first / PIECE_LENGTH),
                      ortis_format(w->scope, ", struct %s_wires *w", name));
        print_statements(e, first, first + PIECE_LENGTH < count ? first + PIECE_LENGTH : count);
        ortis_writer_close(w, "}\n");
    }
    open_function(&e->p, "void load_registers", "");
    ortis_writer_line(w, "struct %s_wires wires;", name);
    for (size_t first = 0; first < count; first += PIECE_LENGTH)
        ortis_writer_line(w, "%s_piece%zu(s, in, &wires);", name, first / PIECE_LENGTH);
    ortis_writer_close(w, "}");
}

void ortis_print_c_edge(const ortis_printer *p)
{
    edge e = {*p, .homes = ORTIS_NEW(p->scope, home, p->f->values.count)};
    list_statements(&e);
    if (e.statements.count > LONGEST_UNCUT) {
        print_in_pieces(&e);
        return;
    }
    open_function(p, "void load_registers", "");
    print_statements(&e, 0, e.statements.count);
    ortis_writer_close(p->writer, "}");
}
