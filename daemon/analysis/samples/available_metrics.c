#include "daemon/analysis/samples/available_metrics.h"

#include "daemon/analysis/samples/reduce.h"
#include "daemon/analysis/stored/layouts.h"
#include "embedded.h"

static bool measure(PGconn *db, struct result *result, struct arena *arena, struct error *err)
{
    struct sample *sample =
        reduce_to_sample(db, &(struct run_query){result->benchmark, result->agent}, err);
    if (!sample)
        return false;

    struct method method = method_default();
    method.replicates = METHOD_MIN_REPLICATES;
    struct bootstrap *bootstrap = bootstrap_new(result->benchmark, &method);
    struct assessment *assessment = assess(sample, &method, bootstrap);

    result_take_assessment(result, sample, assessment);
    codec_keep(layout_result, result, arena);
    assessment_free(assessment);
    bootstrap_free(bootstrap);
    sample_free(sample);
    return true;
}

const struct available_metrics *available_metrics_find(PGconn *db, const json_t *names,
                                                       size_t *count, struct arena *arena,
                                                       struct error *err)
{
    enum { AGENT, BENCHMARK, DETAILS, RUNS_READ };
    g_autofree char *logged = json_to_text(names);
    g_autoptr(PGresult) rows = db_query(db, sql_analysis_published_names, DB_ARGS(logged), err);
    if (!rows)
        return NULL;

    *count = (size_t)PQntuples(rows);
    struct available_metrics *found = ARENA_ARRAY(arena, struct available_metrics, *count);
    for (int row = 0; row < PQntuples(rows); row++) {
        json_auto_t *details = json_loads(PQgetvalue(rows, row, DETAILS), 0, NULL);
        found[row].runs_read = (size_t)db_integer(rows, row, RUNS_READ);
        found[row].result.agent = PQgetvalue(rows, row, AGENT);
        found[row].result.benchmark = PQgetvalue(rows, row, BENCHMARK);
        found[row].result.details = agent_details_of(details);
        if (!measure(db, &found[row].result, arena, err))
            return NULL;
    }
    return found;
}
