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
    g_autoptr(PGresult) stale =
        db_query(db, sql_analysis_stale_version,
                 DB_ARGS(subject.benchmark, subject.agent, formula_version), err);
    if (!stale || PQntuples(stale) == 0)
        return stale != NULL;

    struct reduction reduction;
    bool saved =
        reduce(db, &(struct run_query){subject.benchmark, subject.agent}, &reduction, err) &&
        save(db, subject, PQgetvalue(stale, 0, 0), &reduction, err);
    reduction_clear(&reduction);
    made->samples += saved;
    return saved;
}
