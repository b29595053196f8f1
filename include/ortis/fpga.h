/* Turns a solver into hardware: chooses every word length, proves the result against double precision, and
 * offers it as FPGA targets and as engines that agree bit for bit. */
#ifndef ORTIS_FPGA_H
#define ORTIS_FPGA_H

#include <ortis/simulation.h>

ORTIS_BEGIN_DECLS

typedef struct ortis_hardware ortis_hardware;

/* The values that a signal may take. Beyond them it saturates and reports an overflow. */
typedef struct ortis_range {
    const char *name; /* of an analog input, an output or a state; an array's name stands for each element */
    double low, high;
} ortis_range;

/* The ports of the HLS top function. */
typedef enum ortis_interface { ORTIS_INTERFACE_PLAIN, ORTIS_INTERFACE_AXI_LITE } ortis_interface;

/* A field left at zero takes its default. */
typedef struct ortis_hardware_options {
    size_t size; /* sizeof(ortis_hardware_options) */
    /* The limit on each output's RMS error, as a share of its peak-to-peak range. By default 1e-4. */
    double accuracy;
    /* A word holds at least this many times the largest value of the sizing run. At least 1; by default 2. */
    double headroom;
    /* The sizing run: a row of inputs a step, the last of which holds. Without rows ortis drives the inputs
     * itself, and each analog one needs a range. */
    const double *stimulus;
    size_t stimulus_rows;
    /* Of the sizing run. By default one a row or, with under 100 rows, until the ranges settle. */
    size_t steps;
    const ortis_range *ranges;
    size_t range_count;
    size_t multipliers; /* folds the step onto at most this many; by default a step takes one clock */

    /* For the Vitis project. */
    const char *part;      /* by default xc7a200tsbg484-1 */
    double clock_period;   /* in seconds; by default what makes a step take the time step */
    ortis_interface ports; /* by default plain */
    uint32_t reserved;     /* 0 */
} ortis_hardware_options;

/* For C: ortis_hardware_create(solver, &ORTIS_HARDWARE_OPTIONS(.multipliers = 220)) */
#define ORTIS_HARDWARE_OPTIONS(...)                                                                          \
    ((ortis_hardware_options){.size = sizeof(ortis_hardware_options), __VA_ARGS__})

/* Runs the analysis. The solver must outlive the hardware, which keeps nothing of the options; those may be
 * NULL. An accuracy that cannot be met is an error. NULL is hardware with ORTIS_ERROR_MEMORY. */
ORTIS_API ortis_hardware *ortis_hardware_create(const ortis_solver *solver,
                                                const ortis_hardware_options *options);
ORTIS_API void ortis_hardware_destroy(ortis_hardware *hardware);

ORTIS_API ortis_status ortis_hardware_status(const ortis_hardware *hardware);
ORTIS_API const char *ortis_hardware_message(const ortis_hardware *hardware);

/* Errors are RMS differences from double precision on the sizing run, as shares of an output's range. */
typedef struct ortis_hardware_summary {
    size_t products;    /* of 25 x 18 bits, in a step */
    size_t multipliers; /* that they run on */
    size_t clocks;      /* that a step takes */
    size_t register_bits;
    size_t steps;           /* that the errors were measured over */
    double predicted_error; /* the root mean square over all outputs */
    double measured_error;  /* the same */
    double worst_error;     /* as measured, of the worst output */
} ortis_hardware_summary;

/* A port is a bit, or a two's complement integer that counts units of 2^exponent. */
typedef struct ortis_port_format {
    int bits, exponent;
    double low, high;
} ortis_port_format;

/* All of these belong to the hardware. They are NULL if that failed, or for an index past the IR's ports. */
ORTIS_API const ortis_hardware_summary *ortis_hardware_summarize(const ortis_hardware *hardware);
ORTIS_API const ortis_port_format *ortis_hardware_input(const ortis_hardware *hardware, size_t index);
ORTIS_API const ortis_port_format *ortis_hardware_output(const ortis_hardware *hardware, size_t index);
/* The formats, errors and costs as text for people. */
ORTIS_API const char *ortis_hardware_report(const ortis_hardware *hardware);

/* The target "hls", "cycle" or "verilog", for ortis_solver_emit on the hardware's solver. Failed hardware
 * gives a target that fails with its message. NULL for another name. */
ORTIS_API const ortis_emitter *ortis_hardware_emitter(const ortis_hardware *hardware, const char *name);

/* The engine "fixed", "hls", "cycle" or "verilog", for ortis_simulation_create on the hardware's solver; for
 * another name, or failed hardware, one that fails to start. The first interprets the fixed-point step, the
 * next two need a C compiler and the last needs Verilator. The hardware must outlive the simulation. A value
 * that saturates ends a run with ORTIS_ERROR_OVERFLOW, its name and the time, until the next reset.
 * Only "fixed" saves and restores a state, and a restored run differs from an unbroken one by rounding. */
ORTIS_API const ortis_engine *ortis_hardware_engine(const ortis_hardware *hardware, const char *name);

ORTIS_END_DECLS
#endif
