/* Reads bytes as calls of the builder. */
#include "target.h"

enum { MAX_COMPONENTS = 12, MAX_WIRES = 6, LONGEST_SCRIPT = 80 };

static const char *const LABELS[MAX_COMPONENTS] = {"a",   "b",      "c", "d",  "e",     "v",
                                                   "int", "static", "1", "_x", "a_out", "A"};

static const char *draw_node(tape *t)
{
    static const char *const usual[] = {"0", "1", "2", "0", "1", "3", "4", "5"};
    static const char *const odd[] = {"out", "00", "", "a b", NULL};
    return rarely(t) ? PICK(t, odd) : PICK(t, usual);
}

static void add_built_in(tape *t, ortis_circuit *c, const char *label)
{
    drawn_type d = draw_type(t);
    const char *nodes[MAX_ITEMS];
    for (size_t k = 0; k < d.node_count; k++)
        nodes[k] = draw_node(t);
    ortis_circuit_add(c, d.type, label, nodes, d.node_count, d.values, d.value_count);
}

static void add_scripted(tape *t, ortis_circuit *c, const char *label)
{
    const char *p = draw_node(t), *n = draw_node(t);
    double values[1 + LONGEST_SCRIPT] = {100};
    size_t length = draw(t, LONGEST_SCRIPT);
    for (size_t k = 1; k <= length; k++)
        values[k] = (double)draw(t, 256);
    ortis_circuit_add(c, &scripted_type, label, (const char *[]){p, n}, 2, values, 1 + length);
}

static void change_parameter(tape *t, ortis_circuit *c)
{
    ortis_component_view part = ortis_circuit_component(c, draw(t, ortis_circuit_component_count(c)));
    if (!part.type || !part.type->parameter_count)
        return;
    const ortis_parameter *p = &part.type->parameters[draw(t, part.type->parameter_count)];
    double value = draw_value(t, p);
    if (draw(t, 2))
        ortis_circuit_make_tunable(c, part.label, p->name, value / 1e4, value * 1e4);
    else
        ortis_circuit_set(c, part.label, p->name, value);
}

/* The ports' names come from compiling what there is. */
static void wire(tape *t, ortis_circuit *c, size_t wires)
{
    ortis_solver *solver = ortis_circuit_compile(c, &ORTIS_OPTIONS(.time_step = 1e-6, .unchecked = 1));
    const ortis_ir *ir = ortis_solver_ir(solver);
    for (size_t k = 0; k < wires; k++) {
        const ortis_port *to = ortis_ir_input(ir, draw(t, ortis_ir_input_count(ir)));
        const ortis_port *from = ortis_ir_output(ir, draw(t, ortis_ir_output_count(ir)));
        if (to && from && to->type == ORTIS_BIT && from->type != ORTIS_BIT && !rarely(t))
            ortis_circuit_make_fractional(c, to->name);
        else if (to && from)
            ortis_circuit_connect(c, from->name, to->name);
    }
    ortis_solver_destroy(solver);
}

static void assign_parts(tape *t, ortis_circuit *c)
{
    static const char *const parts[] = {"left", "right", "middle"};
    for (size_t k = 0; k < ortis_circuit_component_count(c); k++)
        ortis_circuit_assign(c, ortis_circuit_component(c, k).label, rarely(t) ? "int" : PICK(t, parts));
}

ortis_circuit *draw_circuit(tape *t)
{
    ortis_circuit *c = ortis_circuit_create("fuzzed");
    /* Without some paths to ground, few circuits would get past the first check. */
    for (size_t leaks = ~draw(t, 32), node = 1; node <= 5; node++) {
        const char name[] = {(char)('0' + node), 0}, label[] = {'r', name[0], 0};
        if (leaks >> (node - 1) & 1)
            ortis_circuit_add_resistor(c, label, name, "0", 1e3);
    }
    for (size_t k = 0, count = 1 + draw(t, MAX_COMPONENTS); k < count && t->at < t->end; k++) {
        size_t kind = draw(t, 16);
        (kind >= 14 ? add_scripted : add_built_in)(t, c, LABELS[k]);
        if (kind == 13 || kind == 14)
            change_parameter(t, c);
    }
    if (draw(t, 3) == 1)
        wire(t, c, 1 + draw(t, MAX_WIRES));
    if (draw(t, 8) == 1)
        assign_parts(t, c);
    return c;
}
