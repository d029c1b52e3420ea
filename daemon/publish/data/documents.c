#include "daemon/publish/data/documents.h"

#include "daemon/publish/data/describe.h"
#include "daemon/publish/data/describe_diagnosis.h"

json_t *describe_measured(const struct estimate metrics[METRIC_COUNT])
{
    json_t *measured = json_object();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!metrics[m].unmeasured)
            json_object_set_new(measured, metric_catalog[m].name, describe_estimate(&metrics[m]));
    }
    return measured;
}

static json_t *describe_unmeasured(const struct result *result)
{
    json_t *reasons = json_object();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (result->reported.has[m] && !result_has(result, m))
            json_object_set_new(reasons, metric_catalog[m].name,
                                json_string(result->metrics[m].unmeasured));
    }
    return reasons;
}

static json_t *describe_rank(const struct rank *rank)
{
    if (rank->value == 0)
        return json_null();
    return json_pack("{sI, sI, sI, sI, sI}", "value", (json_int_t)rank->value, "low",
                     (json_int_t)rank->low, "high", (json_int_t)rank->high, "group",
                     (json_int_t)rank->group + 1, "group_size", (json_int_t)rank->group_size);
}

json_t *describe_assessed(const struct result *result)
{
    bool is_mean = !result->benchmark;
    return json_pack(
        "{sI, so*, so*, so, sb, so*, so, so}", "tasks", (json_int_t)result->tasks, "runs",
        is_mean ? NULL : describe_counts(&result->runs), "runs_of_excluded_tasks",
        is_mean ? NULL : json_integer((json_int_t)result->excluded_task_runs), "components",
        describe_metric_set(&result->components), "partial", result->partial, "has_partial_scores",
        is_mean ? NULL : json_boolean(result->has_partial_scores), "metrics",
        describe_measured(result->metrics), "unmeasured", describe_unmeasured(result));
}

static json_t *describe_attribution(const struct attribution *attribution)
{
    json_t *described = json_array();
    for (size_t i = 0; i < attribution->count; i++) {
        const struct attribution_row *row = &attribution->rows[i];
        json_array_append_new(
            described,
            json_pack("{ss, ss, ss?, sI, sf}", "field", credited_field_names[row->credit.field],
                      "annotator", row->credit.annotator, "method", row->credit.method, "runs",
                      (json_int_t)row->runs, "share", attribution_share(attribution, row)));
    }
    return described;
}

static json_t *describe_left_out(const struct result *mean)
{
    json_t *described = json_array();
    for (size_t i = 0; i < mean->left_out_count; i++)
        json_array_append_new(described,
                              json_pack("{ss, ss}", "benchmark", mean->left_out[i].benchmark,
                                        "reason", mean->left_out[i].reason));
    return described;
}

json_t *describe_result(const struct result *result)
{
    json_t *described = json_pack(
        "{ss, ss*, so*, sO, sb, so, so, ss*}", "agent", result->agent, "benchmark",
        result->benchmark, "benchmarks", result->benchmark ? NULL : json_texts(result->benchmarks),
        "details", result->details.all, "simulated", result->simulated, "adjustments",
        json_texts(result->adjustments), "rank", describe_rank(&result->rank), "unranked",
        result_is_ranked(result) ? NULL : result->rank.unranked);
    json_object_update_new(described, describe_assessed(result));
    if (result->accuracy_rank.value > 0)
        json_object_set_new(described, "accuracy_rank", describe_rank(&result->accuracy_rank));
    if (result->benchmark)
        json_object_set_new(described, "attribution", describe_attribution(&result->attribution));
    else
        json_object_set_new(described, "left_out", describe_left_out(result));
    return described;
}

