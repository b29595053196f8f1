/* Assigns components to parts, as the user says or by itself. */
#include "parts/division.h"
#include "base/graph.h"
#include "base/text.h"
#include "circuit/circuit.h"
#include <string.h>

typedef struct assignment {
    ortis_circuit *circuit;
    const char *label, *part;
} assignment;

static void assign(ortis_scope *scope, void *context)
{
    const assignment *a = context;
    ortis_require_name(scope, NULL, "label", a->label);
    ortis_require_name(scope, a->label, "part's name", a->part);
    uint32_t index = ortis_map_find_name(&a->circuit->labels, a->label);
    if (index == ORTIS_NONE)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, a->label,
                   "there is no such component to put into the part %s", a->part);
    ortis_component *component = &a->circuit->components.at[index];
    if (component->part && strcmp(component->part, a->part) != 0)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, a->label, "is in the part %s, and cannot be in %s as well",
                   component->part, a->part);
    component->part = ortis_format(scope, "%s", a->part);
}

ortis_circuit *ortis_circuit_assign(ortis_circuit *circuit, const char *label, const char *part)
{
    if (circuit)
        ortis_guard(&circuit->scope, assign, &(assignment){circuit, label, part});
    return circuit;
}

const char *ortis_circuit_assignment(const ortis_circuit *circuit, size_t index)
{
    return circuit && index < circuit->components.count ? circuit->components.at[index].part : NULL;
}

typedef ORTIS_LIST(ortis_part) part_list;

/* A part's name goes into those of files and symbols, beside some that are the top level's or another part's.
 */
static void check_name(ortis_scope *scope, const ortis_map *names, const char *name)
{
    static const char *const taken[] = {"link", "mpi", "mpi_main", "tb", "glue"};
    static const char *const halves[] = {"core", "edge"};
    for (size_t k = 0; k < ORTIS_LENGTH(taken); k++)
        if (!strcmp(name, taken[k]))
            ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                       "a part cannot be called %s, which names a generated file", name);
    for (size_t k = 0; k < ORTIS_LENGTH(halves); k++)
        if (ortis_map_find_name(names, ortis_format(scope, "%s_%s", name, halves[k])) != ORTIS_NONE)
            ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                       "a part cannot be called %s_%s, which names a half of the part %s", name, halves[k],
                       name);
}

static part_list take_assignments(ortis_scope *scope, const ortis_circuit *circuit, uint32_t *part_of)
{
    part_list parts = {0};
    ortis_map names = {0};
    const char *stray = NULL;
    for (size_t c = 0; c < circuit->components.count; c++) {
        const char *name = circuit->components.at[c].part;
        if (!name) {
            stray = stray ? stray : circuit->components.at[c].label;
            continue;
        }
        part_of[c] = ortis_map_add(scope, &names, name, strlen(name), parts.count);
        if (part_of[c] == parts.count)
            ORTIS_PUSH(scope, parts, (ortis_part){.name = ortis_format(scope, "%s", name)});
    }
    for (size_t k = 0; k < parts.count; k++)
        check_name(scope, &names, parts.at[k].name);
    if (parts.count && stray)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, stray,
                   "is in no part; once a component has a part, such as %s, each needs one",
                   parts.at[0].name);
    return parts;
}

