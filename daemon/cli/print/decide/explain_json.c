#include "daemon/analysis/run_words.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"

static json_t *describe_key(const struct run_note *run)
{
    struct run_key key = run_key_of(run->origin);
    return *key.text ? json_string(key.text) : json_null();
}

static json_t *describe_run(const struct run_note *run)
{
    return json_pack("{so ss ss* so* ss* ss* ss* so* ss sI}", "run_key", describe_key(run),
                     "outcome", outcome_word(run->status, run->success), "reason", run->reason,
                     "trial", run->trial == RUN_NO_TRIAL ? NULL : json_integer(run->trial), "id",
                     run->id, "batch", run->batch, "variant", run->variant, "confidence",
                     isnan(run->confidence) ? NULL : json_real(run->confidence), "source",
                     run->source, "line", (json_int_t)run->origin.line);
}

static json_t *describe_steps(const struct trace *trace)
{
    json_t *names = json_array();
    for (size_t i = 0; i < trace->length; i++)
        json_array_append_new(names, json_string(trace->steps[i].action));
    return names;
}

/* Counted from 1, as in relix.runs. */
static json_t *describe_failed_steps(const struct trace *trace)
{
    json_t *places = json_array();
    for (size_t i = 0; i < trace->length; i++) {
        if (trace->steps[i].failed)
            json_array_append_new(places, json_integer((json_int_t)i + 1));
    }
    return places;
}

static json_t *describe_task_runs(const struct task_runs *task, bool with_actions)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < task->runs->len; i++) {
        const struct traced_run *run = &g_array_index(task->runs, struct traced_run, i);
        const struct trace *actions = &run->traces[TRACE_ACTIONS];
        json_t *described = describe_run(&run->note);
        if (with_actions && run->has_actions)
            json_object_update_new(described,
                                   json_pack("{so so}", "actions", describe_steps(actions),
                                             "failed_actions", describe_failed_steps(actions)));
        if (run->traces[TRACE_INJECTED].length > 0)
            json_object_set_new(described, "injected",
                                describe_steps(&run->traces[TRACE_INJECTED]));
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

static json_t *describe_pooled_signs(const GArray *signs, enum trace_kind kind)
{
    static const char *const events[] = {
        [TRACE_ACTIONS] = "call", [TRACE_INJECTED] = "injected", [TRACE_VARIANT] = "variant"};
    json_t *described = json_array();

    for (size_t i = 0; i < signs->len; i++) {
        const struct pooled_sign *sign = &g_array_index(signs, struct pooled_sign, i);
        size_t agreeing = pooled_sign_agreeing_tasks(sign);
        json_array_append_new(
            described,
            json_pack("{ss ss ss sI sI}", kind == TRACE_ACTIONS ? "action" : "name", sign->action,
                      "event", sign->is_error ? "error" : events[kind], "goes_with",
                      sign->sums.excess > 0 ? "failure" : "success", "tasks",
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
    return json_pack("{so ss? ss? so so}", "step",
                     passing || failing ? json_integer((json_int_t)shared + 1) : json_null(),
                     "passing", passing, "failing", failing, "passing_run",
                     describe_key(contrast->closest_passing->run), "failing_run",
                     describe_key(contrast->closest_failing->run));
}

static json_t *describe_outcomes(const struct task_runs *task)
{
    return json_pack("{ss sI sI}", "task", task->name, "passed", (json_int_t)task->successes,
                     "failed", (json_int_t)(task->runs->len - task->successes));
}

static json_t *describe_task(const struct task_runs *task, const struct contrast *contrast,
                             bool with_actions)
{
    json_t *described = describe_outcomes(task);

    if (contrast)
        json_object_update_new(described, json_pack("{s{sI sI} so so}", "with_actions", "passing",
                                                    (json_int_t)contrast->passing, "failing",
                                                    (json_int_t)contrast->failing, "associations",
                                                    describe_signs(contrast->signs), "divergence",
                                                    describe_divergence(contrast)));
    json_object_set_new(described, "runs", describe_task_runs(task, with_actions));
    return described;
}

static json_t *describe_loss(const struct loss *loss, bool with_actions)
{
    json_t *tasks = json_array(), *signs = json_array();

    for (size_t i = 0; i < loss->tasks->len; i++) {
        const struct perturbed_task *own = &g_array_index(loss->tasks, struct perturbed_task, i);
        json_t *task = describe_task(own->task, &own->contrast, with_actions);
        json_object_update_new(task,
                               json_pack("{so? sb}", "baseline",
                                         own->baseline ? describe_outcomes(own->baseline) : NULL,
                                         "against_baseline", own->is_against_baseline));
        json_array_append_new(tasks, task);
    }
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++) {
        json_auto_t *of_kind = describe_pooled_signs(loss->across_tasks[kind], kind);
        json_array_extend(signs, of_kind);
    }
    return json_pack("{ss s{sI sI sI} so so}", "condition", condition_names[loss->condition],
                     "task_counts", "matched", (json_int_t)loss->matched, "worse",
                     (json_int_t)loss->worse, "better", (json_int_t)loss->better, "across_tasks",
                     signs, "tasks", tasks);
}

static json_t *describe_finding(const struct finding *finding)
{
    const struct run_note *run = &finding->note;
    json_t *described = describe_run(run);

    json_object_update_new(described, json_pack("{ss ss}", "task", run->task, "condition",
                                                condition_names[run->condition]));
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
    json_t *tasks = json_array(), *failing = json_array(), *losses = json_array();
    bool in_full = answer->task != NULL;

    for (size_t i = 0; i < answer->tasks->len; i++) {
        const struct explained_task *own = &g_array_index(answer->tasks, struct explained_task, i);
        json_array_append_new(tasks, describe_task(own->task, &own->contrast, in_full));
    }
    for (size_t i = 0; i < answer->always_failing->len; i++)
        json_array_append_new(failing,
                              describe_task(answer->always_failing->pdata[i], NULL, in_full));
    for (size_t i = 0; i < answer->losses->len; i++)
        json_array_append_new(
            losses, describe_loss(&g_array_index(answer->losses, struct loss, i), in_full));
    json_t *document = json_pack(
        "{ss ss? s{sI sI sI} so so so so so so}", "agent", answer->input->subjects[0].name, "task",
        answer->task, "task_counts", "flaky", (json_int_t)answer->flaky, "always_pass",
        (json_int_t)answer->always_pass, "always_fail", (json_int_t)answer->always_fail,
        "across_tasks", describe_pooled_signs(answer->across_tasks, TRACE_ACTIONS), "tasks", tasks,
        "always_failing", failing, "conditions", losses, "confident_failures",
        describe_findings(&result->confident_failures, result->runs_with_confidence), "violations",
        describe_findings(&result->violations, result->judged_runs));
    print_answer_json(document, answer->input, answer->notes);
}
