/* Runs the hardware's forms as engines, on rows of doubles. */
#include "fpga/fixed/reals.h"
#include "fpga/hardware.h"
#include "fpga/run/states.h"
#include <string.h>

typedef struct machine {
    const ortis_fixed *step;
    ortis_runner runner;
    ortis_state_bridge *bridge; /* of the interpreter alone */
    int64_t *inputs, *outputs;
    bool has_stepped;
    uint32_t input, check; /* that has left its range since the last reset, or ORTIS_NONE */
    uint64_t failed_step;
} machine;

void *ortis_hardware_open(ortis_scope *scope, const ortis_hardware *hardware, ortis_form form,
                          ortis_stand_in stand_in)
{
    machine *m = ORTIS_NEW(scope, machine, 1);
    m->step = stand_in.step ? stand_in.step : hardware->design.schedule.step;
    m->inputs = ORTIS_NEW(scope, int64_t, m->step->inputs.count);
    m->outputs = ORTIS_NEW(scope, int64_t, m->step->outputs.count);
    if (form != ORTIS_FORM_FIXED) {
        m->runner = ortis_runner_build(scope, &hardware->design, form, stand_in.sources);
        return m;
    }
    m->runner = ortis_runner_interpret(scope, m->step);
    m->bridge = ortis_state_bridge_create(scope, hardware->ir, &hardware->quantized.aheads, m->step,
                                          m->runner.machine);
    return m;
}

static void *open_form(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    const ortis_hardware_form *form = (const ortis_hardware_form *)engine;
    ortis_hardware_require(scope, form->hardware, ir);
    return ortis_hardware_open(scope, form->hardware, form->form, (ortis_stand_in){0});
}

static void report_overflow(ortis_scope *scope, const machine *m)
{
    if (m->input != ORTIS_NONE)
        ortis_fixed_fail_input(scope, m->step, m->input, m->failed_step);
    if (m->check != ORTIS_NONE)
        ortis_fixed_fail_check(scope, m->step, m->check, m->failed_step);
}

static void advance(ortis_scope *scope, void *opened, uint64_t first, size_t steps, const double *inputs,
                    size_t stride, double *outputs)
{
    machine *m = opened;
    for (size_t k = 0; k < steps && m->input == ORTIS_NONE && m->check == ORTIS_NONE; k++) {
        if (stride || !k)
            m->input = ortis_fixed_encode_inputs(m->step, inputs + k * stride, m->inputs);
        if (m->input == ORTIS_NONE)
            m->check = m->runner.step(m->runner.machine, m->inputs);
        m->failed_step = first + k;
    }
    report_overflow(scope, m);
    m->has_stepped = true;
    m->runner.read(m->runner.machine, m->outputs);
    ortis_fixed_decode_outputs(m->step, m->outputs, outputs);
}

static void save(ortis_scope *scope, void *opened, double *states)
{
    machine *m = opened;
    report_overflow(scope, m);
    ortis_state_bridge_save(m->bridge, m->has_stepped, states);
}

/* With no states, the initial ones. */
static void restore(ortis_scope *scope, void *opened, const double *states)
{
    machine *m = opened;
    if (m->bridge)
        ortis_state_bridge_restore(scope, m->bridge, states);
    else
        m->runner.reset(m->runner.machine);
    m->has_stepped = false;
    m->input = m->check = ORTIS_NONE;
}

static void reset(ortis_scope *scope, void *opened)
{
    restore(scope, opened, NULL);
}

ortis_engine ortis_form_engine(ortis_form form)
{
    ortis_engine engine = {
        .name = ortis_form_name(form), .open = open_form, .advance = advance, .reset = reset};
    if (form == ORTIS_FORM_FIXED) {
        engine.save = save;
        engine.restore = restore;
    }
    return engine;
}

static void *open_unknown(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    (void)engine, (void)ir;
    ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
               "the engines of hardware are fixed, hls, cycle and verilog");
}

static void *open_missing(ortis_scope *scope, const ortis_engine *engine, const ortis_ir *ir)
{
    (void)engine, (void)ir;
    ortis_fail(scope, ORTIS_ERROR_MEMORY, NULL, "%s", ortis_status_text(ORTIS_ERROR_MEMORY));
}

/* Never NULL, which would mean the default engine and quietly run in double precision. */
const ortis_engine *ortis_hardware_engine(const ortis_hardware *hardware, const char *name)
{
    static const ortis_engine unknown = {.name = "", .open = open_unknown},
                              missing = {.name = "", .open = open_missing};
    for (size_t k = 0; hardware && name && k < ORTIS_LENGTH(hardware->forms); k++)
        if (!strcmp(hardware->forms[k].engine.name, name))
            return &hardware->forms[k].engine;
    return hardware ? &unknown : &missing;
}
