#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/samples/reduce.h"
#include "embedded.h"

static bool save(PGconn *db, const struct run_query *query, const char *version,
                 const struct reduction *reduction, struct error *err)
{
    g_autoptr(PGresult) saved = db_query_binary(db, sql_analysis_save_sample,
                                                DB_ARGS(query->benchmark, query->agent, version,
                                                        DB_INTEGER(reduction->runs),
                                                        reduction->digest, reduction->run_overview),
                                                (GBytes *[]){reduction->bytes, NULL}, err);
    return saved != NULL;
}

/* The version is read before the runs, so that a run which arrives meanwhile leaves it stale. */
bool step_sample(PGconn *db, const json_t *subject, struct refresh_outcome *made, struct error *err)
{
    struct run_query query = {json_text_at(subject, "benchmark"), json_text_at(subject, "agent")};
    json_auto_t *version =
        db_json(db, sql_analysis_stale_version, DB_ARGS(query.benchmark, query.agent), err);
    if (!json_is_string(version))
        return version != NULL;

    struct reduction reduction;
    bool saved = reduce(db, &query, &reduction, err) &&
                 save(db, &query, json_string_value(version), &reduction, err);
    reduction_clear(&reduction);
    made->samples += saved;
    return saved;
}
