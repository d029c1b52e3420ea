#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/samples/reduce.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "embedded.h"

static bool save(PGconn *db, struct refresh_subject subject, const char *version,
                 const struct reduction *reduction, struct error *err)
{
    g_autoptr(PGresult) saved = db_query_binary(
        db, sql_analysis_save_sample,
        DB_ARGS(subject.benchmark, subject.agent, version, formula_version,
                DB_INTEGER(reduction->runs), reduction->digest),
        (GBytes *[]){reduction->run_overview, reduction->bytes, reduction->diagnosis, NULL}, err);
    if (!saved || json_object_size(reduction->unstored_signs) == 0)
        return saved != NULL;
    g_autofree char *signs = json_to_text(reduction->unstored_signs);
    return db_run(db, sql_analysis_keep_signs, DB_ARGS(signs), err);
}

/* The version is read before the runs, so that a run which arrives meanwhile leaves it stale. */
bool step_sample(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                 struct error *err)
{
    enum { RUNS_VERSION, SECTION };
    g_autoptr(PGresult) stale =
        db_query(db, sql_analysis_stale_version,
                 DB_ARGS(subject.benchmark, subject.agent, formula_version), err);
    if (!stale || PQntuples(stale) == 0)
        return stale != NULL;

    json_auto_t *section = json_loads(PQgetvalue(stale, 0, SECTION), 0, NULL);
    struct benchmark_method *configured = benchmark_method_new(NULL, section, err);
    g_autoptr(Arena) arena = arena_new();
    struct run_query query = {subject.benchmark, subject.agent};
    struct reduction reduction = {0};
    bool saved = configured && window_apply(db, configured->window, &query, arena, err) &&
                 reduce(db, &query, configured->method.excluded_tasks, &reduction, err) &&
                 save(db, subject, PQgetvalue(stale, 0, RUNS_VERSION), &reduction, err);
    reduction_clear(&reduction);
    benchmark_method_free(configured);
    made->samples += saved;
    return saved;
}
