/* What the hardware emitters share: identifiers, templates, port tables and test vectors. */
#ifndef ORTIS_FPGA_EMIT_PRINTER_H
#define ORTIS_FPGA_EMIT_PRINTER_H

#include "fpga/emit/emit.h"

typedef struct ortis_printer {
    ortis_writer *writer;
    ortis_scope *scope;
    const ortis_design *design;
    const ortis_fixed *f; /* the clocked IR */
    ortis_form form;
    const char **names, **ports; /* identifiers in C and Verilog: of each value, and of each output */
    const char **fields;         /* `names` as they are at first; a long edge in C reads some from structs */
    const char *module;          /* the design's name as Verilog takes it */
    size_t flag_count, flag_words; /* one flag for each check but at least one, and 32 in a word */
    uint64_t *used_bits;           /* of each value, in the Verilog so far */
} ortis_printer;

ortis_printer ortis_printer_create(ortis_writer *writer, const ortis_design *design, ortis_form form);

/* A template's @NAME@ stands for a text, or for what a function writes. A hole with a function takes up its
 * whole line, and sets the indentation. A list ends with a hole of no name, which may lead to `more`. */
typedef struct ortis_hole {
    const char *name, *text;
    void (*write)(const ortis_printer *printer);
    const struct ortis_hole *more;
} ortis_hole;

/* Writes a template, a list of lines that ends with NULL. Besides the given holes it may have NAME, MODULE,
 * FORM, CLOCKS, MULTIPLIERS, TIME_STEP, FLAGS, FLAG_WORDS, VECTORS and NOTICE. */
void ortis_print_template(const ortis_printer *p, const char *const *lines, const ortis_hole *holes);
#define ORTIS_TEMPLATE(macro) ((const char *const[]){macro, NULL})

/* Such as "24 bits of 2^-10 V, -8192 to 8192", or "bit". */
const char *ortis_describe_format(ortis_scope *scope, const ortis_fixed *f, const ortis_fixed_signal *signal);
/* The text with all that could end a comment or a string replaced. */
const char *ortis_plain_text(ortis_scope *scope, const char *text);

/* Writes NAME_ports.json. */
void ortis_print_ports_json(const ortis_printer *p);

/* The step's outputs for each of the design's vectors and then, in the same row, whether it has overflowed.
 */
int64_t *ortis_expected_outputs(const ortis_printer *p);

/* In C. A word is an int64_t in the cycle model, and NAME_INT(bits) for HLS, whose `start` is always set. */
const ortis_hole *ortis_c_holes(void);
void ortis_print_c_inputs(const ortis_printer *p);
const char *ortis_c_integer(const ortis_printer *p, int64_t integer);
const char *ortis_c_type(const ortis_printer *p, uint32_t value);
const char *ortis_c_operand(const ortis_printer *p, uint32_t value);
/* These work on the registers `s`, the inputs `in` and the outputs `out`. A leaf is an input or a register.
 */
const char *ortis_c_leaf(const ortis_printer *p, uint32_t value);
void ortis_print_c_value(const ortis_printer *p, uint32_t value, bool is_local);
/* The function load_registers(s, in), and those that it calls. */
void ortis_print_c_edge(const ortis_printer *p);

/* These write a test bench, which needs the design's step and vectors. */
void ortis_print_verilog_bench(const ortis_printer *p);
void ortis_print_hls_bench(const ortis_printer *p);

/* The wires of a Verilog module, and an expression for bits `low` to `low + count - 1` of a value. */
void ortis_print_verilog_logic(const ortis_printer *p);
const char *ortis_verilog_bits(const ortis_printer *p, uint32_t value, int low, int count);
const char *ortis_verilog_literal(const ortis_printer *p, int64_t integer, int width);
/* These take the estimated time at which each earlier value settles, and return that of this one. */
double ortis_print_verilog_sum(const ortis_printer *p, uint32_t value, const double *arrivals);
double ortis_verilog_arrival(const ortis_fixed_value *value, const double *arrivals);
/* Such as "signed [23:0] ", or "" for a bit. */
const char *ortis_verilog_type(const ortis_printer *p, uint32_t value);

#endif
