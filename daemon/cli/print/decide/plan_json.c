#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/publish/data/describe.h"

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

void plan_print_json(const struct plan_answer *answer)
{
    const struct decision_input *input = answer->input;
    const struct plan_request *request = &answer->request;
    json_t *document =
        json_pack("{ss ss? ss ss sf so}", "agent", input->subjects[0].name, "against",
                  input->subjects[1].name, "metric", metric_catalog[request->metric].name, "goal",
                  request->goal == PLAN_DETECT ? "detect" : "half_width", "target", request->target,
                  "estimate", describe_estimate(&answer->today));

    json_object_update_new(document, describe_plan(&answer->plan));
    print_answer_json(document, input, answer->notes);
}
