/* Puts the parts' steps together again, for the interpreter. */
#include "parts/hardware/split.h"

typedef struct maps {
    uint32_t *edge, *core;
} maps;

static maps copy_edge(ortis_fixed *to, const ortis_hardware_part *part)
{
    const ortis_fixed *edge = part->edge.step, *core = part->core.step;
    maps m = {.core = ortis_fixed_copy_registers(to, core)};
    m.edge = ortis_fixed_copy_registers(to, edge);
    for (size_t k = 0; k < part->inputs.count; k++)
        m.edge[edge->inputs.at[k].value] = m.core[core->inputs.at[k].value] =
            to->inputs.at[part->inputs.at[k]].value;
    for (size_t k = 0; k < part->kept.count; k++)
        m.edge[edge->inputs.at[part->inputs.count + k].value] =
            m.core[core->outputs.at[part->outputs.count + k].value];
    ortis_fixed_copy_logic(to, edge, m.edge);
    return m;
}

static void copy_core(ortis_fixed *to, const ortis_hardware_split *split, size_t p, const maps *all)
{
    const ortis_hardware_part *part = &split->parts[p];
    const ortis_share *share = &split->division.cut.shares[p];
    const ortis_fixed *core = part->core.step;
    uint32_t *map = all[p].core;
    size_t input = part->inputs.count;
    for (size_t r = 0; r < share->routes_in.count; r++) {
        const ortis_route *route = &split->division.cut.routes.at[share->routes_in.at[r]];
        const ortis_fixed_signal *sent = split->parts[route->from].edge.step->outputs.at + route->first_sent;
        for (size_t k = 0; k < route->count; k++)
            map[core->inputs.at[input++].value] = all[route->from].edge[sent[k].value];
    }
    for (size_t k = 0; k < part->handed.count; k++)
        map[core->inputs.at[input++].value] =
            all[p].edge[part->edge.step->outputs.at[share->sent.count + k].value];
    ortis_fixed_copy_logic(to, core, map);
    for (size_t k = 0; k < part->outputs.count; k++)
        to->outputs.at[part->outputs.at[k]].value = map[core->outputs.at[k].value];
    for (size_t k = 0; k < part->checks.count; k++)
        to->checks.at[part->checks.at[k]] = ortis_fixed_copy_check(core->checks.at[k], map);
}

const ortis_fixed *ortis_hardware_split_rejoin(ortis_scope *scope, const ortis_hardware_split *split)
{
    const ortis_fixed *whole = split->hardware->design.schedule.step;
    size_t count = split->division.cut.count;
    ortis_fixed *to = ortis_fixed_create(scope, whole->name, whole->time_step, whole->components);
    maps *all = ORTIS_NEW(scope, maps, count);
    for (size_t k = 0; k < whole->inputs.count; k++)
        ortis_fixed_add_input(to, whole->inputs.at[k],
                              ortis_fixed_bounds_of(whole, whole->inputs.at[k].value));
    for (size_t k = 0; k < whole->outputs.count; k++)
        ORTIS_PUSH(scope, to->outputs, whole->outputs.at[k]);
    for (size_t k = 0; k < whole->checks.count; k++)
        ORTIS_PUSH(scope, to->checks, whole->checks.at[k]);
    for (size_t p = 0; p < count; p++)
        all[p] = copy_edge(to, &split->parts[p]);
    for (size_t p = 0; p < count; p++)
        copy_core(to, split, p, all);
    return to;
}
