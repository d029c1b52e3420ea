#include "daemon/publish/data/describe.h"

#include "daemon/analysis/figures/result.h"

json_t *describe_estimate(const struct estimate *estimate)
{
    if (estimate->unmeasured)
        return json_null();
    return json_pack("{sf, so, so, so, sI}", "value", estimate->value, "low",
                     json_number_or_null(estimate->low), "high",
                     json_number_or_null(estimate->high), "se", json_number_or_null(estimate->se),
                     "tasks", (json_int_t)estimate->tasks);
}

json_t *describe_metric_set(const struct metric_set *set)
{
    g_autofree const char **names = metric_set_names(set);
    return json_texts(names);
}

json_t *describe_counts(const struct run_counts *counts)
{
    return json_pack("{sI, sI, sI, sI, sI}", "total", (json_int_t)counts->total, "graded",
                     (json_int_t)counts->graded, "error", (json_int_t)counts->error, "excluded",
                     (json_int_t)counts->excluded, "pending", (json_int_t)counts->pending);
}

json_t *describe_snapshot(int64_t number)
{
    return number ? json_integer(number) : json_null();
}

json_t *describe_method(const struct method *method)
{
    return json_pack("{si, si, sI, sf, sI, sf, sf}", "reference_runs", method->reference_runs,
                     "replicates", method->replicates, "seed", (json_int_t)method->seed,
                     "confidence_level", CONFIDENCE_LEVEL, "rank_min_tasks",
                     (json_int_t)method->rank_min_tasks, "rank_min_task_share",
                     method->rank_min_task_share, "rank_min_accuracy", method->rank_min_accuracy);
}

json_t *describe_difference(const struct difference *difference)
{
    const struct estimate *change = &difference->change;
    if (change->unmeasured)
        return json_null();
    return json_pack("{sf, so, so, so, sI, so, so, ss, ss*}", "difference", change->value, "low",
                     json_number_or_null(change->low), "high", json_number_or_null(change->high),
                     "se", json_number_or_null(change->se), "tasks", (json_int_t)change->tasks, "a",
                     json_number_or_null(difference->a), "b", json_number_or_null(difference->b),
                     "verdict", verdict_names[difference->verdict], "withheld",
                     difference->withheld);
}
