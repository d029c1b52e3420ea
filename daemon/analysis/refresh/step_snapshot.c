#include "daemon/analysis/compute/overall_figures.h"
#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "embedded.h"

static bool load_profiles(PGconn *db, const char *boards, struct overall_figures *figures,
                          struct error *err)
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
        overall_figures_add(figures, result, profile);
    }
    return rows != NULL;
}

static char *describe_overall_figures(PGconn *db, const char *boards, struct error *err)
{
    struct overall_figures *figures = overall_figures_new();
    json_auto_t *document =
        load_profiles(db, boards, figures, err) ? overall_figures_describe(figures) : NULL;
    overall_figures_free(figures);
    return document ? json_to_text(document) : NULL;
}

static char *method_text(const json_t *settings, struct error *err)
{
    struct benchmark_method *configured = benchmark_method_new(settings, NULL, err);
    json_auto_t *method = configured ? describe_method(&configured->method) : NULL;
    benchmark_method_free(configured);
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
    g_autofree char *method = method_text(json_object_get(next, "method"), err);
    g_autofree char *document = method ? describe_overall_figures(db, boards, err) : NULL;
    made->made_snapshot = true;
    return document &&
           db_run(db, sql_analysis_save_snapshot, DB_ARGS(settings, method, document, boards),
                  err) &&
           db_run(db, sql_analysis_thin_history, DB_NO_ARGS, err);
}
