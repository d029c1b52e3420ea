/* Some logs list only some of a set's tasks, such as the solved ones, and their runs carry the size
 * of the set. Each task that such a listing leaves out is a failed run. These runs are made as the
 * others are read back and never stored, since later logs tell more of the tasks' names. */
#ifndef STORE_UNLISTED_H
#define STORE_UNLISTED_H
#include "daemon/store/runs.h"

/* The listings that a query has met. A listing is the runs of one batch, trial, condition and
 * variant. It starts as zeros. */
struct listings {
    GArray *met;
    GStringChunk *text;
};

/* For a run that has a task_count. */
void listings_add(struct listings *listings, const struct run *run, struct run_origin origin);

/* Visits a failed run for each task that a listing leaves out, with that listing's source. */
bool listings_visit_unlisted(const struct listings *listings, PGconn *db,
                             const struct run_query *query, run_visitor *visit, void *context,
                             struct error *err) MUST_CHECK;
void listings_clear(struct listings *listings);
#endif
