/* The three steps of a refresh. Each runs inside a transaction that holds its claim, and does
 * nothing where another process got there first. */
#ifndef ANALYSIS_REFRESH_STEPS_H
#define ANALYSIS_REFRESH_STEPS_H
#include "daemon/analysis/refresh/refresh.h"

/* subject is {benchmark, agent} for a sample, {benchmark} for a board, and {} for the snapshot.
 * What it made is added to *made. */
typedef bool refresh_step(PGconn *db, const json_t *subject, struct refresh_outcome *made,
                          struct error *err);

refresh_step step_sample, step_board, step_snapshot;
#endif
