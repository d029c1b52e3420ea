/* Follows one result: brings its builds up to date, and stores what has happened to it. */
#include "daemon/analysis/builds/events.h"
#include "daemon/analysis/builds/stored_builds.h"
#include "daemon/analysis/refresh/steps.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/wire.h"
#include "embedded.h"

/* The columns of relix_store.begin_builds. */
enum {
    KEY,
    LISTING,
    NOW,
    SETTINGS,
    METHOD_SECTION,
    BENCHMARK_SECTION,
    PUBLISHED,
    EARLIER,
    RETRACTIONS,
    NEW_RETRACTIONS,
    UNDONE_RETRACTIONS,
    RETRACTED_SINCE,
};

struct follower {
    const PGresult *start;
    struct event_writer events;
    const struct result *earlier;
    struct builds_update update;
};

/* Leaves *out alone where the cell holds no result. */
static bool read_result(const struct follower *follower, int column, const struct result **out,
                        struct error *err)
{
    struct result *result = ARENA_ARRAY(follower->events.arena, struct result, 1);
    if (!stored_decode(layout_result, result, follower->start, 0, column, follower->events.arena,
                       err))
        return false;
    if (result->agent)
        *out = result;
    return true;
}

static bool update_builds(struct follower *follower, struct error *err)
{
    const struct event_writer *events = &follower->events;
    json_auto_t *method = json_loads(PQgetvalue(follower->start, 0, METHOD_SECTION), 0, NULL);
    json_auto_t *section = json_loads(PQgetvalue(follower->start, 0, BENCHMARK_SECTION), 0, NULL);
    struct benchmark_method *configured = benchmark_method_new(method, section, err);
    if (!configured)
        return false;

    struct builds_request request = {
        .benchmark = events->benchmark,
        .agent = events->agent,
        .method = &configured->method,
        .settings = wire_text(follower->start, 0, SETTINGS),
        .now = wire_float8(follower->start, 0, NOW),
        .timeout = configured->build_timeout,
    };
    bool updated = stored_decode(layout_build_listing, &request.listing, follower->start, 0,
                                 LISTING, events->arena, err) &&
                   builds_update(events->db, &request, &follower->update, events->arena, err);
    benchmark_method_free(configured);
    return updated;
}

/* Figures that a retraction moved are no news of the agent, so the earlier ones are forgotten. */
static bool raise_retractions(struct follower *follower, int column, struct error *err)
{
    struct wire_array numbers = wire_array(follower->start, 0, column);

    for (size_t left = numbers.count; left > 0; left--) {
        follower->earlier = NULL;
        if (!events_raise_retraction(&follower->events, wire_next_text(&numbers),
                                     column == UNDONE_RETRACTIONS, err))
            return false;
    }
    return true;
}

static bool raise_events(struct follower *follower, struct error *err)
{
    struct event_writer *events = &follower->events;
    const struct builds builds = follower->update.builds;
    const char *retracted_since = wire_text(follower->start, 0, RETRACTED_SINCE);

    if ((retracted_since && !events_withdraw(events, retracted_since, err)) ||
        !events_raise_new(events, err) || !raise_retractions(follower, NEW_RETRACTIONS, err) ||
        !raise_retractions(follower, UNDONE_RETRACTIONS, err))
        return false;
    for (size_t i = retracted_since ? 0 : follower->update.unchanged; i < builds.count; i++) {
        if (!events_raise_build(events, &builds.items[i], err))
            return false;
    }
    return events_raise_figures(events, builds, &follower->earlier, err);
}

static bool finish(const struct follower *follower, struct error *err)
{
    const struct event_writer *events = &follower->events;
    const PGresult *start = follower->start;
    double due_in = follower->update.due_in;
    g_autoptr(GBytes) earlier =
        codec_encode(layout_result, follower->earlier ?: &(struct result){0});
    g_autoptr(PGresult) saved =
        db_query_binary(events->db, sql_builds_finish,
                        DB_ARGS(events->benchmark, events->agent, wire_text(start, 0, KEY),
                                isnan(due_in) ? NULL : arena_printf(events->arena, "%.3f", due_in),
                                events->changed || follower->update.changed ? "1" : "0",
                                wire_text(start, 0, SETTINGS), wire_text(start, 0, RETRACTIONS)),
                        (GBytes *[]){earlier, NULL}, err);
    return saved != NULL;
}

bool step_builds(PGconn *db, struct refresh_subject subject, struct refresh_outcome *made,
                 struct error *err)
{
    (void)made;
    g_autoptr(PGresult) start =
        db_query_binary(db, sql_builds_begin,
                        DB_ARGS(subject.benchmark, subject.agent, formula_version), NULL, err);
    if (!start || PQntuples(start) == 0)
        return start != NULL;

    g_autoptr(Arena) arena = arena_new();
    struct follower follower = {start, {db, subject.benchmark, subject.agent, .arena = arena}};
    return read_result(&follower, PUBLISHED, &follower.events.published, err) &&
           read_result(&follower, EARLIER, &follower.earlier, err) &&
           update_builds(&follower, err) && raise_events(&follower, err) && finish(&follower, err);
}
