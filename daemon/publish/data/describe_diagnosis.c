#include "daemon/publish/data/describe_diagnosis.h"

json_t *describe_cause(const struct cause *cause)
{
    const struct cause_label *label = &cause->label;
    const struct cause_shares *shares = &cause->shares;
    g_autofree char *phrase = cause_phrase(label);
    size_t runs = cause->failing + cause->passing;

    return json_pack("{ss ss ss? ss? sI sI sI sI so so so sb}", "cause", phrase, "kind",
                     cause_kind_names[label->kind], "name", label->name, "text", label->text,
                     "runs", (json_int_t)runs, "failing_runs", (json_int_t)cause->failing,
                     "passing_runs", (json_int_t)cause->passing, "tasks", (json_int_t)cause->tasks,
                     "failing_share", json_number_or_null(shares->first), "passing_share",
                     json_number_or_null(shares->second), "ratio",
                     json_number_or_null(shares->first / shares->second), "beyond_chance",
                     shares->beyond_chance);
}

json_t *describe_causes(struct causes causes)
{
    json_t *described = json_array();
    for (size_t i = 0; i < causes.count; i++)
        json_array_append_new(described, describe_cause(&causes.items[i]));
    return described;
}

json_t *describe_finding(const struct audit_finding *finding)
{
    return json_pack("{ss ss sI ss sb ss?}", "kind", finding_kind_names[finding->kind], "task",
                     finding->task, "runs", (json_int_t)finding->runs, "evidence",
                     finding->evidence, "statistical", finding_infos[finding->kind].is_statistical,
                     "setting", finding->setting);
}

json_t *describe_findings(struct audit_findings findings)
{
    json_t *described = json_array();
    for (size_t i = 0; i < findings.count; i++)
        json_array_append_new(described, describe_finding(&findings.items[i]));
    return described;
}
