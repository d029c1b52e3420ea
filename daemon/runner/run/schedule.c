#include "daemon/runner/run/schedule.h"

#include <inttypes.h>

#include "metrics/seed.h"

static void scheduled_run_free(void *data)
{
    struct scheduled_run *run = data;
    g_free(run->variant);
    g_free(run->id);
    g_free(run->reworded);
    g_free(run);
}

bool schedule_needs_paraphrase(const struct run_settings *settings, const struct scheduled_run *run)
{
    return run->perturbation.condition == CONDITION_PROMPT && settings->paraphrase_model &&
           run->task->paraphrases->len == 0;
}

static char *variant_of(const struct run_settings *settings, const struct scheduled_run *run)
{
    if (run->perturbation.condition == CONDITION_PROMPT && run->task->paraphrases->len > 0)
        return g_strdup("paraphrases");
    return schedule_needs_paraphrase(settings, run)
               ? g_strconcat("model=", settings->paraphrase_model, NULL)
               : perturbation_variant(&run->perturbation);
}

static struct scheduled_run *schedule_run(const struct run_settings *settings,
                                          const struct task *task, size_t trial,
                                          enum condition condition)
{
    struct scheduled_run *run = g_new(struct scheduled_run, 1);
    struct perturbation *perturbation = &run->perturbation;

    *run = (struct scheduled_run){task, trial, settings->perturbation};
    perturbation->condition = condition;
    perturbation->seed = seed_with_number(seed_with_text(perturbation->seed, task->name), trial);
    run->variant = variant_of(settings, run);

    uint64_t digest = seed_with_text(perturbation->seed, settings->batch);
    digest = seed_with_text(seed_with_number(digest, condition), run->variant ?: "");
    run->id = g_strdup_printf("%016" PRIx64, digest);
    return run;
}

GPtrArray *schedule_new(const struct run_settings *settings, struct error *err)
{
    enum condition conditions[CONDITION_COUNT];
    size_t count = 0, tasks = settings->tasks->len;

    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (settings->conditions[c])
            conditions[count++] = c;
    }
    if (tasks * settings->repeat * count > SCHEDULE_MAX_RUNS) {
        error_set(err, ERR_LIMIT, "that is %zu runs, and one command makes at most %d",
                  tasks * settings->repeat * count, SCHEDULE_MAX_RUNS);
        return NULL;
    }
    GPtrArray *schedule = g_ptr_array_new_with_free_func(scheduled_run_free);
    /* The conditions take turns to go first, as the first may find a provider's cache cold. */
    for (size_t trial = 0; trial < settings->repeat; trial++) {
        for (size_t t = 0; t < tasks; t++) {
            for (size_t c = 0; c < count; c++)
                g_ptr_array_add(schedule, schedule_run(settings, settings->tasks->pdata[t], trial,
                                                       conditions[(c + t + trial) % count]));
        }
    }
    return schedule;
}
