#include "daemon/analysis/builds/stored_builds.h"

#include "daemon/analysis/builds/build_samples.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/analysis/stored/layouts.h"
#include "embedded.h"
#include "metrics/compare/board.h"
#include "metrics/measure/composite.h"

struct updater {
    PGconn *db;
    const struct builds_request *request;
    struct arena *arena;
    struct build_listing listing;
    struct build *builds;        /* one for each that is listed */
    GHashTable *stored;          /* a name to its struct build from before */
    struct bootstrap *bootstrap; /* made when it is first needed */
};

bool builds_load(PGconn *db, const char *benchmark, const char *agent, struct builds *out,
                 struct arena *arena, struct error *err)
{
    g_autoptr(PGresult) row =
        db_query_binary(db, sql_builds_load, DB_ARGS(benchmark, agent), NULL, err);
    return row && stored_decode(layout_builds, out, row, 0, 0, arena, err);
}

/* NULL when the build is new, or its runs or the settings have changed. */
static const struct build *still_stored(const struct updater *updater, size_t place)
{
    const struct build *build = &updater->builds[place];
    const struct build *stored = g_hash_table_lookup(updater->stored, build->name);
    return stored && g_str_equal(stored->key, build->key) ? stored : NULL;
}

static struct sample *sample_of(const struct updater *updater, size_t place, struct error *err)
{
    return build_sample_load(updater->db, updater->request->benchmark, updater->request->agent,
                             updater->builds[place].name, err);
}

static void measure(struct updater *updater, const struct sample *sample, struct build *build)
{
    const struct method *method = updater->request->method;
    const struct metric_set watched = metric_set_watched();

    if (!updater->bootstrap)
        updater->bootstrap = bootstrap_new(updater->request->benchmark, method);
    struct board *board = board_new(&sample, 1, method, updater->bootstrap);
    build->components =
        assess_metrics(sample, method, updater->bootstrap, &watched, build->metrics);
    build->partial = composite_is_partial(&build->components, method->weights);
    build->tasks = build->metrics[METRIC_ACCURACY].tasks;
    build->unranked = arena_text(updater->arena, board_unranked(board, 0));
    board_free(board);
}

static bool look_at(struct updater *updater, struct change_monitor *monitor, size_t place,
                    struct error *err)
{
    const struct builds_request *request = updater->request;
    const struct build *stored = still_stored(updater, place);
    struct build *build = &updater->builds[place];
    enum build_progress progress = build->progress;
    struct sample *sample = sample_of(updater, place, err);
    if (!sample)
        return false;

    if (stored)
        *build = *stored;
    else
        measure(updater, sample, build);
    build->progress = progress;
    build->change = change_monitor_look(monitor, sample, progress);
    codec_keep(layout_build, build, updater->arena);

    g_autoptr(GBytes) row = codec_encode(layout_build, build);
    g_autoptr(PGresult) saved =
        db_query_binary(updater->db, sql_builds_save,
                        DB_ARGS(request->benchmark, request->agent, DB_INTEGER(place + 1)),
                        (GBytes *[]){row, NULL}, err);
    return saved != NULL;
}

/* Takes up the watch where it stood after the build before `first`. */
static bool look_from(struct updater *updater, size_t first, struct error *err)
{
    struct change_state state =
        first > 0 ? updater->builds[first - 1].change.state : (struct change_state){0};
    struct change_monitor *monitor = change_monitor_new(updater->request->method, state);
    bool done = true;

    for (size_t place = first - MIN(first, state.reference_builds); done && place < first;
         place++) {
        struct sample *sample = sample_of(updater, place, err);
        done = sample != NULL;
        if (done)
            change_monitor_recall(monitor, sample);
    }
    for (size_t place = first; done && place < updater->listing.count; place++)
        done = look_at(updater, monitor, place, err);
    change_monitor_free(monitor);
    return done;
}

/* All but the latest build are complete, since a later one has started. */
static void outline_builds(struct updater *updater, double *due_in)
{
    const struct builds_request *request = updater->request;
    size_t count = updater->listing.count;
    size_t *settled_runs = ARENA_ARRAY(updater->arena, size_t, count);

    updater->builds = ARENA_ARRAY(updater->arena, struct build, count);
    for (size_t i = 0; i < count; i++) {
        const struct listed_build *listed = &updater->listing.items[i];
        struct build *build = &updater->builds[i];
        *build = (struct build){listed->name,
                                listed->kind,
                                listed->started_at,
                                listed->ended_at,
                                listed->runs,
                                arena_printf(updater->arena, "%s %s %s %s", listed->digest,
                                             listed->ended_at, request->settings, formula_version),
                                .progress = BUILD_COMPLETE};
        double quiet_seconds = request->now - listed->received_at;
        settled_runs[i] = listed->runs - listed->pending_runs;
        if (i + 1 == count && quiet_seconds < request->timeout)
            build->progress = build_progress(settled_runs, count);
        *due_in = build->progress == BUILD_COMPLETE ? NAN : request->timeout - quiet_seconds;
    }
}

/* Takes over the first stored builds, as far as nothing about them has changed. */
static size_t keep_unchanged(struct updater *updater, struct builds stored)
{
    size_t place = 0;
    for (; place < MIN(stored.count, updater->listing.count); place++) {
        if (still_stored(updater, place) != &stored.items[place] ||
            stored.items[place].progress != updater->builds[place].progress)
            break;
        updater->builds[place] = stored.items[place];
    }
    return place;
}

static bool drop_unlisted(struct updater *updater, struct error *err)
{
    const struct builds_request *request = updater->request;
    GHashTableIter each;
    void *name;

    for (size_t i = 0; i < updater->listing.count; i++)
        g_hash_table_remove(updater->stored, updater->listing.items[i].name);
    for (g_hash_table_iter_init(&each, updater->stored);
         g_hash_table_iter_next(&each, &name, NULL);) {
        if (!db_run(updater->db, sql_builds_drop, DB_ARGS(request->benchmark, request->agent, name),
                    err))
            return false;
    }
    return true;
}

bool builds_update(PGconn *db, const struct builds_request *request, struct builds_update *out,
                   struct arena *arena, struct error *err)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    struct updater updater = {db, request, arena, request->listing, .stored = by_name};
    struct builds stored;

    if (!builds_load(db, request->benchmark, request->agent, &stored, arena, err))
        return false;
    for (size_t i = 0; i < stored.count; i++)
        g_hash_table_insert(by_name, (char *)stored.items[i].name, (void *)&stored.items[i]);

    out->due_in = NAN;
    outline_builds(&updater, &out->due_in);
    out->builds = (struct builds){updater.builds, updater.listing.count};
    out->unchanged = keep_unchanged(&updater, stored);
    out->changed = out->unchanged < MAX(stored.count, updater.listing.count);

    bool done =
        (out->unchanged == updater.listing.count || look_from(&updater, out->unchanged, err)) &&
        drop_unlisted(&updater, err);
    bootstrap_free(updater.bootstrap);
    return done;
}
