#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"

static json_t *describe_run(const struct run_note *run)
{
    return json_pack("{ss ss* so* ss* ss* so* ss sI}", "outcome", run_note_outcome(run), "reason",
                     run->reason, "trial",
                     run->trial == RUN_NO_TRIAL ? NULL : json_integer(run->trial), "id", run->id,
                     "batch", run->batch, "confidence",
                     isnan(run->confidence) ? NULL : json_real(run->confidence), "source",
                     run->source, "line", (json_int_t)run->origin.line);
}

static json_t *describe_actions(const struct trace *trace)
{
    json_t *actions = json_array();
    for (size_t i = 0; i < trace->length; i++)
        json_array_append_new(actions, json_string(trace->steps[i].action));
    return actions;
}

static json_t *describe_task_runs(const struct task_runs *task, bool with_actions)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < task->runs->len; i++) {
        const struct traced_run *run = &g_array_index(task->runs, struct traced_run, i);
        json_t *described = describe_run(&run->note);
        if (with_actions && run->has_actions)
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

static json_t *describe_pooled_signs(const GArray *signs)
{
    json_t *described = json_array();

    for (size_t i = 0; i < signs->len; i++) {
        const struct pooled_sign *sign = &g_array_index(signs, struct pooled_sign, i);
        size_t agreeing = pooled_sign_agreeing_tasks(sign);
        json_array_append_new(
            described, json_pack("{ss ss ss sI sI}", "action", sign->action, "event",
                                 sign->is_error ? "error" : "call", "goes_with",
                                 sign->excess > 0 ? "failure" : "success", "tasks",
                                 (json_int_t)sign->tasks, "agreeing_tasks", (json_int_t)agreeing));
    }
    return described;
}

static json_t *describe_divergence(const struct contrast *contrast)
{
    size_t shared = contrast->shared_steps;
    if (!contrast->closest_passing)
        return json_null();

    const char *passing = trace_action(contrast->closest_passing, shared);
    const char *failing = trace_action(contrast->closest_failing, shared);
    return json_pack("{so ss? ss?}", "step",
                     passing || failing ? json_integer((json_int_t)shared + 1) : json_null(),
                     "passing", passing, "failing", failing);
}

static json_t *describe_task(const struct explained_task *explained, bool with_actions)
{
    const struct task_runs *task = explained->task;
    const struct contrast *contrast = &explained->contrast;
    return json_pack("{ss sI sI s{sI sI} so so so}", "task", task->name, "passed",
                     (json_int_t)task->successes, "failed",
                     (json_int_t)(task->runs->len - task->successes), "with_actions", "passing",
                     (json_int_t)contrast->passing, "failing", (json_int_t)contrast->failing,
                     "associations", describe_signs(contrast->signs), "divergence",
                     describe_divergence(contrast), "runs", describe_task_runs(task, with_actions));
}

static json_t *describe_finding(const struct finding *finding)
{
    const struct run_note *run = &finding->note;
    json_t *described = describe_run(run);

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

static json_t *describe_findings(const struct findings *findings, size_t among_runs)
{
    json_t *worst = json_array();
    for (size_t i = 0; i < findings->worst->len; i++)
        json_array_append_new(worst,
                              describe_finding(&g_array_index(findings->worst, struct finding, i)));
    return json_pack("{sI sI so}", "count", (json_int_t)findings->count, "among_runs",
                     (json_int_t)among_runs, "worst", worst);
}

void explain_print_json(const struct explain_answer *answer)
{
    const struct result_runs *result = answer->result;
    json_t *tasks = json_array();

    for (size_t i = 0; i < answer->tasks->len; i++)
        json_array_append_new(tasks,
                              describe_task(&g_array_index(answer->tasks, struct explained_task, i),
                                            answer->task != NULL));
    json_t *document =
        json_pack("{ss ss? s{sI sI sI} so so so so}", "agent", answer->input->subjects[0].name,
                  "task", answer->task, "task_counts", "flaky", (json_int_t)answer->flaky,
                  "always_pass", (json_int_t)answer->always_pass, "always_fail",
                  (json_int_t)answer->always_fail, "across_tasks",
                  describe_pooled_signs(answer->across_tasks), "tasks", tasks, "confident_failures",
                  describe_findings(&result->confident_failures, result->runs_with_confidence),
                  "violations", describe_findings(&result->violations, result->judged_runs));
    print_answer_json(document, answer->input, answer->notes);
}
