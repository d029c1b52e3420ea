/* What `relix run` is asked to do, and the runs that this takes, in order. */
#ifndef RUNNER_RUN_SCHEDULE_H
#define RUNNER_RUN_SCHEDULE_H
#include "daemon/runner/perturb/perturber.h"
#include "daemon/runner/run/tasks.h"

enum { SCHEDULE_MAX_RUNS = 1000000 };

/* It borrows all that it points to. Any thread may read it. */
struct run_settings {
    char *const *command;
    const char *check; /* a shell command, or NULL */
    double timeout;

    const char *agent, *benchmark, *batch;
    const char *agent_version, *scaffold; /* may be NULL */
    const GPtrArray *tasks;
    size_t repeat;
    bool conditions[CONDITION_COUNT];

    const char *upstream; /* NULL for no proxy */
    const char *listen;
    const char *const *only_models;
    struct perturbation perturbation; /* the seed and the settings that all runs share */
    const char *paraphrase_model;     /* NULL to reword by rule */
};

struct scheduled_run {
    const struct task *task;
    size_t trial;
    struct perturbation perturbation; /* without its prompt */
    char *variant;
    char *id;       /* the same each time that the command is given */
    char *reworded; /* the model's wording, which paraphrases_prepare sets */
};

/* An array of struct scheduled_run that owns them. Each task comes under all the conditions before
 * the next, and all the tasks come before the next trial. */
GPtrArray *schedule_new(const struct run_settings *settings, struct error *err);

/* Whether a model is to reword the run's prompt. */
bool schedule_needs_paraphrase(const struct run_settings *settings,
                               const struct scheduled_run *run);
#endif
