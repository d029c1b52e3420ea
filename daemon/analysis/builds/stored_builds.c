#include "daemon/analysis/builds/stored_builds.h"

#include "daemon/analysis/builds/listing.h"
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
    struct build *builds;   /* one for each that is listed */
    GHashTable *stored;     /* a name to its struct build from before */
    GHashTable *unfinished; /* a name to its struct sample_builder, for builds that were read */
    struct bootstrap *bootstrap; /* made when it is first needed */
};

bool builds_load(PGconn *db, const char *benchmark, const char *agent, struct builds *out,
                 struct arena *arena, struct error *err)
{
    g_autoptr(PGresult) row =
        db_query_binary(db, sql_builds_load, DB_ARGS(benchmark, agent), NULL, err);
    return row && stored_decode(layout_builds, out, row, 0, 0, arena, err);
}

/* Leaves *sample NULL when there is no row, or its bytes are of another version. */
static bool query_sample(PGconn *db, const char *sql, struct db_args args, struct sample **sample,
                         struct error *err)
{
    g_autoptr(PGresult) row = db_query_binary(db, sql, args, NULL, err);
    if (row && PQntuples(row) > 0)
        *sample = sample_decode(PQgetvalue(row, 0, 0), (size_t)PQgetlength(row, 0, 0));
    return row != NULL;
}

/* NULL when the build is new, or its runs or the settings have changed. */
static const struct build *still_stored(const struct updater *updater, size_t place)
{
    const struct build *build = &updater->builds[place];
    const struct build *stored = g_hash_table_lookup(updater->stored, build->name);
    return stored && g_str_equal(stored->key, build->key) ? stored : NULL;
}

static void add_to_build(const struct run *run, struct run_origin origin, void *builders)
{
    sample_builder_add(g_hash_table_lookup(builders, origin.build), run);
}

/* Any reading goes through all the result's runs, so it takes in every build from `first` on that
 * will be needed. */
static bool read_runs(struct updater *updater, size_t first, struct error *err)
{
    const char **names = ARENA_ARRAY(updater->arena, const char *, updater->listing.count - first);
    struct run_query query = {updater->request->benchmark, updater->request->agent,
                              .choice.builds = names};

    for (size_t place = first; place < updater->listing.count; place++) {
        if (place > first && still_stored(updater, place))
            continue;
        *names++ = updater->builds[place].name;
        g_hash_table_replace(updater->unfinished, (char *)updater->builds[place].name,
                             sample_builder_new());
    }
    return runs_each(updater->db, &query, add_to_build, updater->unfinished, err);
}

/* A result's only build has the sample that the result has. */
static struct sample *sample_of(struct updater *updater, size_t place, struct error *err)
{
    const struct builds_request *request = updater->request;
    const char *name = updater->builds[place].name;
    struct sample *sample = NULL;
    void *builder;
    bool asked = true;

    if (still_stored(updater, place))
        asked = query_sample(updater->db, sql_builds_load_sample,
                             DB_ARGS(request->benchmark, request->agent, name), &sample, err);
    else if (updater->listing.count == 1)
        asked = query_sample(
            updater->db, sql_builds_load_pooled_sample,
            DB_ARGS(request->benchmark, request->agent, request->version, formula_version), &sample,
            err);
    if (sample || !asked)
        return sample;
    if (!g_hash_table_contains(updater->unfinished, name) && !read_runs(updater, place, err))
        return NULL;
    g_hash_table_steal_extended(updater->unfinished, name, NULL, &builder);
    return sample_builder_finish(builder);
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

    g_autoptr(GBytes) bytes = stored ? g_bytes_new_static("", 0) : sample_encode(sample);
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
                        (GBytes *[]){row, bytes, NULL}, err);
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
        settled_runs[i] = listed->runs - listed->pending_runs;
        if (i + 1 == count && listed->quiet_seconds < request->timeout)
            build->progress = build_progress(settled_runs, count);
        *due_in =
            build->progress == BUILD_COMPLETE ? NAN : request->timeout - listed->quiet_seconds;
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
    g_autoptr(GHashTable) unfinished =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)sample_builder_free);
    struct updater updater = {db, request, arena, .stored = by_name, .unfinished = unfinished};
    struct builds stored;

    if (!builds_load(db, request->benchmark, request->agent, &stored, arena, err) ||
        !builds_list(db, &(struct run_query){request->benchmark, request->agent}, &updater.listing,
                     arena, err))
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
