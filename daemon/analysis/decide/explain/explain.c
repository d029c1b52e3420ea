#include "daemon/analysis/decide/explain/explain.h"

#include <string.h>

#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/decide/notes.h"
#include "embedded.h"

static struct explained_task study(const struct task_runs *task, struct pooled_signs *pool)
{
    g_autoptr(GPtrArray) traces = task_runs_traces(task, TRACE_ACTIONS);
    struct explained_task explained = {task, contrast_make(traces)};
    pooled_signs_add(pool, &explained.contrast);
    return explained;
}

static double widest_gap(const struct explained_task *explained)
{
    const GArray *signs = explained->contrast.signs;
    return signs->len > 0 ? fabs(g_array_index(signs, struct sign, 0).gap) : 0;
}

static double evenness(const struct task_runs *task)
{
    return (double)MIN(task->successes, task->runs->len - task->successes) / task->runs->len;
}

/* Those that an action splits best come first, then those whose runs are most evenly split. */
static int most_telling_first(const void *left, const void *right)
{
    const struct explained_task *a = left, *b = right;
    if (widest_gap(a) != widest_gap(b))
        return widest_gap(a) > widest_gap(b) ? -1 : 1;
    if (evenness(a->task) != evenness(b->task))
        return evenness(a->task) > evenness(b->task) ? -1 : 1;
    return strverscmp(a->task->name, b->task->name);
}

static void clear_task(void *explained)
{
    contrast_clear(&((struct explained_task *)explained)->contrast);
}

static int by_name(const void *left, const void *right)
{
    return strverscmp(((const struct task_runs *)left)->name,
                      ((const struct task_runs *)right)->name);
}

static void study_tasks(struct explain_answer *answer, size_t most_tasks)
{
    g_autoptr(GList) tasks =
        g_list_sort(g_hash_table_get_values(answer->result->tasks[CONDITION_BASELINE]), by_name);
    struct pooled_signs *pool = pooled_signs_new();

    answer->tasks = g_array_new(FALSE, FALSE, sizeof(struct explained_task));
    g_array_set_clear_func(answer->tasks, clear_task);
    answer->always_failing = g_ptr_array_new();
    for (const GList *each = tasks; each; each = each->next) {
        const struct task_runs *task = each->data;
        answer->always_pass += task->successes == task->runs->len;
        answer->always_fail += task->successes == 0;
        answer->flaky += evenness(task) > 0;
        if (task->successes == 0 && answer->always_fail <= most_tasks)
            g_ptr_array_add(answer->always_failing, each->data);
        if (evenness(task) > 0 || answer->task)
            g_array_append_vals(answer->tasks, (struct explained_task[]){study(task, pool)}, 1);
    }
    g_array_sort(answer->tasks, most_telling_first);
    g_array_set_size(answer->tasks, MIN(answer->tasks->len, most_tasks));
    answer->across_tasks = pooled_signs_finish(pool);
}

static void study_losses(struct explain_answer *answer, size_t most_tasks)
{
    answer->losses = g_array_new(FALSE, FALSE, sizeof(struct loss));
    g_array_set_clear_func(answer->losses, (GDestroyNotify)loss_clear);
    for (int c = CONDITION_BASELINE + 1; c < CONDITION_COUNT; c++) {
        if (g_hash_table_size(answer->result->tasks[c]) == 0)
            continue;
        struct loss loss = loss_find(answer->result, c, answer->task != NULL, most_tasks);
        g_array_append_val(answer->losses, loss);
    }
}

const struct estimate *explain_robustness(const struct explain_answer *answer,
                                          enum condition condition)
{
    static const enum metric metrics[CONDITION_COUNT] = {
        [CONDITION_FAULT] = METRIC_FAULT_ROBUSTNESS,
        [CONDITION_ENVIRONMENT] = METRIC_ENVIRONMENT_ROBUSTNESS,
        [CONDITION_PROMPT] = METRIC_PROMPT_ROBUSTNESS};
    return &answer->input->subjects[0].assessment->metrics[metrics[condition]];
}

static void note_single_runs(struct explain_answer *answer)
{
    g_autoptr(GList) tasks = g_hash_table_get_values(answer->result->tasks[CONDITION_BASELINE]);
    size_t single = 0;

    for (const GList *each = tasks; each; each = each->next)
        single += ((const struct task_runs *)each->data)->runs->len == 1;
    if (!tasks)
        note(answer->notes,
             "No baseline run%s was graded or crashed, so there is nothing to compare.",
             answer->task ? " of this task" : "");
    else if (single > 0)
        note(answer->notes, "%zu task%s only one run, and one run cannot show flakiness.", single,
             single == 1 ? " has" : "s have");
}

