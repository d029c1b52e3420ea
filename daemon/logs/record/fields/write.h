/* Runs as run records. Safe on any thread. */
#ifndef LOGS_RECORD_WRITE_H
#define LOGS_RECORD_WRITE_H
#include <glib.h>

#include "metrics/run.h"

/* Appends one run record, with no newline. Reading it gives the same run again. */
void run_write_json(GString *out, const struct run *run);
#endif
