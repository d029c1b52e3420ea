#include "daemon/analysis/decide/explain/losses.h"

#include <string.h>

/* The share of passes at baseline minus that under the condition, in one division so that equal
 * shares give 0. */
static double loss_of(const struct perturbed_task *perturbed)
{
    const struct task_runs *own = perturbed->task, *baseline = perturbed->baseline;
    if (!baseline)
        return 0;
    double runs = own->runs->len, baseline_runs = baseline->runs->len;
    return (baseline->successes * runs - own->successes * baseline_runs) / (runs * baseline_runs);
}

static int largest_loss_first(const void *left, const void *right)
{
    const struct perturbed_task *a = left, *b = right;
    if (loss_of(a) != loss_of(b))
        return loss_of(a) > loss_of(b) ? -1 : 1;
    return strverscmp(a->task->name, b->task->name);
}

static void contrast_actions(struct perturbed_task *perturbed)
{
    g_autoptr(GPtrArray) traces = task_runs_traces(perturbed->task, TRACE_ACTIONS);

    perturbed->contrast = contrast_make(traces);
    if (perturbed->contrast.passing > 0 || !perturbed->baseline)
        return;
    g_autoptr(GPtrArray) at_baseline = task_runs_traces(perturbed->baseline, TRACE_ACTIONS);
    for (size_t i = 0; i < at_baseline->len; i++) {
        if (((const struct trace *)at_baseline->pdata[i])->passed)
            g_ptr_array_add(traces, at_baseline->pdata[i]);
    }
    contrast_clear(&perturbed->contrast);
    perturbed->contrast = contrast_make(traces);
    perturbed->is_against_baseline = perturbed->contrast.closest_passing != NULL;
}

/* That a fault or a variant goes with success only says that the others are worse. */
static GArray *pool_signs(const GList *tasks, enum trace_kind kind)
{
    struct pooled_signs *pool = pooled_signs_new();

    for (; tasks; tasks = tasks->next) {
        g_autoptr(GPtrArray) traces = task_runs_traces(tasks->data, kind);
        struct contrast contrast = contrast_make(traces);
        pooled_signs_add(pool, &contrast);
        contrast_clear(&contrast);
    }
    GArray *signs = pooled_signs_finish(pool);
    for (guint i = signs->len; kind != TRACE_ACTIONS && i-- > 0;) {
        if (g_array_index(signs, struct pooled_sign, i).sums.excess < 0)
            g_array_remove_index(signs, i);
    }
    return signs;
}

static void count_task(struct loss *loss, const struct perturbed_task *perturbed)
{
    const GArray *runs = perturbed->task->runs;

    loss->matched += perturbed->baseline != NULL;
    loss->better += loss_of(perturbed) < 0;
    if (loss_of(perturbed) <= 0)
        return;
    loss->worse++;
    loss->failed += runs->len - perturbed->task->successes;
    for (size_t i = 0; i < runs->len; i++)
        loss->crashed += g_array_index(runs, struct traced_run, i).note.status == RUN_ERROR;
}

struct loss loss_find(const struct result_runs *result, enum condition condition, bool every_task,
                      size_t most_tasks)
{
    g_autoptr(GList) tasks = g_hash_table_get_values(result->tasks[condition]);
    struct loss loss = {condition,
                        .tasks = g_array_new(FALSE, FALSE, sizeof(struct perturbed_task))};

    for (const GList *each = tasks; each; each = each->next) {
        const struct task_runs *task = each->data;
        struct perturbed_task perturbed = {
            task, g_hash_table_lookup(result->tasks[CONDITION_BASELINE], task->name)};
        count_task(&loss, &perturbed);
        if (every_task || loss_of(&perturbed) > 0)
            g_array_append_val(loss.tasks, perturbed);
    }
    g_array_sort(loss.tasks, largest_loss_first);
    g_array_set_size(loss.tasks, MIN(loss.tasks->len, most_tasks));
    for (size_t i = 0; i < loss.tasks->len; i++)
        contrast_actions(&g_array_index(loss.tasks, struct perturbed_task, i));
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++)
        loss.across_tasks[kind] = pool_signs(tasks, kind);
    return loss;
}

void loss_clear(struct loss *loss)
{
    for (size_t i = 0; i < loss->tasks->len; i++)
        contrast_clear(&g_array_index(loss->tasks, struct perturbed_task, i).contrast);
    g_array_unref(loss->tasks);
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++)
        g_array_unref(loss->across_tasks[kind]);
}
