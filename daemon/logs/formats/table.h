/* Every format that relix reads. */
#ifndef LOGS_FORMATS_TABLE_H
#define LOGS_FORMATS_TABLE_H
#include "daemon/logs/reading/format.h"

/* In the order in which they are asked; ended by NULL. */
extern const struct format *const format_table[];
/* NULL when there is none of that name, or no name. */
const struct format *format_named(const char *name);
extern const struct format format_runs, format_csv;
#endif