static json_t *describe_trend(const struct release_trend *trend)
{
    const struct trend *fit = &trend->fit;
    if (fit->unmeasured)
        return json_pack("{ss}", "unmeasured", fit->unmeasured);
    return json_pack(
        "{so, so, so, sf, sf, sf, sf, sf, so}", "accuracy", describe_estimate(&fit->accuracy),
        "reliability", describe_estimate(&fit->reliability), "gap", describe_estimate(&fit->gap),
        "first_released", fit->first_released, "last_released", fit->last_released, "mean_released",
        fit->mean_released, "mean_accuracy", fit->mean_accuracy, "mean_reliability",
        fit->mean_reliability, "agents", json_texts(trend->agents));
}

static json_t *describe_benchmark(const struct benchmark *benchmark)
{
    json_t *weights = json_object();
    for (int w = 0; w < WEIGHT_COUNT; w++) {
        if (benchmark->weights[w] != 1)
            json_object_set_new(weights, weight_names[w], json_real(benchmark->weights[w]));
    }
    return json_pack("{ss, sb, so, sb, so, so, so, sI, sI, so}", "name", benchmark->name, "hidden",
                     benchmark->hidden, "resources", json_texts(benchmark->resources),
                     "resources_pinned", benchmark->resources_pinned, "weights", weights,
                     "excluded_tasks", json_texts(benchmark->excluded_tasks), "adjustments",
                     json_texts(benchmark->adjustments), "agents", (json_int_t)benchmark->agents,
                     "tasks", (json_int_t)benchmark->tasks, "trend",
                     describe_trend(&benchmark->trend));
}

static json_t *describe_filters(const struct run_filter *filter)
{
    if (!run_filter_is_set(filter))
        return NULL;
    return json_pack("{ss*, ss*, ss*, ss*, ss*}", "since", filter->since, "until", filter->until,
                     "only_batch", filter->batch, "tasks_since", filter->tasks_since, "tasks_until",
                     filter->tasks_until);
}

json_t *describe_head(const struct index *index)
{
    json_t *incomplete = index->rejected_records
                             ? json_pack("{sI}", "rejected", (json_int_t)index->rejected_records)
                             : NULL;
    return json_pack("{so, so*, so*}", "method", describe_method(&index->method), "filters",
                     describe_filters(&index->filter), "incomplete", incomplete);
}

json_t *describe_untimed_benchmarks(const struct index *index)
{
    json_t *described = index->untimed_count ? json_array() : NULL;
    for (size_t i = 0; i < index->untimed_count; i++)
        json_array_append_new(described, json_pack("{ss, sI}", "name", index->untimed[i].name,
                                                   "runs", (json_int_t)index->untimed[i].runs));
    return described;
}

/* Takes over the value. */
static void append_json(GString *out, const char *before, json_t *value)
{
    g_autofree char *text = json_to_text(value);
    g_string_append(g_string_append(out, before), text);
    json_decref(value);
}

/* To an open array. */
static void append_results(GString *out, struct results results)
{
    for (size_t i = 0; i < results.count; i++)
        append_json(out, out->str[out->len - 1] == '[' ? "" : ",",
                    describe_result(&results.items[i]));
}

GString *text_of_index(const struct index *index)
{
    json_t *head =
        json_pack("{si, so, ss}", "schema_version", DOCUMENT_SCHEMA_VERSION, "snapshot",
                  describe_snapshot(index->snapshot), "generated_at", index->generated_at);
    json_t *benchmarks = json_array();
    GString *out = g_string_new(NULL);

    for (size_t b = 0; b < index->benchmark_count; b++)
        json_array_append_new(benchmarks, describe_benchmark(&index->benchmarks[b]));
    json_object_update_new(head, describe_head(index));
    json_object_update_new(head,
                           json_pack("{so*, so}", "untimed_benchmarks",
                                     describe_untimed_benchmarks(index), "benchmarks", benchmarks));
    append_json(out, "", head);
    g_string_append(g_string_truncate(out, out->len - 1), ",\"results\":[");
    for (size_t b = 0; b < index->benchmark_count; b++)
        append_results(out, index->benchmarks[b].results);
    append_results(g_string_append(out, "],\"overall\":["), index->overall.results);
    append_json(out, "],\"trend\":", describe_trend(&index->overall.trend));
    return g_string_append_c(out, '}');
}

