/* The runs of `relix run` in the store, which is how it knows where it stopped. */
#ifndef RUNNER_RUN_BATCH_H
#define RUNNER_RUN_BATCH_H
#include "daemon/runner/run/schedule.h"
#include "daemon/store/ingest/committer.h"

struct condition_counts {
    size_t scheduled, stored;
    size_t successes, errors, pending;
    size_t touched, untouched, upstream_failed; /* the last two are excluded */
};

struct batch_state {
    struct condition_counts conditions[CONDITION_COUNT];
    GPtrArray *left;       /* the scheduled runs that are not stored, or whose upstream failed */
    double tokens_per_run; /* NAN when unknown */
};

/* Fails if the batch was retracted, as no new run of it would count. */
bool batch_load(PGconn *db, const struct run_settings *settings, const GPtrArray *schedule,
                struct batch_state *state, struct error *err) MUST_CHECK;
void batch_state_clear(struct batch_state *state);

/* The result that the batch counts in. All is NULL while it has no run. */
struct batch_result {
    char *agent, *benchmark; /* as published */
    char *model;             /* the agent's; NULL when no run shows it */
    bool has_other_runs;     /* of other batches */
};

bool batch_find_result(PGconn *db, const struct run_settings *settings, struct batch_result *result,
                       struct error *err) MUST_CHECK;
void batch_result_clear(struct batch_result *result);

/* Fails on a name or a tag that the store would refuse, before any run is paid for. */
bool batch_check_names(const struct run_settings *settings, const GPtrArray *schedule,
                       struct error *err) MUST_CHECK;

/* After a failure, waits a second and says whether to try again: runs are paid for, so they are
 * worth waiting out a restart of PostgreSQL. */
bool batch_outage_may_pass(const struct error *failure, int *attempts);

/* Takes run records as JSON Lines, and returns once they are durable. */
bool batch_store(struct committer *committer, const GString *records, struct error *err) MUST_CHECK;
#endif
