#include "daemon/analysis/builds/listing.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/base/texts.h"
#include "embedded.h"

static void layout_listed_build(struct codec *row, void *item)
{
    struct listed_build *build = item;
    codec_text(row, &build->name);
    codec_enum(row, &build->kind, build_kind_names);
    codec_text(row, &build->started_at);
    codec_text(row, &build->ended_at);
    codec_count(row, &build->runs);
    codec_count(row, &build->pending_runs);
    codec_text(row, &build->digest);
    codec_texts(row, &build->versions);
    codec_real(row, &build->received_at);
}

void layout_build_listing(struct codec *row, void *item)
{
    struct build_listing *listing = item;
    CODEC_ROWS(row, layout_listed_build, listing->items, listing->count);
}

bool builds_list(PGconn *db, const struct run_query *query, struct build_listing *out,
                 struct arena *arena, struct error *err)
{
    const struct run_filter *filter = &query->filter;
    g_autofree char *builds = run_choice_builds(&query->choice);
    g_autoptr(PGresult) row =
        db_query_binary(db, sql_builds_list,
                        DB_ARGS(query->benchmark, query->agent, filter->since, filter->until,
                                filter->batch, builds, query->choice.version, query->choice.from),
                        NULL, err);
    return row && stored_decode(layout_build_listing, out, row, 0, 0, arena, err);
}

struct run_choice builds_choose(struct build_listing listing, size_t first, size_t count,
                                struct arena *arena)
{
    const char **names = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = listing.items[first + i].name;
    return (struct run_choice){.builds = names};
}

/* The latest first, so that a long list is cut at its old end. */
static GPtrArray *selectable_names(struct build_listing listing)
{
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = listing.count; i-- > 0;)
        g_ptr_array_add(names, (char *)listing.items[i].name);
    g_ptr_array_add(names, "latest");
    g_ptr_array_add(names, "previous");
    return names;
}

/* A version takes in all its runs, also those in a batch. */
static bool find_named(struct build_listing listing, const char *name, struct run_choice *choice,
                       struct arena *arena)
{
    bool is_version = false;
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.items[i].kind != BUILD_VERSION && g_str_equal(listing.items[i].name, name)) {
            *choice = builds_choose(listing, i, 1, arena);
            return true;
        }
        is_version |= texts_contain(listing.items[i].versions, name);
    }
    *choice = (struct run_choice){.version = is_version ? arena_text(arena, name) : NULL};
    return is_version;
}

bool builds_select(PGconn *db, struct run_query *query, const char **name, struct arena *arena,
                   struct error *err)
{
    size_t age = !g_ascii_strcasecmp(*name, "latest")     ? 1
                 : !g_ascii_strcasecmp(*name, "previous") ? 2
                                                          : 0;
    struct build_listing listing;

    if (!builds_list(db, &(struct run_query){query->benchmark, query->agent}, &listing, arena, err))
        return false;
    if (find_named(listing, *name, &query->choice, arena))
        return true;
    if (age > 0 && age <= listing.count) {
        query->choice = builds_choose(listing, listing.count - age, 1, arena);
        *name = query->choice.builds[0];
        return true;
    }
    if (listing.count == 0)
        return error_set(err, ERR_USAGE, "all runs of '%s' on '%s' have been retracted",
                         query->agent, query->benchmark);
    if (age > 0)
        return error_set(err, ERR_USAGE, "'%s' has no previous build on '%s', only %s",
                         query->agent, query->benchmark, listing.items[0].name);
    g_autoptr(GPtrArray) known = selectable_names(listing);
    names_unknown("build", *name, known, err);
    return error_wrap(err, "%s", query->agent);
}
