/* From what happened in a run to its run record (relix-runs(5)). Safe on any thread. */
#ifndef RUNNER_RUN_RECORD_H
#define RUNNER_RUN_RECORD_H
#include "daemon/runner/run/worker.h"

/* How the reasons of excluded runs start. */
#define REASON_UPSTREAM "the upstream failed"
#define REASON_UNTOUCHED "nothing was injected"

/* What the user should hear of, the first time that it happens. */
enum trouble {
    TROUBLE_NONE,
    TROUBLE_UPSTREAM,
    TROUBLE_ERROR,
    TROUBLE_UNTOUCHED,
    TROUBLE_PENDING,
    TROUBLE_BYPASS,
    TROUBLE_UNREADABLE,
    TROUBLE_CONFIDENCE,
    TROUBLE_COUNT,
};

struct record_of_run {
    const struct scheduled_run *run;
    json_t *json;
    bool touched; /* something was injected, and the run counts */
    /* Nothing was injected, by chance or because the agent crashed at once. To leave such runs out
     * would flatter the agent, so they count if the condition takes hold in other runs. */
    bool undecided;
    enum trouble trouble;
    char *warning; /* NULL without trouble */
};

struct record_of_run *record_new(const struct run_settings *settings,
                                 const struct attempt *attempt);
void record_free(struct record_of_run *record);

/* For an undecided run whose condition never took hold. */
void record_exclude_as_untouched(struct record_of_run *record);

/* A new record with only the fields that are known before the run. */
json_t *record_identity(const struct run_settings *settings, const struct scheduled_run *run);
#endif
