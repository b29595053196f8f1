/* Reads bytes as calls of the model API. Each call takes its handles from those that earlier ones gave. */
#include "target.h"

enum { KEPT = 8, LONGEST_SCRIPT = 256 };

/* A new handle takes the place of the oldest. */
#define POOL(type)                                                                                           \
    struct {                                                                                                 \
        type at[KEPT];                                                                                       \
        size_t count;                                                                                        \
    }
#define KEEP(pool, handle) ((pool).at[(pool).count % KEPT] = (handle), (pool).count++)
#define TAKE(s, pool) ((s)->pool.at[draw(&(s)->tape, (s)->pool.count < KEPT ? (s)->pool.count : KEPT)])

typedef struct script {
    tape tape;
    ortis_model *model;
    char name[2]; /* a new one for each call */
    POOL(ortis_node) nodes;
    POOL(ortis_branch) branches;
    POOL(ortis_signal) reals, bits, memories;
} script;

static double positive(script *s)
{
    return draw_value(&s->tape, &(ortis_parameter){.domain = ORTIS_POSITIVE});
}

static void include_type(script *s)
{
    drawn_type d = draw_type(&s->tape);
    ortis_node nodes[MAX_ITEMS];
    for (size_t k = 0; k < d.node_count; k++)
        nodes[k] = TAKE(s, nodes);
    ortis_model_include(s->model, d.type, "x", nodes, d.node_count, d.values, d.value_count);
    if (d.type == ortis_component_type_find("Gain")) {
        ortis_model_drive(s->model, "x_in", TAKE(s, reals));
        KEEP(s->reals, ortis_model_read(s->model, "x_out"));
    }
}

static void add_to_network(script *s)
{
    ortis_model *m = s->model;
    size_t call = draw(&s->tape, 15);
    ortis_node p = TAKE(s, nodes), n = TAKE(s, nodes);
    ortis_branch branch = TAKE(s, branches);
    ortis_signal a = TAKE(s, reals), bit = TAKE(s, bits);
    double value = positive(s);
    switch (call) {
    case 0:
        KEEP(s->branches, ortis_model_resistor(m, p, n, value));
        break;
    case 1:
        KEEP(s->branches, ortis_model_capacitor(m, p, n, value));
        break;
    case 2:
        KEEP(s->branches, ortis_model_inductor(m, p, n, value, positive(s)));
        break;
    case 3:
        KEEP(s->branches, ortis_model_voltage_source(m, p, n, a, value));
        break;
    case 4:
        KEEP(s->branches, ortis_model_parameter_resistor(m, p, n, 0));
        break;
    case 5:
        ortis_model_current_source(m, p, n, a);
        break;
    case 6:
        ortis_model_couple(m, branch, TAKE(s, branches), value);
        break;
    case 7:
        ortis_model_initial(m, branch, value);
        break;
    case 8:
        ortis_model_cell(m, ortis_model_inductor(m, p, n, value, 0), a, TAKE(s, reals));
        break;
    case 9:
        KEEP(s->reals, ortis_model_device(m, p, n, value, 0.7, bit, TAKE(s, bits)));
        break;
    case 10:
        ortis_model_transformer(m, p, n, TAKE(s, nodes), ortis_model_ground(m), value);
        break;
    case 11:
        KEEP(s->reals, ortis_model_voltage(m, p, n));
        break;
    case 12:
        KEEP(s->reals, ortis_model_current(m, branch));
        break;
    case 13: {
        ortis_node inner = ortis_model_node(m, s->name);
        KEEP(s->branches, ortis_model_resistor(m, p, inner, value));
        KEEP(s->nodes, inner);
        break;
    }
    default:
        include_type(s);
    }
}

