/* Has a model judge the runs of a batch as they are stored, on a thread of its own. */
#ifndef RUNNER_RUN_JUDGING_H
#define RUNNER_RUN_JUDGING_H
#include "daemon/judge/judge.h"
#include "daemon/runner/proxy/model_calls.h"
#include "daemon/runner/run/schedule.h"

/* It borrows all that it points to. */
struct judging_request {
    const struct run_settings *settings;
    const json_t
        *sections; /* an array of [judge] sections; without a model, the agent's is asked */
    struct store *store;
    struct token_budget *budget;
    const atomic_bool *interrupted;
};

struct batch_judging;

struct batch_judging *batch_judging_start(const struct judging_request *request);

/* Says that more runs were stored. */
void batch_judging_wake(struct batch_judging *judging);

/* Waits until all that is stored has been judged, or the budget is spent, and frees the judging.
 * `warnings` gains texts for the user. */
bool batch_judging_finish(struct batch_judging *judging, json_t *warnings, bool *stopped,
                          struct error *err) MUST_CHECK;

/* Fails with ERR_USAGE on a section that no judge could be made of. */
bool batch_judging_check(const json_t *section, struct error *err) MUST_CHECK;
#endif
