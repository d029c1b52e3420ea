/* Makes one run at a time: the agent in an empty directory with a proxy of its own, then the check.
 * A worker belongs to one thread. */
#ifndef RUNNER_RUN_WORKER_H
#define RUNNER_RUN_WORKER_H
#include "daemon/runner/proxy/model_calls.h"
#include "daemon/runner/run/process.h"
#include "daemon/runner/run/schedule.h"

/* What happened in one run. */
struct attempt {
    const struct scheduled_run *run;
    struct process_result agent;
    bool checked;
    struct process_result check;
    char *confidence; /* what the agent wrote to its file, or NULL */
    struct model_calls calls;
    GHashTable *keys; /* that the agent sent */
};
void attempt_free(struct attempt *attempt);

/* Whether it was cut short by a stop or by the budget, and so says nothing of the agent. */
bool attempt_was_given_up(const struct attempt *attempt);

struct worker;

/* Borrows its arguments. `stop` is as in struct process_request. */
struct worker *worker_new(const struct run_settings *settings, struct token_budget *budget,
                          int stop);
void worker_free(struct worker *worker);

/* It fails when the run cannot be started, which is no fault of the agent's. */
struct attempt *worker_run(struct worker *worker, const struct scheduled_run *run,
                           struct error *err);
#endif