static void add_signal(script *s)
{
    static ortis_signal (*const of_reals[])(ortis_model *, ortis_signal, ortis_signal) = {
        ortis_model_add,    ortis_model_subtract, ortis_model_multiply,
        ortis_model_divide, ortis_model_min,      ortis_model_max};
    ortis_model *m = s->model;
    size_t call = draw(&s->tape, 24);
    ortis_signal a = TAKE(s, reals), b = TAKE(s, reals), bit = TAKE(s, bits);
    double value = draw_value(&s->tape, &(ortis_parameter){0}), points[] = {-1, 0, fabs(value), value};
    switch (call) {
    case 0:
        KEEP(s->reals, ortis_model_constant(m, value));
        break;
    case 1:
        KEEP(s->reals, ortis_model_input(m, s->name, "V"));
        break;
    case 2:
        KEEP(s->reals, ortis_model_parameter(m, 0));
        break;
    case 3:
        KEEP(s->reals, ortis_model_scale(m, value, a));
        break;
    case 4:
        KEEP(s->reals, ortis_model_sum(m, value, (ortis_signal[]){a, b, bit}, points + 1, 3));
        break;
    case 5:
        KEEP(s->reals, ortis_model_limit(m, a, b, ortis_model_constant(m, value)));
        break;
    case 6:
        KEEP(s->reals, ortis_model_sine(m, a));
        break;
    case 7:
        KEEP(s->reals, ortis_model_floor(m, a));
        break;
    case 8:
        KEEP(s->reals, ortis_model_lookup(m, a, points, points + 1, 3));
        break;
    case 9:
        KEEP(s->reals, ortis_model_select(m, bit, a, b));
        break;
    case 10:
        KEEP(s->bits, ortis_model_gate(m, s->name));
        break;
    case 11:
        KEEP(s->bits, ortis_model_less(m, a, b));
        break;
    case 12:
        KEEP(s->bits, ortis_model_not(m, bit));
        break;
    case 13:
        KEEP(s->bits, ortis_model_and(m, bit, TAKE(s, bits)));
        break;
    case 14:
        KEEP(s->bits, ortis_model_or(m, bit, TAKE(s, bits)));
        break;
    case 15: {
        ortis_signal memory = ortis_model_memory(m, s->name, ORTIS_REAL, value);
        KEEP(s->memories, memory);
        KEEP(s->reals, memory);
        break;
    }
    case 16:
        ortis_model_remember(m, TAKE(s, memories), a);
        break;
    case 17:
        ortis_model_output(m, s->name, "", bit);
        break;
    default:
        KEEP(s->reals, of_reals[call - 18](m, a, b));
    }
}

static void build(ortis_model *m, const ortis_node *terminals, const double *parameters)
{
    uint8_t bytes[LONGEST_SCRIPT];
    size_t size = 0;
    for (; size + 1 < ortis_model_parameter_count(m) && size < LONGEST_SCRIPT; size++)
        bytes[size] = (uint8_t)parameters[size + 1];
    script s = {.tape = {bytes, bytes + size}, .model = m};
    KEEP(s.nodes, terminals[0]);
    KEEP(s.nodes, terminals[1]);
    KEEP(s.nodes, ortis_model_ground(m));
    KEEP(s.reals, ortis_model_voltage(m, terminals[0], terminals[1]));
    KEEP(s.bits, ortis_model_bit(m, true));
    KEEP(s.bits, ortis_model_bit(m, false));
    for (s.name[0] = 'a'; s.tape.at < s.tape.end && s.name[0] < 'x'; s.name[0]++)
        (draw(&s.tape, 2) ? add_signal : add_to_network)(&s);
    ortis_model_outputs(m, "out", "", s.reals.at, s.reals.count < KEPT ? s.reals.count : KEPT);
}

static const ortis_parameter parameters[] = {{.name = "resistance", .domain = ORTIS_POSITIVE}};

const ortis_component_type scripted_type = {
    .size = sizeof(ortis_component_type),
    .name = "Scripted",
    .terminals = (const char *const[]){"p", "n", NULL},
    ORTIS_PARAMETERS(parameters),
    .variadic = true,
    .build = build,
};
