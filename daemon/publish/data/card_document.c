/* The JSON file of a result's card. */
#include "daemon/publish/data/describe.h"
#include "daemon/publish/data/describe_diagnosis.h"
#include "daemon/publish/data/documents.h"
#include "daemon/publish/data/task_columns.h"

static json_t *describe_slice(const struct slice *slice)
{
    return json_pack("{ss, ss, ss, sI, so, so*, so}", "kind", slice_kind_names[slice->kind], "name",
                     slice->name, "value", slice->value, "tasks", (json_int_t)slice->tasks, "runs",
                     describe_counts(&slice->runs), "components",
                     slice->kind == SLICE_TAG ? describe_metric_set(&slice->components) : NULL,
                     "metrics", describe_measured(slice->metrics));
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

static json_t *describe_task(const struct task_stats *task)
{
    json_t *described = json_pack("{ss, ss*}", "task", task->name, "group", task->group);
    for (const struct task_column *column = task_columns; column->name; column++) {
        double value = task_column_value(column, task);
        if (!isnan(value))
            json_object_set_new(described, column->name,
                                column->is_count ? json_integer((json_int_t)value)
                                                 : json_real(value));
    }
    json_object_set_new(described, "pending", json_integer((json_int_t)task->pending));
    return described;
}

static json_t *describe_breakdown(const struct assessment *a)
{
    json_t *by_condition = json_object(), *slices = json_array(), *constraints = json_array();
    json_t *risk_curve = json_array(), *tasks = json_array();

    for (int c = 0; c < CONDITION_COUNT; c++)
        json_object_set_new(by_condition, condition_names[c],
                            describe_counts(&a->runs_by_condition[c]));
    for (size_t i = 0; i < a->slice_count; i++)
        json_array_append_new(slices, describe_slice(&a->slices[i]));
    for (size_t i = 0; i < a->constraint_count; i++)
        json_array_append_new(constraints, describe_constraint(&a->constraints[i]));
    for (size_t i = 0; i < a->risk_point_count; i++)
        json_array_append_new(risk_curve, describe_risk_point(&a->risk_curve[i]));
    for (size_t i = 0; i < a->task_stats_count; i++)
        json_array_append_new(tasks, describe_task(&a->task_stats[i]));
    return json_pack("{so, so, so, s{sI, sI, sI}, so, so, so}", "runs_by_condition", by_condition,
                     "slices", slices, "constraints", constraints, "left_out", "tag_values",
                     (json_int_t)a->tag_values_left_out, "variants",
                     (json_int_t)a->variants_left_out, "constraints",
                     (json_int_t)a->constraints_left_out, "calibration_bins",
                     describe_bins(a->bins), "risk_curve", risk_curve, "task_stats", tasks);
}

static json_t *describe_outcomes(const struct task_outcomes *outcomes)
{
    json_t *described = json_object();
    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (outcomes->letters[c])
            json_object_set_new(described, condition_names[c], json_string(outcomes->letters[c]));
    }
    return described;
}

static json_t *describe_trajectories(struct common_trajectories trajectories)
{
    json_t *described = json_array();
    for (size_t i = 0; i < trajectories.count; i++) {
        const struct common_trajectory *t = &trajectories.items[i];
        json_array_append_new(described,
                              json_pack("{sI, sI, so}", "runs", (json_int_t)t->runs, "length",
                                        (json_int_t)t->length, "actions", json_texts(t->actions)));
    }
    return described;
}

static json_t *describe_flaky_task(const struct flaky_task *flaky)
{
    return json_pack("{ss, so, so}", "task", flaky->task, "passing",
                     describe_trajectories(flaky->passing), "failing",
                     describe_trajectories(flaky->failing));
}

json_t *describe_sources(const struct run_overview *overview)
{
    json_t *described = json_array();
    for (size_t i = 0; i < overview->source_count; i++) {
        const struct run_source *s = &overview->sources[i];
        json_array_append_new(described, json_pack("{sI, sI, ss, ss?, ss?, ss}", "id",
                                                   (json_int_t)s->id, "runs", (json_int_t)s->runs,
                                                   "name", s->name, "format", s->format, "digest",
                                                   s->digest, "received_at", s->received_at));
    }
    return described;
}

static json_t *describe_overview(const struct run_overview *overview)
{
    json_t *outcomes = json_object(), *flaky = json_array();

    for (size_t i = 0; i < overview->task_count; i++)
        json_object_set_new(outcomes, overview->outcomes[i].task,
                            describe_outcomes(&overview->outcomes[i]));
    for (size_t i = 0; i < overview->flaky_count; i++)
        json_array_append_new(flaky, describe_flaky_task(&overview->flaky[i]));
    return json_pack("{so, so, ss?, ss?, sI, so}", "outcomes", outcomes, "flaky", flaky,
                     "first_finished_at", overview->first_finished_at, "last_finished_at",
                     overview->last_finished_at, "source_count", (json_int_t)overview->all_sources,
                     "sources", describe_sources(overview));
}

json_t *document_of_card(const struct index *index, const struct result *result,
                         const struct result_detail *detail)
{
    json_t *document = json_pack("{si}", "schema_version", DOCUMENT_SCHEMA_VERSION);
    json_object_update_new(document, describe_head(index));
    json_object_update_new(document, describe_result(result));
    json_object_update_new(document, describe_breakdown(&detail->breakdown));
    json_object_update_new(document, describe_overview(&detail->overview));
    json_object_set_new(
        document, "causes",
        describe_causes(diagnosis_failures(detail->diagnosis, result->agent)->kinds));
    return document;
}
