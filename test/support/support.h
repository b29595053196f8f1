/* What the C tests share. */
#ifndef ORTIS_TEST_SUPPORT_H
#define ORTIS_TEST_SUPPORT_H

#include <math.h>
#include <ortis/ortis.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused __attribute__((unused)))

#define assert_near(got, want, tolerance) check_near(got, want, tolerance, #got, __FILE__, __LINE__)
void check_near(double got, double want, double tolerance, const char *what, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* Compiles the circuit, expects a failure whose message holds `part`, and destroys the circuit. */
#define assert_refused(circuit, time_step, part) check_refused(circuit, time_step, part, __FILE__, __LINE__)
void check_refused(ortis_circuit *circuit, double time_step, const char *part, const char *file, int line);

/* Runs a pass in a scope of its own. An error fails the test. */
struct ortis_scope;
void run_guarded(void (*work)(struct ortis_scope *, void *), void *context);

/* A running circuit, with its inputs and outputs by name. Any error fails the test. */
typedef struct rig {
    ortis_solver *solver;
    ortis_simulation *simulation;
    const ortis_ir *ir;
    double *inputs, *outputs;
} rig;

/* These destroy the circuit. The first uses the interpreter. */
rig rig_start(ortis_circuit *circuit, double time_step);
rig rig_start_on(ortis_circuit *circuit, const ortis_options *options, const ortis_engine *engine);
void rig_set(rig *r, const char *input, double value);
void rig_run(rig *r, size_t steps);
double rig_get(const rig *r, const char *output);
void rig_stop(rig *r);

/* Seeded random numbers: uniform in [0, 1), below a count, and spread evenly over the decades of a range. */
double random_uniform(uint64_t *seed);
size_t random_below(uint64_t *seed, size_t count);
double random_decades(uint64_t *seed, double low, double high);

#endif
