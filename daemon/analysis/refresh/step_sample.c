#include "daemon/analysis/builds/window.h"
#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/samples/reduce.h"
#include "embedded.h"

static bool save(PGconn *db, struct refresh_subject subject, const char *version,
                 const struct reduction *reduction, struct error *err)
{
    g_autoptr(PGresult) saved =
        db_query_binary(db, sql_analysis_save_sample,
                        DB_ARGS(subject.benchmark, subject.agent, version, formula_version,
                                DB_INTEGER(reduction->runs), reduction->digest),
                        (GBytes *[]){reduction->run_overview, reduction->bytes, NULL}, err);
    return saved != NULL;
}

/* The version is read before the runs, so that a run which arrives meanwhile leaves it stale. */
bool step_sample(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                 struct error *err)
{
    enum { RUNS_VERSION, WINDOW };
    g_autoptr(PGresult) stale =
        db_query(db, sql_analysis_stale_version,
                 DB_ARGS(subject.benchmark, subject.agent, formula_version), err);
    if (!stale || PQntuples(stale) == 0)
        return stale != NULL;

    g_autoptr(Arena) arena = arena_new();
    struct run_query query = {subject.benchmark, subject.agent};
    struct reduction reduction = {0};
    struct window window;
    bool saved = window_parse(PQgetisnull(stale, 0, WINDOW) ? NULL : PQgetvalue(stale, 0, WINDOW),
                              &window, err) &&
                 window_apply(db, window, &query, arena, err) &&
                 reduce(db, &query, &reduction, err) &&
                 save(db, subject, PQgetvalue(stale, 0, RUNS_VERSION), &reduction, err);
    reduction_clear(&reduction);
    made->samples += saved;
    return saved;
}
