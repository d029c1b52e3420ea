#include <string.h>

#include "daemon/analysis/compute/standings.h"
#include "daemon/analysis/exposure/exposure.h"
#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/wire.h"
#include "embedded.h"

struct saving {
    PGconn *db;
    const PGresult *earlier; /* the results of the benchmark's newest board */
    struct arena *arena;
    struct refresh_outcome *made;
};

static bool find_assessment(const char *agent, const char *key, struct result *result,
                            void *context)
{
    enum { AGENT, KEY, RESULT };
    const struct saving *saving = context;
    struct error damaged;

    for (int row = 0; row < PQntuples(saving->earlier); row++) {
        if (strcmp(wire_text(saving->earlier, row, KEY), key) == 0 &&
            strcmp(wire_text(saving->earlier, row, AGENT), agent) == 0)
            return stored_decode(layout_result, result, saving->earlier, row, RESULT, saving->arena,
                                 &damaged);
    }
    return false;
}

static bool save_assessment(struct result *result, const char *key,
                            const struct encoded_detail *detail, void *context, struct error *err)
{
    const struct saving *saving = context;
    g_autoptr(GBytes) figures = codec_encode(layout_result, result);
    g_autoptr(PGresult) saved = db_query_binary(
        saving->db, sql_analysis_save_assessment, DB_ARGS(key),
        (GBytes *[]){figures, detail->breakdown, detail->tasks, detail->run_overview, NULL}, err);
    if (!saved)
        return false;
    result->assessment = wire_integer(saved, 0, 0, 0);
    saving->made->assessments++;
    return true;
}

static bool save_profiles(PGconn *db, const struct standings *standings, int64_t board,
                          struct error *err)
{
    for (size_t i = 0; i < standings->benchmark.results.count; i++) {
        g_autoptr(GBytes) summary = profile_encode_summary(standings->profiles[i]);
        g_autoptr(GBytes) bytes = profile_encode(standings->profiles[i]);
        g_autoptr(PGresult) saved = db_query_binary(db, sql_analysis_save_profile,
                                                    DB_ARGS(DB_INTEGER(board), DB_INTEGER(i + 1)),
                                                    (GBytes *[]){summary, bytes, NULL}, err);
        if (!saved)
            return false;
    }
    return true;
}

static bool save_board(PGconn *db, const struct benchmark_samples *loaded,
                       const struct standings *standings, struct error *err)
{
    g_autoptr(GBytes) board = codec_encode(layout_board, &standings->benchmark);
    g_autoptr(GBytes) comparisons = codec_encode(layout_comparisons, &standings->comparisons);
    g_autoptr(GBytes) diagnosis = codec_encode(layout_diagnosis, &standings->diagnosis);
    g_autoptr(PGresult) saved = db_query_binary(
        db, sql_analysis_save_board, DB_ARGS(loaded->key, formula_version, loaded->method_section),
        (GBytes *[]){board, comparisons, diagnosis, NULL}, err);
    int64_t id = saved ? wire_integer(saved, 0, 0, 0) : 0;
    return saved && save_profiles(db, standings, id, err) && exposures_save(db, loaded, id, err);
}

static bool make_board(PGconn *db, const struct benchmark_samples *loaded,
                       struct refresh_outcome *made, struct error *err)
{
    g_autoptr(PGresult) earlier =
        db_query_binary(db, sql_analysis_newest_assessments, DB_ARGS(loaded->benchmark), NULL, err);
    if (!earlier)
        return false;

    g_autoptr(Arena) arena = arena_new();
    struct saving saving = {db, earlier, arena, made};
    struct standings *standings = standings_compute(
        loaded, &(struct assessment_store){find_assessment, save_assessment, &saving}, err);
    bool saved = standings && save_board(db, loaded, standings, err);
    standings_free(standings);
    made->boards += saved;
    return saved;
}

bool step_board(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                struct error *err)
{
    g_autoptr(PGresult) stale =
        db_query(db, sql_analysis_stale_boards, DB_ARGS(subject.benchmark, formula_version), err);
    if (!stale || PQntuples(stale) == 0)
        return stale != NULL;

    struct benchmark_samples *loaded =
        benchmark_samples_load(db, subject.benchmark, &(struct scope){0}, err);
    bool done = loaded && (loaded->count == 0 || make_board(db, loaded, made, err));
    benchmark_samples_free(loaded);
    return done;
}
