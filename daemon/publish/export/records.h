/* The runs that count as run records, which give the same index when they are ingested; or
 * their annotations, as records that `relix annotate` reads. */
#ifndef PUBLISH_EXPORT_RECORDS_H
#define PUBLISH_EXPORT_RECORDS_H
#include <stdio.h>

#include "daemon/store/runs.h"

struct record_choice {
    struct run_filter filter;
    bool annotations;            /* in place of the runs */
    bool transcripts, as_logged; /* as in struct run_query */
    struct run_choice builds;    /* of the runs; annotations do not go by it */
};

/* Writes JSON Lines for results as runs_results() gives them, and adds their number to *count.
 * Call it inside a transaction. The caller flushes the stream. */
bool records_write(PGconn *db, const json_t *results, const struct record_choice *choice, FILE *out,
                   size_t *count, struct error *err) MUST_CHECK;
#endif
