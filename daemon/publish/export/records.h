/* The runs that count as run records, which give the same index when they are ingested. */
#ifndef PUBLISH_EXPORT_RECORDS_H
#define PUBLISH_EXPORT_RECORDS_H
#include <stdio.h>

#include "daemon/store/runs.h"

/* Writes JSON Lines for results as runs_results() gives them, and adds their number to *count.
 * Call it inside a transaction. The caller flushes the stream. */
bool records_write(PGconn *db, const json_t *results, struct run_filter filter, FILE *out,
                   size_t *count, struct error *err) MUST_CHECK;
#endif
