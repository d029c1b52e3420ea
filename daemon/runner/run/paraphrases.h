/* Prompts that a model has reworded. They are kept in the store, so that all agents meet the same
 * ones and each is paid for once. */
#ifndef RUNNER_RUN_PARAPHRASES_H
#define RUNNER_RUN_PARAPHRASES_H
#include "daemon/model/model.h"
#include "daemon/runner/proxy/model_calls.h"
#include "daemon/runner/run/schedule.h"
#include "daemon/store/db.h"

struct paraphrasing {
    PGconn *db;
    const struct run_settings *settings;
    struct model *model; /* the one that the settings name */
    size_t jobs;
    struct token_budget *budget; /* once it is spent, no more are asked for */
    void (*on_progress)(void *context, size_t done, size_t total);
    void *context;

    size_t by_rule; /* set to the number of runs for which the model gave no faithful wording */
};

/* Sets `reworded` in those of the scheduled runs that need it. */
bool paraphrases_prepare(struct paraphrasing *work, const GPtrArray *runs,
                         struct error *err) MUST_CHECK;
#endif
