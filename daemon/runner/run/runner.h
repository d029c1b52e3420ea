/* Makes the runs that are left of a batch, several at a time, and stores each as it ends. */
#ifndef RUNNER_RUN_RUNNER_H
#define RUNNER_RUN_RUNNER_H
#include "daemon/runner/proxy/model_calls.h"
#include "daemon/runner/run/batch.h"

/* It borrows all that it points to. The functions are called on runner_run's thread. */
struct runner_request {
    const struct run_settings *settings;
    const struct batch_state *state;
    struct store *store;
    size_t jobs;
    struct token_budget *budget;
    int stop; /* an eventfd. Once it is written to, the runs under way are ended and not stored. */

    /* Called after each commit, and a few times a second besides. */
    void (*on_progress)(void *context, size_t ended, bool has_stored);
    void (*on_warning)(void *context, const struct scheduled_run *run, const char *warning);
    void *context;
};

/* A stop or a spent budget is no failure. */
bool runner_run(const struct runner_request *request, struct error *err) MUST_CHECK;
#endif
