/* Rounds and scales, and says what left its range. */
#include "fpga/fixed/reals.h"
#include <math.h>

bool ortis_fixed_encode(const ortis_fixed *f, const ortis_fixed_signal *signal, double real, int64_t *integer)
{
    ortis_fixed_bounds bounds = ortis_fixed_bounds_of(f, signal->value);
    if (bounds.is_bit) {
        *integer = real != 0;
        return true;
    }
    double units = round(ldexp(real, -signal->exponent));
    bool fits = units >= (double)bounds.low && units <= (double)bounds.high;
    *integer = fits ? (int64_t)units : units < 0 ? bounds.low : bounds.high;
    return fits;
}

uint32_t ortis_fixed_encode_inputs(const ortis_fixed *f, const double *reals, int64_t *integers)
{
    uint32_t first = ORTIS_NONE;
    for (uint32_t k = 0; k < f->inputs.count; k++)
        if (!ortis_fixed_encode(f, &f->inputs.at[k], reals[k], &integers[k]) && first == ORTIS_NONE)
            first = k;
    return first;
}

void ortis_fixed_decode_outputs(const ortis_fixed *f, const int64_t *integers, double *reals)
{
    for (size_t k = 0; k < f->outputs.count; k++)
        reals[k] = ldexp((double)integers[k], f->outputs.at[k].exponent);
}

static _Noreturn void fail(ortis_scope *scope, const ortis_fixed *f, ortis_fixed_check check, uint64_t step)
{
    ortis_fail(scope, ORTIS_ERROR_OVERFLOW, NULL,
               "overflow: %s left its fixed-point range, %g to %g, at t = %g s (step %llu); declare a wider "
               "range for it, or size the words on a stimulus that drives it as far",
               check.name, check.low, check.high, (double)(step + 1) * f->time_step,
               (unsigned long long)step + 1);
}

void ortis_fixed_fail_check(ortis_scope *scope, const ortis_fixed *f, uint32_t check, uint64_t step)
{
    fail(scope, f, f->checks.at[check], step);
}

void ortis_fixed_fail_input(ortis_scope *scope, const ortis_fixed *f, uint32_t input, uint64_t step)
{
    const ortis_fixed_signal *port = &f->inputs.at[input];
    ortis_fixed_bounds bounds = ortis_fixed_bounds_of(f, port->value);
    fail(scope, f,
         (ortis_fixed_check){.name = port->name,
                             .low = ldexp((double)bounds.low, port->exponent),
                             .high = ldexp((double)bounds.high, port->exponent)},
         step);
}