static void add_runs(GPtrArray *shown, const struct task_runs *task)
{
    for (size_t i = 0; i < task->runs->len; i++)
        g_ptr_array_add(shown, &g_array_index(task->runs, struct traced_run, i).note);
}

static GPtrArray *list_shown_runs(const struct explain_answer *answer)
{
    const GArray *const findings[] = {answer->result->confident_failures.worst,
                                      answer->result->violations.worst};
    GPtrArray *shown = g_ptr_array_new();

    for (size_t t = 0; t < answer->tasks->len; t++)
        add_runs(shown, g_array_index(answer->tasks, struct explained_task, t).task);
    for (size_t t = 0; t < answer->always_failing->len; t++)
        add_runs(shown, answer->always_failing->pdata[t]);
    for (size_t c = 0; c < answer->losses->len; c++) {
        const GArray *tasks = g_array_index(answer->losses, struct loss, c).tasks;
        for (size_t t = 0; t < tasks->len; t++)
            add_runs(shown, g_array_index(tasks, struct perturbed_task, t).task);
    }
    for (size_t kind = 0; kind < G_N_ELEMENTS(findings); kind++) {
        for (size_t i = 0; i < findings[kind]->len; i++)
            g_ptr_array_add(shown, &g_array_index(findings[kind], struct finding, i).note);
    }
    return shown;
}

static bool name_sources(struct explain_answer *answer, struct error *err)
{
    struct run_note **runs = (struct run_note **)answer->shown_runs->pdata;
    g_autoptr(GString) ids = g_string_new("{");

    for (size_t i = 0; i < answer->shown_runs->len; i++)
        g_string_append_printf(ids, "%s%" G_GINT64_FORMAT, i ? "," : "", runs[i]->origin.source_id);
    g_string_append_c(ids, '}');

    g_autoptr(GPtrArray) names =
        names_query(answer->input->db, sql_decide_source_names, DB_ARGS(ids->str), err);
    for (size_t i = 0; names && i < names->len; i++)
        runs[i]->source = g_string_chunk_insert_const(answer->result->text, names->pdata[i]);
    return names != NULL;
}

static bool check_task(const struct decision_input *input, const char *task, struct error *err)
{
    const struct assessment *assessment = input->subjects[0].assessment;
    const char *const *excluded = input->method->excluded_tasks;
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    if (excluded && g_strv_contains(excluded, task))
        return error_set(err, ERR_USAGE, "the config file excludes the task '%s'", task);
    for (size_t i = 0; i < assessment->task_stats_count; i++)
        g_ptr_array_add(known, (char *)assessment->task_stats[i].name);
    return names_contain(known, task) || names_unknown("task", task, known, err);
}

static struct result_runs *read_runs(const struct decision_input *input,
                                     const struct explain_request *request, struct error *err)
{
    if (!decision_input_needs_runs(input, err) ||
        (request->task && !check_task(input, request->task, err)))
        return NULL;

    json_auto_t *tasks = request->task ? json_pack("[s]", request->task) : NULL;
    struct run_query query = input->subjects[0].query;
    query.tasks = tasks;
    return result_runs_read(input->db, &query, input->method->excluded_tasks,
                            request->most_findings, err);
}

struct explain_answer *decide_explain(const struct decision_input *input,
                                      const struct explain_request *request, struct error *err)
{
    struct result_runs *result = read_runs(input, request, err);
    if (!result)
        return NULL;

    struct explain_answer *answer = g_new(struct explain_answer, 1);
    *answer = (struct explain_answer){input, request->task, result,
                                      .notes = g_ptr_array_new_with_free_func(g_free)};
    study_tasks(answer, request->most_tasks);
    study_losses(answer, request->most_lost_tasks);
    note_single_runs(answer);
    note_scope(answer->notes, input);
    answer->shown_runs = list_shown_runs(answer);
    if (!name_sources(answer, err))
        g_clear_pointer(&answer, explain_answer_free);
    return answer;
}

void explain_answer_free(struct explain_answer *answer)
{
    if (!answer)
        return;
    g_ptr_array_unref(answer->shown_runs);
    g_array_unref(answer->tasks);
    g_ptr_array_unref(answer->always_failing);
    g_array_unref(answer->losses);
    g_array_unref(answer->across_tasks);
    g_ptr_array_unref(answer->notes);
    result_runs_free(answer->result);
    g_free(answer);
}
