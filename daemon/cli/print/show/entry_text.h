/* A run's messages and calls on a terminal. Each line starts with a mark, such as "A" or "". */
#ifndef CLI_PRINT_SHOW_ENTRY_TEXT_H
#define CLI_PRINT_SHOW_ENTRY_TEXT_H
#include "daemon/analysis/show/entries.h"

/* Text of any number of lines. It is indented, so that it cannot pass for a heading. */
void entry_print_lines(const char *mark, const char *text);

/* With `other`, a call leaves out the arguments and the result that the two share, but no error. */
void entry_print(const char *mark, const struct run_entry *entry, const struct run_entry *other);
/* As much as fits one line. */
void entry_print_briefly(const char *mark, const struct run_entry *entry);
#endif
