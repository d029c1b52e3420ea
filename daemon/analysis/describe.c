#include "daemon/analysis/describe.h"

#include <glib.h>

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
    json_t *names = json_array();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (set->has[m])
            json_array_append_new(names, json_string(metric_catalog[m].name));
    }
    return names;
}

json_t *describe_counts(const struct run_counts *counts)
{
    return json_pack("{sI, sI, sI, sI}", "total", (json_int_t)counts->total, "graded",
                     (json_int_t)counts->graded, "error", (json_int_t)counts->error, "excluded",
                     (json_int_t)counts->excluded);
}

void describe_metrics(json_t *object, const struct estimate metrics[METRIC_COUNT],
                      const struct metric_set *shown)
{
    json_t *measured = json_object_at(object, "metrics");
    json_t *unmeasured = json_object_at(object, "unmeasured");

    for (int m = 0; m < METRIC_COUNT; m++) {
        const char *name = metric_catalog[m].name;
        if (shown->has[m] && metrics[m].unmeasured)
            json_object_set_new(unmeasured, name, json_string(metrics[m].unmeasured));
        else if (shown->has[m])
            json_object_set_new(measured, name, describe_estimate(&metrics[m]));
    }
}

void describe_rank(json_t *object, const struct rank *rank)
{
    if (rank->value == 0) {
        json_object_update_new(object, json_pack("{sn, ss}", "rank", "unranked", rank->unranked));
        return;
    }
    json_object_set_new(object, "rank",
                        json_pack("{sI, sI, sI, sI, sI}", "value", (json_int_t)rank->value, "low",
                                  (json_int_t)rank->low, "high", (json_int_t)rank->high, "group",
                                  (json_int_t)rank->group + 1, "group_size",
                                  (json_int_t)rank->group_size));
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

json_t *describe_trend(const struct trend *trend)
{
    if (trend->unmeasured)
        return json_pack("{ss}", "unmeasured", trend->unmeasured);
    return json_pack("{so, so, so, sf, sf, sf, sf, sf}", "accuracy",
                     describe_estimate(&trend->accuracy), "reliability",
                     describe_estimate(&trend->reliability), "gap", describe_estimate(&trend->gap),
                     "first_released", trend->first_released, "last_released", trend->last_released,
                     "mean_released", trend->mean_released, "mean_accuracy", trend->mean_accuracy,
                     "mean_reliability", trend->mean_reliability);
}

json_t *describe_summary(const struct assessment *assessment)
{
    struct metric_set all = metric_set_all();
    json_t *summary =
        json_pack("{sI, so, sI, so, sb, sb}", "tasks", (json_int_t)assessment->tasks, "runs",
                  describe_counts(&assessment->runs), "runs_of_excluded_tasks",
                  (json_int_t)assessment->excluded_task_runs, "components",
                  describe_metric_set(&assessment->components), "partial", assessment->partial,
                  "has_partial_scores", assessment->has_partial_scores);
    describe_metrics(summary, assessment->metrics, &all);
    return summary;
}
