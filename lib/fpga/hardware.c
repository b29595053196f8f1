/* The public face of the hardware flow: analysis, then scheduling, then the targets. */
#include "fpga/hardware.h"
#include "base/text.h"
#include "fpga/size/survey.h"
#include "solver/solver.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this much work in a step, no FPGA is large enough and the analysis would take minutes. */
enum { MAX_STEP_WORK = 2000000 };

static ortis_hardware_options read_options(ortis_scope *scope, const ortis_hardware_options *given)
{
    ortis_hardware_options o = {0};
    if (given)
        ortis_try_read_struct(scope, &o, sizeof o, given, "hardware options");
    ortis_check(scope);
    o.accuracy = o.accuracy == 0 ? 1e-4 : o.accuracy;
    o.headroom = o.headroom == 0 ? 2 : o.headroom;
    o.part = o.part ? o.part : "xc7a200tsbg484-1";
    if (!(o.accuracy > 0 && o.accuracy < 1))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the accuracy is %g, must be between 0 and 1",
                   o.accuracy);
    if (!(o.headroom >= 1 && o.headroom <= 1e6))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the headroom is %g, must be from 1 to 1e+06",
                   o.headroom);
    if (!(o.clock_period >= 0 && o.clock_period <= 1))
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "the clock period is %g s, must be positive and at most 1 s", o.clock_period);
    if (!*o.part ||
        o.part[strspn(o.part, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")])
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL,
                   "the part \"%.60s\" must be letters, digits, '-' and '_', such as xc7z020clg484-1",
                   o.part);
    if ((o.ports != ORTIS_INTERFACE_PLAIN && o.ports != ORTIS_INTERFACE_AXI_LITE) || o.reserved)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the ports must be plain or AXI-Lite");
    if (o.range_count && !o.ranges)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "there are %zu ranges, but no array of them",
                   o.range_count);
    return o;
}

static void check_stimulus(ortis_scope *scope, const ortis_ir *ir, const ortis_hardware_options *o)
{
    size_t count = o->stimulus_rows * ir->inputs.count;
    if (count && !o->stimulus)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the stimulus has %zu rows, but no array of them",
                   o->stimulus_rows);
    for (size_t k = 0; k < count; k++)
        if (!isfinite(o->stimulus[k]))
            ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the input %s is not finite in step %zu",
                       ir->inputs.at[k % ir->inputs.count].name, k / ir->inputs.count);
}

static ortis_port_format *formats_of(ortis_scope *scope, const ortis_fixed *f,
                                     const ortis_fixed_signals *ports, size_t first)
{
    ortis_port_format *formats = ORTIS_NEW(scope, ortis_port_format, ports->count - first);
    for (size_t k = first; k < ports->count; k++) {
        ortis_fixed_bounds bounds = ortis_fixed_bounds_of(f, ports->at[k].value);
        int exponent = ports->at[k].exponent;
        formats[k - first] =
            (ortis_port_format){ortis_fixed_bounds_width(bounds), exponent,
                                ldexp((double)bounds.low, exponent), ldexp((double)bounds.high, exponent)};
    }
    return formats;
}

static void summarize(ortis_hardware *h)
{
    const ortis_quantized *q = &h->quantized;
    const ortis_schedule *schedule = &h->design.schedule;
    const ortis_fixed *f = schedule->clocked;
    h->summary = (ortis_hardware_summary){.products = ortis_fixed_count(q->fixed, ORTIS_FIXED_MULTIPLY),
                                          .multipliers = schedule->multipliers,
                                          .clocks = schedule->clocks,
                                          .register_bits = f->checks.count,
                                          .steps = q->steps,
                                          .predicted_error = q->predicted,
                                          .measured_error = q->measured,
                                          .worst_error = q->worst};
    for (size_t k = 0; k < f->registers.count; k++)
        h->summary.register_bits += (size_t)ortis_fixed_width(f, f->registers.at[k].signal.value);
    h->inputs = formats_of(&h->scope, f, &f->inputs, ORTIS_CONTROL_INPUTS);
    h->outputs = formats_of(&h->scope, f, &f->outputs, ORTIS_CONTROL_OUTPUTS);
    h->report = ortis_hardware_write_report(&h->scope, h);
}

typedef struct request {
    ortis_hardware *hardware;
    const ortis_hardware_options *options;
} request;

