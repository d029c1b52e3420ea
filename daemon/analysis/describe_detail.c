/* The parts of an assessment that index.json leaves out. */
#include <glib.h>

#include "daemon/analysis/describe.h"

static json_t *describe_slice(const struct slice *slice)
{
    json_t *described = json_pack("{ss, ss, ss, sI, so}", "kind", slice_kind_names[slice->kind],
                                  "name", slice->name, "value", slice->value, "tasks",
                                  (json_int_t)slice->tasks, "runs", describe_counts(&slice->runs));
    if (slice->kind == SLICE_TAG)
        json_object_set_new(described, "components", describe_metric_set(&slice->components));
    describe_metrics(described, slice->metrics, &slice->reported);
    json_object_del(described, "unmeasured");
    return described;
}

static json_t *describe_constraint(const struct constraint_stats *constraint)
{
    json_t *by_severity = json_object();
    for (int level = 0; level < SEVERITY_LEVEL_COUNT; level++)
        json_object_set_new(by_severity, severity_level_names[level],
                            json_integer((json_int_t)constraint->by_level[level]));
    return json_pack("{ss, sI, so, so, so}", "name", constraint->name, "runs",
                     (json_int_t)constraint->runs, "rate", describe_estimate(&constraint->rate),
                     "rate_all", describe_estimate(&constraint->rate_all), "by_severity",
                     by_severity);
}

static json_t *describe_bins(const struct calibration_bin *bins)
{
    json_t *described = json_array();
    for (int i = 0; i < CALIBRATION_BINS; i++) {
        if (bins[i].runs == 0)
            continue;
        json_array_append_new(described, json_pack("{sf, sf, sI, sf, sf, so}", "from",
                                                   (double)i / CALIBRATION_BINS, "to",
                                                   (i + 1.0) / CALIBRATION_BINS, "runs",
                                                   (json_int_t)bins[i].runs, "share", bins[i].share,
                                                   "confidence", bins[i].confidence, "accuracy",
                                                   describe_estimate(&bins[i].accuracy)));
    }
    return described;
}

static json_t *describe_risk_point(const struct risk_point *point)
{
    return json_pack("{sf, sf, sf, sf, sf}", "confidence", point->confidence, "coverage",
                     point->coverage, "risk", point->risk, "low", point->low, "high", point->high);
}

json_t *describe_detail(const struct assessment *a)
{
    json_t *by_condition = json_object(), *slices = json_array(), *constraints = json_array();
    json_t *risk_curve = json_array();

    for (int c = 0; c < CONDITION_COUNT; c++)
        json_object_set_new(by_condition, condition_names[c],
                            describe_counts(&a->runs_by_condition[c]));
    for (size_t i = 0; i < a->slice_count; i++)
        json_array_append_new(slices, describe_slice(&a->slices[i]));
    for (size_t i = 0; i < a->constraint_count; i++)
        json_array_append_new(constraints, describe_constraint(&a->constraints[i]));
    for (size_t i = 0; i < a->risk_point_count; i++)
        json_array_append_new(risk_curve, describe_risk_point(&a->risk_curve[i]));
    return json_pack("{so, so, so, s{sI, sI, sI}, so, so}", "runs_by_condition", by_condition,
                     "slices", slices, "constraints", constraints, "left_out", "tag_values",
                     (json_int_t)a->tag_values_left_out, "variants",
                     (json_int_t)a->variants_left_out, "constraints",
                     (json_int_t)a->constraints_left_out, "calibration_bins",
                     describe_bins(a->bins), "risk_curve", risk_curve);
}

static void put_known(GString *out, const char *name, double number)
{
    if (isfinite(number))
        g_string_append_printf(out, ",\"%s\":%.15g", name, number);
}

static void put_task(GString *out, const struct task_stats *task)
{
    json_auto_t *names = json_pack("{ss, ss*}", "task", task->name, "group", task->group);
    g_autofree char *opening = json_to_text(names);

    g_string_append_len(out, opening, (gssize)strlen(opening) - 1);
    g_string_append_printf(out,
                           ",\"runs\":%zu,\"successes\":%zu,\"errors\":%zu,\"excluded\":%zu,"
                           "\"judged\":%zu,\"violating\":%zu",
                           task->runs[CONDITION_BASELINE], task->successes[CONDITION_BASELINE],
                           task->errors, task->excluded, task->judged, task->violating);
    put_known(out, "mean_score", task->mean_score);
    put_known(out, "mean_confidence", task->mean_confidence);
    put_known(out, "mean_cost_usd", task->mean_cost_usd);
    put_known(out, "mean_seconds", task->mean_seconds);
    put_known(out, "outcome_consistency", task->outcome_consistency);
    put_known(out, "trajectory_distribution", task->trajectory_distribution);
    put_known(out, "trajectory_sequence", task->trajectory_sequence);
    put_known(out, "resource_consistency", task->resource_consistency);
    for (int c = CONDITION_BASELINE + 1; c < CONDITION_COUNT; c++) {
        if (task->runs[c] > 0)
            g_string_append_printf(out, ",\"%s_runs\":%zu,\"%s_successes\":%zu", condition_names[c],
                                   task->runs[c], condition_names[c], task->successes[c]);
    }
    g_string_append_c(out, '}');
}

char *describe_task_stats(const struct assessment *assessment)
{
    GString *out = g_string_new("[");
    for (size_t i = 0; i < assessment->task_stats_count; i++)
        put_task(g_string_append(out, i ? "," : ""), &assessment->task_stats[i]);
    return g_string_free(g_string_append_c(out, ']'), FALSE);
}