json_t *document_of_index(const struct index *index)
{
    g_autoptr(GString) text = text_of_index(index);
    return json_loadb(text->str, text->len, 0, NULL);
}

/* What each of a benchmark's documents starts with. */
static json_t *start_document(const struct benchmark *benchmark)
{
    json_t *simulated = json_array();
    for (size_t i = 0; i < benchmark->results.count; i++) {
        if (benchmark->results.items[i].simulated)
            json_array_append_new(simulated, json_string(benchmark->results.items[i].agent));
    }
    return json_pack("{si, ss, so, so}", "schema_version", DOCUMENT_SCHEMA_VERSION, "benchmark",
                     benchmark->name, "simulated_agents", simulated, "adjustments",
                     json_texts(benchmark->adjustments));
}

static json_t *describe_pair(const struct pair *pair)
{
    json_t *metrics = json_object();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!pair->metrics[m].change.unmeasured)
            json_object_set_new(metrics, metric_catalog[m].name,
                                describe_difference(&pair->metrics[m]));
    }
    return json_pack("{ss, ss, sI, so, ss, ss*, so}", "a", pair->a, "b", pair->b, "tasks",
                     (json_int_t)pair->tasks, "components", describe_metric_set(&pair->components),
                     "verdict", verdict_names[pair->verdict], "withheld", pair->withheld, "metrics",
                     metrics);
}

json_t *document_of_comparisons(const struct benchmark *benchmark,
                                const struct comparisons *comparisons)
{
    json_t *document = start_document(benchmark);
    json_t *pairs = json_array_at(document, "pairs");
    json_t *leads = json_object_at(document, "surely_better");

    for (size_t i = 0; i < comparisons->pair_count; i++)
        json_array_append_new(pairs, describe_pair(&comparisons->pairs[i]));
    for (size_t i = 0; i < comparisons->lead_count; i++)
        json_object_set_new(leads, comparisons->leads[i].agent,
                            json_texts(comparisons->leads[i].over));
    for (size_t i = 0; i < comparisons->lead_count && results_go_by_accuracy(benchmark->results);
         i++)
        json_object_set_new(json_object_at(document, "surely_more_accurate"),
                            comparisons->leads[i].agent,
                            json_texts(comparisons->leads[i].over_on_accuracy));
    return document;
}

json_t *document_of_audit(const struct benchmark *benchmark, const struct diagnosis *diagnosis)
{
    json_t *document = start_document(benchmark);
    json_object_set_new(document, "findings", describe_findings(diagnosis->findings));
    return document;
}

static json_t *describe_point(const struct history_point *point)
{
    json_t *metrics = json_object();
    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct estimate *estimate = &point->metrics[m];
        if (!estimate->unmeasured)
            json_object_set_new(metrics, metric_catalog[m].name,
                                json_pack("{sf, so, so}", "value", estimate->value, "low",
                                          json_number_or_null(estimate->low), "high",
                                          json_number_or_null(estimate->high)));
    }
    return json_pack("{sI, ss, sI, sI, so, so, so, sb, so}", "snapshot",
                     (json_int_t)point->snapshot, "at", point->at, "tasks",
                     (json_int_t)point->tasks, "runs", (json_int_t)point->runs, "components",
                     describe_metric_set(&point->components), "method",
                     describe_method(&point->method), "adjustments", json_texts(point->adjustments),
                     "withdrawn", point->withdrawn, "metrics", metrics);
}

json_t *document_of_history(const struct benchmark *benchmark, const struct history *history)
{
    json_t *document = start_document(benchmark), *agents = json_object_at(document, "history");
    for (size_t r = 0; r < history->count; r++) {
        json_t *points = json_array_at(agents, history->results[r].agent);
        for (size_t i = 0; i < history->results[r].count; i++)
            json_array_append_new(points, describe_point(&history->results[r].points[i]));
    }
    return document;
}
