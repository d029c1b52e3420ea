#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"

static json_t *describe_check(const struct check *check)
{
    const struct requirement *requirement = &check->requirement;
    const struct estimate *estimate = &check->estimate;

    return json_pack("{ss ss ss ss ss sf so so so sI sI sb ss* ss* so* ss*}", "check", check->text,
                     "verdict", gate_verdict_names[check->verdict], "reason", check->reason,
                     "metric", metric_catalog[requirement->metric].name, "operator",
                     requirement->at_most ? "<=" : ">=", "bar", requirement->bar, "value",
                     json_number_or_null(estimate->value), "low",
                     json_number_or_null(estimate->low), "high",
                     json_number_or_null(estimate->high), "tasks", (json_int_t)estimate->tasks,
                     "of_tasks", (json_int_t)check->of_tasks, "partial", check->partial, "needs",
                     check->needs, "other", check->other, "margin",
                     check->other ? json_real(check->margin) : NULL, "slice", requirement->slice);
}

void gate_print_json(const struct gate_answer *answer)
{
    json_t *checks = json_array();

    for (size_t i = 0; i < answer->checks->len; i++)
        json_array_append_new(checks,
                              describe_check(&g_array_index(answer->checks, struct check, i)));
    print_answer_json(
        json_pack("{ss ss ss? ss* sI sI so}", "verdict", gate_verdict_names[answer->verdict],
                  "agent", answer->input->subjects[0].name, "policy", answer->policy->name,
                  "description", answer->policy->description, "builds", (json_int_t)answer->builds,
                  "looks", (json_int_t)answer->policy->looks, "checks", checks),
        answer->input, answer->notes);
}
