#include "daemon/analysis/decide/decide.h"
#include "daemon/analysis/decide/withhold.h"
#include "daemon/analysis/describe.h"
#include "metrics/compare/sufficiency.h"

static json_t *describe_option(const struct plan_option *option)
{
    if (!option->possible)
        return json_null();
    return json_pack("{sI sf sI so so}", "tasks", (json_int_t)option->tasks, "repeats",
                     option->repeats, "new_runs", (json_int_t)option->new_runs, "cost_usd",
                     json_number_or_null(option->cost_usd), "seconds",
                     json_number_or_null(option->seconds));
}

static json_t *describe_plan(const struct plan *plan)
{
    return json_pack("{ss sI sf so so s{so so} so so}", "advice", plan_advice_names[plan->advice],
                     "tasks", (json_int_t)plan->tasks, "repeats", plan->repeats, "now",
                     json_number_or_null(plan->now), "floor", json_number_or_null(plan->floor),
                     "variance", "between", json_number_or_null(plan->between), "within",
                     json_number_or_null(plan->within), "more_repeats",
                     describe_option(&plan->more_repeats), "more_tasks",
                     describe_option(&plan->more_tasks));
}

static bool has_perturbed_runs(const struct subject *subject, enum metric metric)
{
    for (int c = CONDITION_BASELINE + 1; c < CONDITION_COUNT; c++) {
        if (sufficiency_uses_condition(metric, c) &&
            subject->assessment->runs_by_condition[c].total > 0)
            return true;
    }
    return false;
}

static void note_assumptions(const struct decision_input *input, const struct plan_request *request,
                             const struct plan *plan, json_t *document)
{
    const struct subject *subject = &input->subjects[0];
    const struct estimate *estimate = &subject->assessment->metrics[request->metric];
    const char *name = metric_catalog[request->metric].name;

    for (size_t i = 0; i < input->subject_count; i++) {
        g_autofree char *withheld = withhold_for_estimate(&input->subjects[i], request->metric);
        if (withheld)
            note(document, "Take this plan as rough. Today %s would get no verdict: %s.", name,
                 withheld);
    }
    if (plan->assumed_other)
        note(document,
             "The second agent is taken to vary as much as this one, and its results by "
             "task to correlate with this one's at %g. Name it with --against to measure that.",
             PLAN_ASSUMED_CORRELATION);
    if (plan->advice == PLAN_ENOUGH && request->goal == PLAN_HALF_WIDTH &&
        estimate->high - estimate->low > 2 * request->target)
        note(document, "The reported interval, which gates use, is still wider than that: it "
                       "allows for how little a few tasks show of the variance.");
    if (plan->advice == PLAN_MORE_TASKS)
        note(document, "New tasks are taken to be like today's.");
    if (plan->advice != PLAN_ENOUGH && has_perturbed_runs(subject, request->metric))
        note(document,
             "Runs, cost and time are those of the baseline. %s also needs the "
             "perturbed runs of each new task.",
             name);
    note_limits(document, &input->loaded->method, &subject->assessment->components, request->metric,
                estimate->tasks);
}

json_t *decide_plan(struct decision_input *input, struct plan_request request, struct error *err)
{
    const struct benchmark_samples *loaded = input->loaded;
    const struct subject *subject = &input->subjects[0];
    const struct subject *other = input->subject_count > 1 ? &input->subjects[1] : NULL;
    const struct metric_info *info = &metric_catalog[request.metric];

    if (!decision_input_needs_runs(input, err))
        return NULL;
    request.other = other ? other->sample : NULL;
    struct plan plan = plan_make(subject->sample, &request, &loaded->method, loaded->bootstrap);
    if (plan.unmeasured) {
        error_set(err, ERR_USAGE, "no plan can be made for %s: %s", info->name, plan.unmeasured);
        return NULL;
    }

    json_t *document =
        json_pack("{ss ss? ss ss sf so}", "agent", subject->name, "against",
                  other ? other->name : NULL, "metric", info->name, "goal",
                  request.goal == PLAN_DETECT ? "detect" : "half_width", "target", request.target,
                  "estimate", describe_estimate(&subject->assessment->metrics[request.metric]));
    json_object_update_new(document, describe_plan(&plan));
    note_assumptions(input, &request, &plan, document);
    decision_input_describe(input, document);
    return document;
}
