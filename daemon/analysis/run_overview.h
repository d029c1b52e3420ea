/* What pages show of a result's runs beyond their metrics. It holds no violation's evidence.
 *
 * {"outcomes": {TASK: {CONDITION: "PPFEX"}}, by trial: passed, failed, error, excluded
 *  "flaky": [{task, passing: [TRAJECTORY], failing: [TRAJECTORY]}], the most evenly split tasks
 *  "first_finished_at", "last_finished_at": null when no run has a time
 *  "source_count", "sources": [{id, runs}]} those that gave the most runs
 *
 * A TRAJECTORY is {runs, length, actions: [NAME]}; the commonest come first, and are cut short. */
#ifndef ANALYSIS_RUN_OVERVIEW_H
#define ANALYSIS_RUN_OVERVIEW_H
#include "daemon/store/runs.h"

enum {
    EVIDENCE_FLAKY_TASKS = 12,
    EVIDENCE_SOURCES = 20,
};

struct evidence;

struct evidence *evidence_new(void);
void evidence_free(struct evidence *evidence);
void evidence_add(struct evidence *evidence, const struct run *run, struct run_origin origin);

/* JSON text, for the caller to free. It reads the flaky tasks' runs again through `query`. */
char *evidence_finish(struct evidence *evidence, PGconn *db, const struct run_query *query,
                      struct error *err);
#endif
