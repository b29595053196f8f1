/* The parts of the plain C target. */
#ifndef ORTIS_EMIT_C_TARGET_H
#define ORTIS_EMIT_C_TARGET_H

#include "emit/writer.h"
#include "schedule/program.h"

/* NAME.h and NAME.c. The effort is a share of the usual search for a layout, and 0 gives the draft. */
ortis_layout ortis_c_write_solver(ortis_writer *w, const ortis_ir *ir, double effort);

/* NAME.h, with further includes and with these members in its state. Of the layout it takes the ports alone.
 */
void ortis_c_write_header(ortis_writer *w, const ortis_layout *layout, const char *includes,
                          const char *members);

/* The macros that all steps share. Closing adds the choice among the steps, and removes the macros, so that
 * the file can be included. */
void ortis_c_open_vocabulary(ortis_writer *w, const char *name, int widest);
void ortis_c_close_vocabulary(ortis_writer *w, const char *name, int widest);
/* The section for one vector width, with its macros. Returns the prefix of the names in it. */
const char *ortis_c_open_width(ortis_writer *w, const char *name, int width);
void ortis_c_close_width(ortis_writer *w, int width);

/* Numbers, with commas between them. */
void ortis_c_write_reals(ortis_writer *w, const double *values, size_t count);
/* The look-up tables, and a function for each. */
void ortis_c_write_tables(ortis_writer *w, const ortis_ir *ir);

/* The step for one vector width, in its section. */
void ortis_c_write_step(ortis_writer *w, const ortis_layout *layout, int width);

#endif
