/* The targets and engines of a solver in parts. */
#include "parts/cpu/target.h"
#include "parts/hardware/target.h"
#include "parts/parts.h"
#include <string.h>

static void require(ortis_scope *scope, const ortis_parts *parts, const ortis_ir *ir, const char *user,
                    bool hardware)
{
    ortis_adopt(scope, &parts->scope.error);
    if (ir != parts->ir)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the parts were made from another solver");
    if (hardware != (parts->hardware != NULL))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "%s needs parts that were made %s hardware in their options", user,
                   hardware ? "with" : "without");
}

static void emit_for_cpu(ortis_writer *w, const ortis_cpu_split *split, ortis_parts_output output)
{
    for (size_t p = 0; output == ORTIS_PARTS_IR && p < split->division.cut.count; p++) {
        ortis_writer_run(w, ortis_emitter_ir(), split->parts[p].edge);
        ortis_writer_run(w, ortis_emitter_ir(), split->parts[p].core);
    }
    if (output == ORTIS_PARTS_IR)
        return;
    ortis_layout ports = ortis_cpu_write_parts(w, split, output == ORTIS_PARTS_C_DRAFT);
    if (output == ORTIS_PARTS_MPI)
        ortis_cpu_write_mpi(w, split);
    else
        ortis_cpu_write_top(w, split, &ports);
}

static void emit(const ortis_ir *ir, ortis_writer *w, void *user)
{
    const ortis_parts_target *target = user;
    const ortis_parts *parts = target->parts;
    require(w->scope, parts, ir, target->emitter.name, target->output >= ORTIS_PARTS_HLS);
    if (parts->cpu) {
        emit_for_cpu(w, parts->cpu, target->output);
        return;
    }
    ortis_form form = target->output == ORTIS_PARTS_HLS     ? ORTIS_FORM_HLS
                      : target->output == ORTIS_PARTS_CYCLE ? ORTIS_FORM_CYCLE
                                                            : ORTIS_FORM_VERILOG;
    ortis_hardware_split_emit(w, parts->hardware, form, true);
}

static void *open_native(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    const ortis_parts *parts = ((const ortis_parts_runner *)engine)->parts;
    require(scope, parts, ir, engine->name, false);
    return ortis_open_native(scope, &parts->targets[ORTIS_PARTS_C].emitter,
                             &parts->targets[ORTIS_PARTS_C_DRAFT].emitter, ir);
}

static void *open_interpreter(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    const ortis_parts *parts = ((const ortis_parts_runner *)engine)->parts;
    require(scope, parts, ir, engine->name, false);
    return ortis_cpu_open_interpreter(scope, parts->cpu);
}

static void write_sources(ortis_writer *w, ortis_form form, const void *split)
{
    ortis_hardware_split_emit(w, split, form, false);
}

/* The hardware's own engine runs, on the parts' sources or on their steps. */
static void *open_hardware(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    const ortis_parts_runner *runner = (const ortis_parts_runner *)engine;
    require(scope, runner->parts, ir, engine->name, true);
    const ortis_hardware_split *split = runner->parts->hardware;
    ortis_stand_in parts = {.sources = {write_sources, split}};
    if (runner->form == ORTIS_FORM_FIXED)
        parts.step = ortis_hardware_split_rejoin(scope, split);
    return ortis_hardware_open(scope, split->hardware, runner->form, parts);
}

void ortis_parts_set_up_targets(ortis_parts *parts)
{
    static const char *const names[] = {"c", "", "mpi", "ir", "hls", "cycle", "verilog"};
    for (size_t k = 0; k < ORTIS_PARTS_OUTPUTS; k++)
        parts->targets[k] = (ortis_parts_target){
            {sizeof(ortis_emitter), names[k], emit, &parts->targets[k]}, parts, (ortis_parts_output)k};

    ortis_parts_runner *runner = parts->runners;
    for (ortis_form form = 0; form < ORTIS_FORM_COUNT; form++, runner++) {
        *runner = (ortis_parts_runner){ortis_form_engine(form), parts, form};
        runner->engine.open = open_hardware;
    }
    runner[0] = (ortis_parts_runner){.engine = *ortis_engine_native(), .parts = parts};
    runner[0].engine.open = open_native;
    runner[1] = (ortis_parts_runner){.engine = ortis_cpu_interpreter(), .parts = parts};
    runner[1].engine.open = open_interpreter;
}

const ortis_emitter *ortis_parts_emitter(const ortis_parts *parts, const char *name)
{
    for (size_t k = 0; parts && name && *name && k < ORTIS_PARTS_OUTPUTS; k++)
        if (!strcmp(parts->targets[k].emitter.name, name))
            return &parts->targets[k].emitter;
    return NULL;
}

static void *open_unknown(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    (void)engine, (void)ir;
    ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
               "the engines of parts are native, interpreter, fixed, hls, cycle and verilog");
}

/* Never NULL, which would mean the default engine and quietly run the undivided solver. */
const ortis_engine *ortis_parts_engine(const ortis_parts *parts, const char *name)
{
    static const ortis_engine unknown = {.name = "", .open = open_unknown};
    for (size_t k = 0; parts && name && k < ORTIS_LENGTH(parts->runners); k++)
        if (!strcmp(parts->runners[k].engine.name, name))
            return &parts->runners[k].engine;
    return parts ? &unknown : ortis_hardware_engine(NULL, name);
}