static void design(ortis_scope *scope, void *context)
{
    const request *r = context;
    ortis_hardware *h = r->hardware;
    ortis_hardware_options o = read_options(scope, r->options);
    if (ortis_step_work(h->ir) > MAX_STEP_WORK)
        ortis_fail(scope, ORTIS_ERROR_LIMIT, NULL,
                   "a step has %zu operations and operands, and hardware at most %d", ortis_step_work(h->ir),
                   MAX_STEP_WORK);
    check_stimulus(scope, h->ir, &o);
    h->accuracy = o.accuracy;
    h->headroom = o.headroom;
    h->quantized = ortis_quantize(scope, h->ir, &o);
    h->design = (ortis_design){.vectors = h->quantized.vectors,
                               .vector_count = h->quantized.vector_count,
                               .clock_period = o.clock_period,
                               .ports = o.ports};
    h->design.part = ortis_format(scope, "%s", o.part);
    h->design.schedule = ortis_schedule_create(scope, h->quantized.fixed, o.multipliers);
    summarize(h);
}

void ortis_hardware_require(ortis_scope *scope, const ortis_hardware *hardware, const ortis_ir *ir)
{
    ortis_adopt(scope, &hardware->scope.error);
    if (ir != hardware->ir)
        ortis_fail(scope, ORTIS_ERROR_ARGUMENT, NULL, "the hardware was made from another solver");
}

static void emit_target(const ortis_ir *ir, ortis_writer *writer, void *user)
{
    const ortis_hardware_form *target = user;
    ortis_hardware_require(writer->scope, target->hardware, ir);
    ortis_emit_form(writer, target->form, &target->hardware->design);
    ortis_writer_file(writer, "%s_report.txt", ir->name);
    ortis_writer_text(writer, "%s", target->hardware->report);
}

ortis_hardware *ortis_hardware_create(const ortis_solver *solver, const ortis_hardware_options *options)
{
    ortis_hardware *h = solver ? calloc(1, sizeof *h) : NULL;
    if (!h)
        return NULL;
    h->scope.error = solver->scope.error;
    h->ir = solver->ir;
    for (ortis_form form = 0; form < ORTIS_FORM_COUNT; form++) {
        ortis_emitter emitter = {sizeof emitter, ortis_form_name(form), emit_target, &h->forms[form]};
        h->forms[form] = (ortis_hardware_form){ortis_form_engine(form), emitter, h, form};
    }
    if (ortis_guard(&h->scope, design, &(request){h, options}) != ORTIS_OK)
        ortis_scope_close(&h->scope);
    return h;
}

void ortis_hardware_destroy(ortis_hardware *hardware)
{
    if (hardware)
        ortis_scope_close(&hardware->scope);
    free(hardware);
}

ortis_status ortis_hardware_status(const ortis_hardware *hardware)
{
    return hardware ? hardware->scope.error.status : ORTIS_ERROR_MEMORY;
}

const char *ortis_hardware_message(const ortis_hardware *hardware)
{
    return hardware ? hardware->scope.error.message : ortis_status_text(ORTIS_ERROR_MEMORY);
}

static bool is_sound(const ortis_hardware *hardware)
{
    return ortis_hardware_status(hardware) == ORTIS_OK;
}

const ortis_hardware_summary *ortis_hardware_summarize(const ortis_hardware *hardware)
{
    return is_sound(hardware) ? &hardware->summary : NULL;
}

const ortis_port_format *ortis_hardware_input(const ortis_hardware *hardware, size_t index)
{
    return is_sound(hardware) && index < hardware->ir->inputs.count ? &hardware->inputs[index] : NULL;
}

const ortis_port_format *ortis_hardware_output(const ortis_hardware *hardware, size_t index)
{
    return is_sound(hardware) && index < hardware->ir->outputs.count ? &hardware->outputs[index] : NULL;
}

const char *ortis_hardware_report(const ortis_hardware *hardware)
{
    return is_sound(hardware) ? hardware->report : NULL;
}

const ortis_emitter *ortis_hardware_emitter(const ortis_hardware *hardware, const char *name)
{
    for (ortis_form form = ORTIS_FORM_HLS; hardware && name && form < ORTIS_FORM_COUNT; form++)
        if (!strcmp(ortis_form_name(form), name))
            return &hardware->forms[form].emitter;
    return NULL;
}
