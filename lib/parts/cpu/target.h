/* The targets for processors. */
#ifndef ORTIS_PARTS_CPU_TARGET_H
#define ORTIS_PARTS_CPU_TARGET_H

#include "emit/c/target.h"
#include "parts/cpu/split.h"

/* NAME_PART.h and NAME_PART.c for each part. Returns the layout of the whole's ports in which the parts' own
 * structs lie side by side. A draft is as that of the plain C target. */
ortis_layout ortis_cpu_write_parts(ortis_writer *w, const ortis_cpu_split *split, bool is_draft);
/* NAME.h and NAME.c, which run all parts behind the plain C target's interface. */
void ortis_cpu_write_top(ortis_writer *w, const ortis_cpu_split *split, const ortis_layout *ports);
/* The exchange between ranks, and a program around it. */
void ortis_cpu_write_mpi(ortis_writer *w, const ortis_cpu_split *split);

/* Starts a file with its notice. A header also gets its include guard, which the caller ends. */
void ortis_cpu_start_file(ortis_writer *w, const char *stem, char extension);
/* Writes lines, up to a NULL, with `name` in place of each '$'. */
void ortis_cpu_write_template(ortis_writer *w, const char *const *lines, const char *name);
#define ORTIS_LINES(macro) ((const char *const[]){macro, NULL})

#endif
