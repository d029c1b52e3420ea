#include "daemon/analysis/builds/window.h"

#include "daemon/base/texts.h"

enum { LARGEST = 100000 };

bool window_parse(const char *text, struct window *out, struct error *err)
{
    static const char *const builds[] = {"", "build", "builds", NULL};
    static const char *const days[] = {"d", "day", "days", NULL};
    g_autofree char *typed = g_strstrip(g_ascii_strdown(text ?: "all", -1));
    char *unit;
    guint64 count = g_ascii_strtoull(typed, &unit, 10);

    *out = (struct window){0};
    if (g_str_equal(typed, "all"))
        return true;
    if (count >= 1 && count <= LARGEST) {
        out->builds = texts_contain(builds, g_strchug(unit)) ? count : 0;
        out->days = texts_contain(days, unit) ? count : 0;
    }
    return out->builds || out->days ||
           error_set(
               err, ERR_USAGE,
               "window: expected 1 to %d builds or days, as in '3 builds' or '7 days', not '%s'",
               LARGEST, text);
}

const char *window_describe(struct window window, struct arena *arena)
{
    size_t count = window.builds + window.days;
    const char *unit = window.builds ? "build" : "day";

    if (count == 1)
        return arena_printf(arena, "Window: only each agent's latest %s.", unit);
    return count ? arena_printf(arena, "Window: only each agent's latest %zu %ss.", count, unit)
                 : NULL;
}

/* Days are counted back from the result's last run, so that figures do not change with the clock
 * and an agent that is no longer run keeps them. NULL when the days reach before the year 1. */
static const char *start_of_days(struct build_listing listing, size_t days, struct arena *arena)
{
    const char *last = listing.items[0].ended_at;
    for (size_t i = 1; i < listing.count; i++)
        last = strcmp(listing.items[i].ended_at, last) > 0 ? listing.items[i].ended_at : last;

    g_autoptr(GDateTime) end = g_date_time_new_from_iso8601(last, NULL);
    g_autoptr(GDateTime) start = end ? g_date_time_add_days(end, 1 - (int)days) : NULL;
    if (!start)
        return NULL;
    return arena_printf(arena, "%04d-%02d-%02dT00:00:00Z", g_date_time_get_year(start),
                        g_date_time_get_month(start), g_date_time_get_day_of_month(start));
}

struct run_choice window_choice(struct window window, struct build_listing listing,
                                struct arena *arena)
{
    if (window.days && listing.count > 0)
        return (struct run_choice){.from = start_of_days(listing, window.days, arena)};
    if (window.builds && listing.count > window.builds)
        return builds_choose(listing, listing.count - window.builds, window.builds, arena);
    return (struct run_choice){0};
}

bool window_apply(PGconn *db, struct window window, struct run_query *query, struct arena *arena,
                  struct error *err)
{
    struct build_listing listing = {0};

    if ((window.builds || window.days) && !builds_list(db, query, &listing, arena, err))
        return false;
    query->choice = window_choice(window, listing, arena);
    return true;
}

bool scope_selects(const struct scope *scope, const char *benchmark, const char *agent)
{
    return scope->selected && g_str_equal(scope->selected->query.benchmark, benchmark) &&
           g_str_equal(scope->selected->query.agent, agent);
}

bool window_apply_in_scope(PGconn *db, struct window window, const struct scope *scope,
                           struct run_query *query, struct arena *arena, struct error *err)
{
    if (scope_selects(scope, query->benchmark, query->agent)) {
        *query = scope->selected->query;
        return true;
    }
    query->filter = scope->filter;
    return run_filter_is_set(&scope->filter) || window_apply(db, window, query, arena, err);
}
