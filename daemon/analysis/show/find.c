#include "daemon/analysis/show/find.h"

#include <string.h>

#include "daemon/analysis/builds/listing.h"
#include "embedded.h"
#include "metrics/order.h"

struct search {
    const struct wanted_run *wanted;
    struct arena *arena;
    GPtrArray *baseline, *perturbed;
    size_t task_runs;
};

static bool fits(const struct wanted_run *wanted, const struct run *run)
{
    return (wanted->trial == RUN_NO_TRIAL || wanted->trial == run->trial) &&
           (!wanted->condition ||
            g_str_equal(wanted->condition, condition_names[run->condition])) &&
           (!wanted->like || (g_strcmp0(wanted->like->batch, run->batch) == 0 &&
                              g_strcmp0(wanted->like->variant, run->variant) == 0));
}

static void consider(const struct run *run, struct run_origin origin, void *context)
{
    struct search *search = context;

    search->task_runs++;
    if (fits(search->wanted, run))
        g_ptr_array_add(run->condition == CONDITION_BASELINE ? search->baseline : search->perturbed,
                        shown_run_make(run, origin, search->arena));
}

static int by_trial(const void *left, const void *right)
{
    const struct shown_run *a = *(struct shown_run *const *)left;
    const struct shown_run *b = *(struct shown_run *const *)right;
    return COMPARE(a->trial, b->trial)
               ?: g_strcmp0(a->batch, b->batch) ?: strcmp(a->key.text, b->key.text);
}

static void explain_absence(PGconn *db, const struct search *search, struct error *err)
{
    const struct wanted_run *wanted = search->wanted;
    g_autoptr(GPtrArray) tasks =
        names_query(db, sql_show_task_names, DB_ARGS(wanted->benchmark, wanted->agent.agent), err);

    if (tasks && !names_contain(tasks, wanted->task))
        names_unknown("task", wanted->task, tasks, err);
    else if (tasks && search->task_runs == 0)
        error_set(err, ERR_USAGE, "that build has no run of the task '%s'", wanted->task);
    else if (tasks)
        error_set(
            err, ERR_USAGE,
            "no run of the task '%s' has that trial and condition; --task alone lists its runs",
            wanted->task);
}

GPtrArray *runs_find(PGconn *db, const struct wanted_run *wanted, struct arena *arena,
                     struct error *err)
{
    g_autoptr(GPtrArray) baseline = g_ptr_array_new(), perturbed = g_ptr_array_new();
    json_auto_t *tasks = json_pack("[s]", wanted->task);
    struct run_query query = {wanted->benchmark, wanted->agent.agent, .only_stored = true};
    struct search search = {wanted, arena, baseline, perturbed};
    const char *build = wanted->agent.selector;

    if (build && !builds_select(db, &query, &build, arena, err))
        return NULL;
    query.tasks = tasks;
    if (!runs_each(db, &query, consider, &search, err))
        return NULL;

    GPtrArray *found = baseline->len > 0 ? baseline : perturbed;
    if (found->len == 0) {
        explain_absence(db, &search, err);
        return NULL;
    }
    g_ptr_array_sort(found, by_trial);
    return g_ptr_array_ref(found);
}
