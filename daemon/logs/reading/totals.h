/* What the runs of a log add up to, and whether that is what the log itself states. */
#ifndef LOGS_READING_TOTALS_H
#define LOGS_READING_TOTALS_H
#include <glib.h>

#include "metrics/run.h"

struct outcome_sums {
    double graded, errors, excluded, successes, score;
};

/* Starts as zeros. */
struct totals {
    struct outcome_sums all;
    GHashTable *by_task; /* NULL unless totals_keep_tasks was called */
};

/* A log's own summary, and how its harness works that out. A number that it lacks is NAN. */
struct headline {
    const char *name; /* of the figure, in the harness's words; a static text */
    double value, runs;
    bool counts_successes; /* and is no mean of scores */
    bool errors_count;     /* as 0, where they would be left out */
    bool by_task;          /* a mean of the tasks' means */
    bool clipped;          /* to 0..1 */
};

void totals_keep_tasks(struct totals *totals);
void totals_add(struct totals *totals, const struct run *run);
void totals_add_sums(struct totals *totals, const struct outcome_sums *sums);
void totals_clear(struct totals *totals);

/* A warning that gives both sides, or NULL when they agree. The caller frees it. */
char *totals_compare(const struct totals *totals, const struct headline *headline, const char *log);
#endif
