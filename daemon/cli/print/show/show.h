/* The answers of `relix show`, written to standard output. docs/diagnosing.md gives the members of
 * the JSON. */
#ifndef CLI_PRINT_SHOW_SHOW_H
#define CLI_PRINT_SHOW_SHOW_H
#include "daemon/analysis/show/alignment.h"

void show_print_text(const struct shown_run *run);
void show_print_json(const struct shown_run *run);
void show_print_diff_text(const struct alignment *alignment);
void show_print_diff_json(const struct alignment *alignment);
/* A line on standard error for each of the first of an array of struct shown_run. */
void show_print_choices(const GPtrArray *runs);
#endif
