#include "daemon/analysis/benchmark_method.h"
#include "daemon/analysis/overall_figures.h"
#include "daemon/analysis/steps.h"
#include "embedded.h"

static bool load_profiles(PGconn *db, const char *boards, struct across *across, struct error *err)
{
    enum { LABELS, BYTES };
    g_autoptr(PGresult) rows =
        db_query_binary(db, sql_analysis_load_profiles, DB_ARGS(boards), NULL, err);

    for (int row = 0; rows && row < PQntuples(rows); row++) {
        json_auto_t *result = json_loads(PQgetvalue(rows, row, LABELS), 0, NULL);
        struct profile *profile =
            profile_decode(PQgetvalue(rows, row, BYTES), (size_t)PQgetlength(rows, row, BYTES));
        if (!profile)
            return error_set(err, ERR_DATABASE, "the stored figures of %s are damaged",
                             json_text_at(result, "benchmark"));
        across_add(across, result, profile);
    }
    return rows != NULL;
}

static char *describe_across(PGconn *db, const char *boards, struct error *err)
{
    struct across *across = across_new();
    json_auto_t *document = load_profiles(db, boards, across, err) ? across_describe(across) : NULL;
    across_free(across);
    return document ? json_to_text(document) : NULL;
}

static char *describe_method(const json_t *settings, struct error *err)
{
    struct rules *rules = rules_new(settings, NULL, err);
    json_auto_t *method = rules ? rules_describe_method(&rules->method) : NULL;
    rules_free(rules);
    return method ? json_to_text(method) : NULL;
}

bool step_snapshot(PGconn *db, const json_t *subject, struct refresh_outcome *made,
                   struct error *err)
{
    (void)subject;
    json_auto_t *next = db_json(db, sql_analysis_next_snapshot, DB_NO_ARGS, err);
    if (!json_is_object(next))
        return next != NULL;

    g_autofree char *boards = json_to_text(json_object_get(next, "boards"));
    g_autofree char *settings = json_to_text(json_object_get(next, "method"));
    g_autofree char *method = describe_method(json_object_get(next, "method"), err);
    g_autofree char *document = method ? describe_across(db, boards, err) : NULL;
    made->made_snapshot = true;
    return document &&
           db_run(db, sql_analysis_save_snapshot, DB_ARGS(settings, method, document, boards),
                  err) &&
           db_run(db, sql_analysis_thin_history, DB_NO_ARGS, err);
}
