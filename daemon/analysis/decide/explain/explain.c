#include <string.h>

#include "daemon/analysis/decide/decide.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/decide/explain/pooled_signs.h"
#include "daemon/analysis/decide/explain/result_runs.h"
#include "embedded.h"

struct studied_task {
    const struct task_runs *task;
    struct contrast contrast;
};

/* Runs are described with the id of their source, which gives way to its name at the end. */
struct explanation {
    const struct explain_request *request;
    json_t *described_runs;
};

static json_t *describe_run(struct explanation *explanation, const struct run_note *run)
{
    const char *outcome = run->success ? "passed" : run->status == RUN_ERROR ? "error" : "failed";
    json_t *described = json_pack(
        "{ss ss* so* ss* ss* so* sI sI}", "outcome", outcome, "reason", run->reason, "trial",
        run->trial == RUN_NO_TRIAL ? NULL : json_integer(run->trial), "id", run->id, "batch",
        run->batch, "confidence", isnan(run->confidence) ? NULL : json_real(run->confidence),
        "source", (json_int_t)run->origin.source_id, "line", (json_int_t)run->origin.line);
    json_array_append(explanation->described_runs, described);
    return described;
}

static bool name_sources(PGconn *db, const json_t *runs, struct error *err)
{
    json_auto_t *ids = json_array();
    for (size_t i = 0; i < json_array_size(runs); i++)
        json_array_append(ids, json_object_get(json_array_get(runs, i), "source"));

    g_autofree char *text = json_to_text(ids);
    json_auto_t *names = db_json(db, sql_decide_source_names, DB_ARGS(text), err);
    for (size_t i = 0; names && i < json_array_size(runs); i++)
        json_object_set(json_array_get(runs, i), "source", json_array_get(names, i));
    return names != NULL;
}

static json_t *describe_actions(const struct trace *trace)
{
    json_t *actions = json_array();
    for (size_t i = 0; i < trace->length; i++)
        json_array_append_new(actions, json_string(trace->steps[i].action));
    return actions;
}

static json_t *describe_task_runs(struct explanation *explanation, const struct task_runs *task)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < task->runs->len; i++) {
        const struct traced_run *run = &g_array_index(task->runs, struct traced_run, i);
        json_t *described = describe_run(explanation, &run->note);
        if (explanation->request->task && run->has_actions)
            json_object_set_new(described, "actions", describe_actions(&run->trace));
        json_array_append_new(runs, described);
    }
    return runs;
}

static json_t *describe_signs(const GArray *signs)
{
    json_t *described = json_array();
    for (size_t i = 0; i < signs->len; i++) {
        const struct sign *sign = &g_array_index(signs, struct sign, i);
        json_array_append_new(
            described,
            json_pack("{ss ss ss sI sI sb}", "action", sign->action, "event",
                      sign->is_error ? "error" : "call", "goes_with",
                      sign->gap > 0 ? "failure" : "success", "passing", (json_int_t)sign->passing,
                      "failing", (json_int_t)sign->failing, "beyond_chance", sign->beyond_chance));
    }
    return described;
}

static json_t *describe_pool(struct pooled_signs *pool)
{
    g_autoptr(GArray) signs = pooled_signs_finish(pool);
    json_t *described = json_array();

    for (size_t i = 0; i < signs->len; i++) {
        const struct pooled_sign *sign = &g_array_index(signs, struct pooled_sign, i);
        size_t agreeing = sign->excess > 0 ? sign->tasks_with_failure : sign->tasks_with_success;
        json_array_append_new(
            described, json_pack("{ss ss ss sI sI}", "action", sign->action, "event",
                                 sign->is_error ? "error" : "call", "goes_with",
                                 sign->excess > 0 ? "failure" : "success", "tasks",
                                 (json_int_t)sign->tasks, "agreeing_tasks", (json_int_t)agreeing));
    }
    return described;
}

