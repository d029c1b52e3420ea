#include "daemon/analysis/samples/available_metrics.h"

#include "daemon/analysis/describe.h"
#include "daemon/analysis/samples/reduce.h"
#include "embedded.h"

static void add_measurable(json_t *result, const struct sample *sample)
{
    struct method method = method_default();
    method.replicates = METHOD_MIN_REPLICATES;
    struct bootstrap *bootstrap = bootstrap_new(json_text_at(result, "benchmark"), &method);
    struct assessment *assessment = assess(sample, &method, bootstrap);
    struct metric_set measured;

    for (int m = 0; m < METRIC_COUNT; m++)
        measured.has[m] = !assessment->metrics[m].unmeasured;
    json_object_update_new(result, describe_summary(assessment));
    json_object_set_new(result, "metrics", describe_metric_set(&measured));
    assessment_free(assessment);
    bootstrap_free(bootstrap);
}

json_t *available_metrics_describe(PGconn *db, const json_t *names, struct error *err)
{
    g_autofree char *logged = json_to_text(names);
    json_auto_t *results = db_json(db, sql_analysis_published_names, DB_ARGS(logged), err);
    json_t *result;
    size_t i;

    json_array_foreach (results, i, result) {
        struct run_query query = {json_text_at(result, "benchmark"), json_text_at(result, "agent")};
        struct reduction reduction;
        if (!reduce(db, &query, &reduction, err))
            return NULL;
        add_measurable(result, reduction.sample);
        reduction_clear(&reduction);
    }
    return json_incref(results);
}
