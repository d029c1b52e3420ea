#include "daemon/analysis/preference/ratings.h"
#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/wire.h"
#include "embedded.h"

/* The version is read before the votes, so that a vote which arrives meanwhile leaves it stale. */
bool step_ratings(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                  struct error *err)
{
    enum { BENCHMARK, AGENT, WANTED, METHOD_SECTION };
    (void)made;
    g_autoptr(PGresult) stale = db_query_binary(
        db, sql_votes_stale, DB_ARGS(subject.benchmark, formula_version), NULL, err);
    if (!stale || PQntuples(stale) == 0)
        return stale != NULL;

    g_autoptr(Arena) arena = arena_new();
    json_auto_t *section = json_loads(PQgetvalue(stale, 0, METHOD_SECTION), 0, NULL);
    struct preferences preferences;
    if (!ratings_compute(db, &(struct vote_query){subject.benchmark, NULL, section}, &preferences,
                         arena, err))
        return false;

    g_autoptr(GBytes) figures = codec_encode(layout_preferences, &preferences);
    g_autoptr(PGresult) saved =
        db_query_binary(db, sql_votes_save_ratings,
                        DB_ARGS(subject.benchmark, wire_text(stale, 0, WANTED), formula_version),
                        (GBytes *[]){figures, NULL}, err);
    return saved != NULL;
}
