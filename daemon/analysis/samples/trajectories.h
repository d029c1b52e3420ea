/* The commonest action sequences of a few tasks, passing beside failing. */
#ifndef ANALYSIS_SAMPLES_TRAJECTORIES_H
#define ANALYSIS_SAMPLES_TRAJECTORIES_H
#include "daemon/store/runs.h"

enum { TRAJECTORIES_SHOWN = 3, TRAJECTORY_ACTIONS_SHOWN = 60 };

/* Whether the run is one whose actions are shown. */
bool trajectories_take(const struct run *run);

/* The `flaky` of run_overview.h, for query->tasks in their order. A new reference. */
json_t *trajectories_describe(PGconn *db, const struct run_query *query, struct error *err);
#endif
