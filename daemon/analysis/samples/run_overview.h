/* What pages show of a result's runs beyond their metrics. It holds no violation's evidence.
 *
 * {"outcomes": {TASK: {CONDITION: "PPFEX"}}, by trial: passed, failed, error, excluded
 *  "flaky": [{task, passing: [TRAJECTORY], failing: [TRAJECTORY]}], the most evenly split tasks
 *  "first_finished_at", "last_finished_at": null when no run has a time
 *  "source_count", "sources": [{id, runs}]} those that gave the most runs
 *
 * A TRAJECTORY is {runs, length, actions: [NAME]}; the commonest come first, and are cut short. */
#ifndef ANALYSIS_SAMPLES_RUN_OVERVIEW_H
#define ANALYSIS_SAMPLES_RUN_OVERVIEW_H
#include "daemon/store/runs.h"

enum {
    OVERVIEW_FLAKY_TASKS = 12,
    OVERVIEW_SOURCES = 20,
};

struct run_overview;

struct run_overview *run_overview_new(void);
void run_overview_free(struct run_overview *run_overview);
void run_overview_add(struct run_overview *run_overview, const struct run *run,
                      struct run_origin origin);

/* JSON text, for the caller to free. It reads the flaky tasks' runs again through `query`. */
char *run_overview_finish(struct run_overview *run_overview, PGconn *db,
                          const struct run_query *query, struct error *err);
#endif