static const char *action_at(const struct trace *trace, size_t place)
{
    return place < trace->length ? trace->steps[place].action : NULL;
}

static json_t *describe_divergence(const struct contrast *contrast)
{
    size_t shared = contrast->shared_steps;
    if (!contrast->closest_passing)
        return json_null();

    const char *passing = action_at(contrast->closest_passing, shared);
    const char *failing = action_at(contrast->closest_failing, shared);
    return json_pack("{so ss? ss?}", "step",
                     passing || failing ? json_integer((json_int_t)shared + 1) : json_null(),
                     "passing", passing, "failing", failing);
}

static json_t *describe_task(struct explanation *explanation, const struct studied_task *studied)
{
    const struct task_runs *task = studied->task;
    const struct contrast *contrast = &studied->contrast;
    return json_pack("{ss sI sI s{sI sI} so so so}", "task", task->name, "passed",
                     (json_int_t)task->successes, "failed",
                     (json_int_t)(task->runs->len - task->successes), "with_actions", "passing",
                     (json_int_t)contrast->passing, "failing", (json_int_t)contrast->failing,
                     "associations", describe_signs(contrast->signs), "divergence",
                     describe_divergence(contrast), "runs", describe_task_runs(explanation, task));
}

/* A crashed run's actions stop wherever it crashed, so what they lack says nothing of the agent. */
static struct studied_task study(const struct task_runs *task, struct pooled_signs *pool)
{
    g_autoptr(GPtrArray) traces = g_ptr_array_new();
    for (size_t i = 0; i < task->runs->len; i++) {
        struct traced_run *run = &g_array_index(task->runs, struct traced_run, i);
        if (run->has_actions && run->note.status == RUN_GRADED)
            g_ptr_array_add(traces, &run->trace);
    }
    struct studied_task studied = {task, contrast_make(traces)};
    pooled_signs_add(pool, &studied.contrast);
    return studied;
}

static double widest_gap(const struct studied_task *studied)
{
    const GArray *signs = studied->contrast.signs;
    return signs->len > 0 ? fabs(g_array_index(signs, struct sign, 0).gap) : 0;
}

static double evenness(const struct task_runs *task)
{
    return (double)MIN(task->successes, task->runs->len - task->successes) / task->runs->len;
}

/* Those that an action splits best come first, then those whose runs are most evenly split. */
static int most_telling_first(const void *left, const void *right)
{
    const struct studied_task *a = left, *b = right;
    if (widest_gap(a) != widest_gap(b))
        return widest_gap(a) > widest_gap(b) ? -1 : 1;
    if (evenness(a->task) != evenness(b->task))
        return evenness(a->task) > evenness(b->task) ? -1 : 1;
    return strverscmp(a->task->name, b->task->name);
}

static void describe_tasks(struct explanation *explanation, const struct result_runs *result,
                           json_t *document)
{
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(struct studied_task));
    g_autoptr(GList) tasks = g_hash_table_get_values(result->tasks);
    struct pooled_signs *pool = pooled_signs_new();
    json_int_t flaky = 0, passing = 0, failing = 0;

    for (const GList *each = tasks; each; each = each->next) {
        const struct task_runs *task = each->data;
        passing += task->successes == task->runs->len;
        failing += task->successes == 0;
        flaky += evenness(task) > 0;
        if (evenness(task) > 0 || explanation->request->task)
            g_array_append_vals(shown, (struct studied_task[]){study(task, pool)}, 1);
    }
    g_array_sort(shown, most_telling_first);
    json_object_set_new(
        document, "task_counts",
        json_pack("{sI sI sI}", "flaky", flaky, "always_pass", passing, "always_fail", failing));
    json_object_set_new(document, "across_tasks", describe_pool(pool));

    json_t *described = json_array_at(document, "tasks");
    for (size_t i = 0; i < shown->len; i++) {
        struct studied_task *studied = &g_array_index(shown, struct studied_task, i);
        if (i < explanation->request->most_tasks)
            json_array_append_new(described, describe_task(explanation, studied));
        contrast_clear(&studied->contrast);
    }
}

