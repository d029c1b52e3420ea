#include <string.h>

#include "daemon/analysis/compute/standings.h"
#include "daemon/analysis/refresh/steps.h"
#include "embedded.h"

struct saving {
    PGconn *db;
    struct standings *standings;
    json_t *ids; /* of each agent's assessment, by name */
    struct refresh_outcome *made;
};

static bool reuse_assessments(const struct saving *saving, struct error *err)
{
    enum { AGENT, KEY, ID, SUMMARY };
    const struct benchmark_samples *loaded = saving->standings->loaded;
    g_autoptr(PGresult) rows =
        db_query(saving->db, sql_analysis_newest_assessments, DB_ARGS(loaded->benchmark), err);

    for (int row = 0; rows && row < PQntuples(rows); row++) {
        const char *agent = PQgetvalue(rows, row, AGENT);
        size_t place;
        if (!benchmark_samples_find(loaded, agent, &place) ||
            strcmp(PQgetvalue(rows, row, KEY), saving->standings->agents[place].key) != 0)
            continue;
        saving->standings->agents[place].summary =
            json_loads(PQgetvalue(rows, row, SUMMARY), 0, NULL);
        json_object_set_new(saving->ids, agent, json_integer(db_integer(rows, row, ID)));
    }
    return rows != NULL;
}

static bool save_assessment(size_t place, void *context, struct error *err)
{
    const struct saving *saving = context;
    const struct benchmark_samples *loaded = saving->standings->loaded;
    const struct sampled_agent *agent = &loaded->agents[place];
    const struct standing *standing = &saving->standings->agents[place];
    g_autofree char *summary = json_to_text(standing->summary);
    json_t *id = db_json(saving->db, sql_analysis_save_assessment,
                         DB_ARGS(loaded->benchmark, agent->name, standing->key, summary,
                                 standing->detail, standing->task_stats, agent->run_overview),
                         err);
    saving->made->assessments++;
    return id && json_object_set_new(saving->ids, agent->name, id) == 0;
}

static char *describe_entries(const struct saving *saving)
{
    json_auto_t *entries = json_array();
    json_t *result;
    size_t i;

    json_array_foreach (json_object_get(saving->standings->overview, "results"), i, result)
        json_array_append_new(entries,
                              json_pack("{sO, sO, sO*}", "id",
                                        json_object_get(saving->ids, json_text_at(result, "agent")),
                                        "rank", json_object_get(result, "rank"), "unranked",
                                        json_object_get(result, "unranked")));
    return json_to_text(entries);
}

static bool save_profiles(const struct saving *saving, int64_t board, struct error *err)
{
    const json_t *results = json_object_get(saving->standings->overview, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const struct standing *standing =
            &saving->standings->agents[saving->standings->ranking->order[i]];
        json_auto_t *labels = json_copy((json_t *)result);
        json_object_del(labels, "metrics");
        json_object_del(labels, "unmeasured");

        g_autofree char *text = json_to_text(labels);
        g_autoptr(GBytes) bytes = profile_encode(standing->profile);
        g_autoptr(PGresult) saved =
            db_query_binary(saving->db, sql_analysis_save_profile,
                            DB_ARGS(DB_INTEGER(board), json_text_at(result, "agent"), text),
                            (GBytes *[]){bytes, NULL}, err);
        if (!saved)
            return false;
    }
    return true;
}

static bool save_board(const struct saving *saving, struct error *err)
{
    const struct standings *standings = saving->standings;
    const struct benchmark_samples *loaded = standings->loaded;
    g_autofree char *method = json_to_text(json_object_get(loaded->settings, "method"));
    g_autofree char *description = json_to_text(json_object_get(standings->overview, "benchmark"));
    g_autofree char *overview = json_to_text(standings->overview);
    g_autofree char *entries = describe_entries(saving);
    json_auto_t *id = db_json(saving->db, sql_analysis_save_board,
                              DB_ARGS(loaded->benchmark, loaded->key, method, description, overview,
                                      standings->comparisons, entries),
                              err);
    saving->made->boards++;
    return id && save_profiles(saving, json_integer_value(id), err);
}

static bool make_board(PGconn *db, const struct benchmark_samples *loaded,
                       struct refresh_outcome *made, struct error *err)
{
    json_auto_t *ids = json_object();
    struct saving saving = {db, standings_new(loaded), ids, made};
    bool saved = reuse_assessments(&saving, err) &&
                 standings_compute(saving.standings, save_assessment, &saving, err) &&
                 save_board(&saving, err);
    standings_free(saving.standings);
    return saved;
}

bool step_board(PGconn *db, const json_t *subject, struct refresh_outcome *made, struct error *err)
{
    const char *benchmark = json_text_at(subject, "benchmark");
    json_auto_t *stale = db_json(db, sql_analysis_stale_boards, DB_ARGS(benchmark), err);
    if (json_array_size(stale) == 0)
        return stale != NULL;

    struct benchmark_samples *loaded =
        benchmark_samples_load(db, benchmark, &(struct scope){0}, err);
    bool done = loaded && (loaded->count == 0 || make_board(db, loaded, made, err));
    benchmark_samples_free(loaded);
    return done;
}