/* A component with no work of its own, such as a resistor, joins the nearest one that has some. */
static void place_idle(ortis_scope *scope, const ortis_circuit *circuit, uint32_t *part_of)
{
    size_t count = circuit->components.count;
    ortis_edges wires = {0};
    ortis_indices queue = {0};
    for (uint32_t c = 0; c < count; c++) {
        const ortis_component *component = &circuit->components.at[c];
        for (size_t k = 0; k < component->terminal_count; k++)
            if (component->terminals[k].id != ORTIS_GROUND)
                ORTIS_PUSH(scope, wires, (ortis_edge){c, (uint32_t)count + component->terminals[k].id});
        if (part_of[c] != ORTIS_NONE)
            ORTIS_PUSH(scope, queue, c);
    }
    ortis_graph graph = ortis_graph_create(scope, count + circuit->nodes.count, &wires);
    uint32_t *reached = ortis_alloc_indices(scope, graph.count);
    memcpy(reached, part_of, count * sizeof *part_of);
    for (size_t head = 0; head < queue.count; head++)
        for (uint32_t v = queue.at[head], k = graph.start[v]; k < graph.start[v + 1]; k++)
            if (reached[graph.neighbours[k]] == ORTIS_NONE) {
                reached[graph.neighbours[k]] = reached[v];
                ORTIS_PUSH(scope, queue, graph.neighbours[k]);
            }
    for (size_t c = 0; c < count; c++)
        part_of[c] = reached[c] != ORTIS_NONE ? reached[c] : 0;
}

/* The parts are numbered as they first appear among the components. */
static part_list choose(ortis_scope *scope, ortis_division *d, const ortis_circuit *circuit, size_t count)
{
    part_list parts = {0};
    uint32_t *number = ortis_alloc_indices(scope, count), next = 0;
    d->part_of_component = ortis_choose_parts(scope, &d->flow, count);
    place_idle(scope, circuit, d->part_of_component);
    for (size_t c = 0; c < circuit->components.count; c++) {
        uint32_t *part = &d->part_of_component[c];
        number[*part] = number[*part] != ORTIS_NONE ? number[*part] : next++;
        *part = number[*part];
    }
    for (size_t k = 0; k < count; k++)
        ORTIS_PUSH(scope, parts, (ortis_part){.name = ortis_format(scope, "part%zu", k)});
    return parts;
}

static void check_count(ortis_scope *scope, size_t count)
{
    if (!count)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "no component is assigned to a part, and no number of parts is given");
    if (count > ORTIS_MAX_PARTS)
        ortis_fail(scope, ORTIS_ERROR_LIMIT, NULL, "there are %zu parts, and may be at most %d", count,
                   ORTIS_MAX_PARTS);
}

static void list_links(ortis_scope *scope, ortis_division *d)
{
    d->links = ORTIS_NEW(scope, ortis_link, d->cut.routes.count);
    d->generation = ortis_hash(d->generation, ortis_version(), strlen(ortis_version()));
    for (size_t k = 0; k < d->cut.routes.count; k++) {
        const ortis_route *route = &d->cut.routes.at[k];
        d->links[k] = (ortis_link){.sender = route->from, .receiver = route->to, .words = route->count};
        for (size_t w = 0; w < route->count; w++) {
            ortis_word word = d->cut.shares[route->from].sent.at[route->first_sent + w];
            const uint32_t key[] = {route->from, route->to, word.value, word.is_partial};
            d->generation = ortis_hash(d->generation, key, sizeof key);
        }
    }
}

void ortis_divide(ortis_scope *scope, ortis_division *d, const ortis_circuit *circuit, size_t count)
{
    size_t components = circuit->components.count;
    ortis_dataflow_settle(scope, &d->flow);
    d->part_of_component = ORTIS_NEW(scope, uint32_t, components);
    part_list parts = count == 1 ? (part_list){0} : take_assignments(scope, circuit, d->part_of_component);
    if (parts.count && count && count != parts.count)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "%zu parts are asked for, but the circuit assigns its components to %zu", count,
                   parts.count);
    check_count(scope, parts.count ? parts.count : count);
    if (!parts.count)
        parts = choose(scope, d, circuit, count);
    d->parts = parts.at;
    for (size_t c = 0; c < components; c++)
        d->parts[d->part_of_component[c]].components++;
    d->generation = ortis_hash(d->generation, d->part_of_component, components * sizeof(uint32_t));
    d->cut = ortis_cut_create(scope, &d->flow, d->part_of_component, parts.count);
    list_links(scope, d);
}
