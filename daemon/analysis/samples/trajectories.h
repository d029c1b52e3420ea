/* The commonest action sequences of a few tasks, passing beside failing. */
#ifndef ANALYSIS_SAMPLES_TRAJECTORIES_H
#define ANALYSIS_SAMPLES_TRAJECTORIES_H
#include "daemon/analysis/figures/detail.h"
#include "daemon/base/arena.h"
#include "daemon/store/runs.h"

/* Whether the run is one whose actions are shown. */
bool trajectories_take(const struct run *run);

/* Fills in `passing` and `failing` of at most OVERVIEW_FLAKY_TASKS tasks, from their runs among
 * those of the query. */
bool trajectories_find(PGconn *db, const struct run_query *query, struct flaky_task *tasks,
                       size_t count, struct arena *arena, struct error *err) MUST_CHECK;
#endif
