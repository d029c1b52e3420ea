#include "daemon/runner/run/worker.h"

#include <stdio.h>
#include <sys/stat.h>

#include "daemon/base/files.h"
#include "daemon/runner/perturb/reword.h"
#include "daemon/runner/proxy/proxy.h"

enum { LONGEST_CONFIDENCE = 40 };

struct worker {
    const struct run_settings *settings;
    struct token_budget *budget;
    int stop;
    struct event_base *base;
    struct upstream *upstream; /* NULL without one */
};

struct worker *worker_new(const struct run_settings *settings, struct token_budget *budget,
                          int stop)
{
    struct worker *worker = g_new(struct worker, 1);
    *worker = (struct worker){settings, budget, stop, event_base_new()};
    if (settings->upstream)
        worker->upstream = upstream_new(worker->base, settings->upstream);
    return worker;
}

void worker_free(struct worker *worker)
{
    upstream_free(worker->upstream);
    event_base_free(worker->base);
    g_free(worker);
}

void attempt_free(struct attempt *attempt)
{
    if (!attempt)
        return;
    process_result_clear(&attempt->agent);
    process_result_clear(&attempt->check);
    g_free(attempt->confidence);
    perturber_free(attempt->calls.perturber);
    recording_free(attempt->calls.recording);
    g_hash_table_unref(attempt->keys);
    g_free(attempt);
}

bool attempt_was_given_up(const struct attempt *attempt)
{
    return attempt->calls.over_budget || attempt->agent.end == PROCESS_STOPPED ||
           attempt->check.end == PROCESS_STOPPED;
}

/* The caller frees it. */
static char *wording_of(const struct scheduled_run *run, const char *prompt)
{
    const GPtrArray *paraphrases = run->task->paraphrases;

    if (paraphrases->len > 0)
        return g_strstrip(g_strdup(paraphrases->pdata[run->trial % paraphrases->len]));
    return run->reworded ? g_strdup(run->reworded) : reword_by_rule(prompt, run->perturbation.seed);
}

/* The run's own directory holds `work`, where its commands start, and the files that they name. */
struct place {
    const char *directory, *work;
};

static char **environment_of(const struct scheduled_run *run, const struct place *place)
{
    g_autofree char *trial = g_strdup_printf("%zu", run->trial);
    char **environment = g_environ_setenv(g_get_environ(), "PWD", place->work, TRUE);

    environment = g_environ_setenv(environment, "RELIX_TASK", run->task->name, TRUE);
    return g_environ_setenv(environment, "RELIX_TRIAL", trial, TRUE);
}

static char *read_confidence(const char *path)
{
    struct stat status;
    g_autofree char *text = NULL;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    if (status.st_size > LONGEST_CONFIDENCE || !g_file_get_contents(path, &text, NULL, NULL))
        return g_strdup("...");
    return g_strstrip(g_utf8_make_valid(text, -1));
}

static bool run_agent(struct worker *worker, struct attempt *attempt, const struct place *place,
                      struct error *err)
{
    const struct run_settings *settings = worker->settings;
    g_autofree char *confidence = g_build_filename(place->directory, "confidence", NULL);
    g_auto(GStrv) environment = environment_of(attempt->run, place);
    struct proxy *proxy = NULL;

    environment = g_environ_setenv(environment, "RELIX_CONFIDENCE_FILE", confidence, TRUE);
    if (worker->upstream) {
        proxy = proxy_new(worker->base, settings->listen, worker->upstream, &attempt->calls,
                          attempt->keys, err);
        if (!proxy)
            return false;
        environment = proxy_set_environment(proxy, environment);
    }
    struct process_request request = {settings->command,          environment,       place->work,
                                      attempt->run->task->prompt, settings->timeout, worker->stop};
    bool ran = process_run(worker->base, &request, &attempt->agent, err);
    proxy_free(proxy);
    attempt->confidence = read_confidence(confidence);
    return ran;
}

/* The task's file is written only now, so that the agent cannot find the target in it. */
static bool run_check(struct worker *worker, struct attempt *attempt, const struct place *place,
                      struct error *err)
{
    char *command[] = {"/bin/sh", "-c", (char *)worker->settings->check, NULL};
    g_autofree char *path = g_build_filename(place->directory, "task.json", NULL);
    g_auto(GStrv) environment =
        g_environ_setenv(environment_of(attempt->run, place), "RELIX_TASK_FILE", path, TRUE);
    g_autoptr(GError) why = NULL;

    /* The agent may have removed its directory. */
    g_mkdir_with_parents(place->work, 0700);
    if (!g_file_set_contents_full(path, attempt->run->task->whole, -1, G_FILE_SET_CONTENTS_NONE,
                                  0600, &why))
        return error_set(err, ERR_SYSTEM, "%s", why->message);
    struct process_request request = {
        command,     environment, place->work, attempt->agent.output, worker->settings->timeout,
        worker->stop};
    attempt->checked = process_run(worker->base, &request, &attempt->check, err);
    return attempt->checked;
}

static bool run_in(struct worker *worker, struct attempt *attempt, const char *directory,
                   struct error *err)
{
    g_autofree char *work = g_build_filename(directory, "work", NULL);
    struct place place = {directory, work};

    if (mkdir(work, 0777) != 0)
        return error_errno(err, "cannot make %s", work);
    if (!run_agent(worker, attempt, &place, err))
        return false;
    bool has_answer = process_exit_status(&attempt->agent) == 0 && !attempt_was_given_up(attempt);
    return !has_answer || !worker->settings->check || run_check(worker, attempt, &place, err);
}

struct attempt *worker_run(struct worker *worker, const struct scheduled_run *run,
                           struct error *err)
{
    g_autoptr(GError) why = NULL;
    g_autofree char *directory = g_dir_make_tmp("relix-run-XXXXXX", &why);
    if (!directory) {
        error_set(err, ERR_SYSTEM, "%s", why->message);
        return NULL;
    }
    g_autofree char *prompt = g_strstrip(g_strdup(run->task->prompt));
    struct perturbation perturbation = run->perturbation;
    g_autofree char *reworded =
        perturbation.condition == CONDITION_PROMPT ? wording_of(run, prompt) : NULL;
    struct attempt *attempt = g_new(struct attempt, 1);

    perturbation.prompt = prompt;
    perturbation.reworded = reworded;
    *attempt =
        (struct attempt){run,
                         .calls = {perturber_new(&perturbation), recording_new(),
                                   worker->settings->only_models, worker->budget},
                         .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!run_in(worker, attempt, directory, err))
        g_clear_pointer(&attempt, attempt_free);
    files_remove_tree(directory);
    return attempt;
}