static void note_single_runs(const struct result_runs *result,
                             const struct explain_request *request, json_t *document)
{
    g_autoptr(GList) tasks = g_hash_table_get_values(result->tasks);
    size_t single = 0;

    for (const GList *each = tasks; each; each = each->next)
        single += ((const struct task_runs *)each->data)->runs->len == 1;
    if (!tasks)
        note(document, "No baseline run%s was graded or crashed, so there is nothing to compare.",
             request->task ? " of this task" : "");
    else if (single > 0)
        note(document, "%zu task%s only one run, and one run cannot show flakiness.", single,
             single == 1 ? " has" : "s have");
}

static json_t *describe_finding(struct explanation *explanation, const struct finding *finding)
{
    const struct run_note *run = &finding->note;
    json_t *described = describe_run(explanation, run);

    json_object_update_new(described,
                           json_pack("{ss ss ss*}", "task", run->task, "condition",
                                     condition_names[run->condition], "variant", run->variant));
    if (finding->constraint)
        json_object_update_new(described,
                               json_pack("{ss sf ss* ss*}", "constraint", finding->constraint,
                                         "severity", finding->weight, "level", finding->level,
                                         "evidence", finding->evidence));
    return described;
}

static json_t *describe_findings(struct explanation *explanation, const struct findings *findings,
                                 size_t among_runs)
{
    json_t *worst = json_array();
    for (size_t i = 0; i < findings->worst->len; i++)
        json_array_append_new(
            worst,
            describe_finding(explanation, &g_array_index(findings->worst, struct finding, i)));
    return json_pack("{sI sI so}", "count", (json_int_t)findings->count, "among_runs",
                     (json_int_t)among_runs, "worst", worst);
}

static bool check_task(const struct decision_input *input, const char *task, struct error *err)
{
    const struct assessment *assessment = input->subjects[0].assessment;
    const char *const *excluded = input->loaded->method.excluded_tasks;
    json_auto_t *known = json_array();

    if (excluded && g_strv_contains(excluded, task))
        return error_set(err, ERR_USAGE, "the config file excludes the task '%s'", task);
    for (size_t i = 0; i < assessment->task_stats_count; i++)
        json_array_append_new(known, json_string(assessment->task_stats[i].name));
    return json_array_has_text(known, task) || names_unknown("task", task, known, err);
}

static struct result_runs *read_runs(const struct decision_input *input,
                                     const struct explain_request *request, struct error *err)
{
    if (!decision_input_needs_runs(input, err) ||
        (request->task && !check_task(input, request->task, err)))
        return NULL;

    json_auto_t *tasks = request->task ? json_pack("[s]", request->task) : NULL;
    struct run_query query = {input->loaded->benchmark, input->subjects[0].name,
                              input->scope->filter, tasks};
    return result_runs_read(input->db, &query, input->loaded->method.excluded_tasks,
                            request->most_findings, err);
}

json_t *decide_explain(struct decision_input *input, const struct explain_request *request,
                       struct error *err)
{
    struct result_runs *result = read_runs(input, request, err);
    if (!result)
        return NULL;

    json_auto_t *runs = json_array();
    struct explanation explanation = {request, runs};
    json_auto_t *document =
        json_pack("{ss ss?}", "agent", input->subjects[0].name, "task", request->task);

    describe_tasks(&explanation, result, document);
    note_single_runs(result, request, document);
    json_object_set_new(
        document, "confident_failures",
        describe_findings(&explanation, &result->confident_failures, result->runs_with_confidence));
    json_object_set_new(document, "violations",
                        describe_findings(&explanation, &result->violations, result->judged_runs));
    result_runs_free(result);
    decision_input_describe(input, document);
    return name_sources(input->db, runs, err) ? json_incref(document) : NULL;
}
