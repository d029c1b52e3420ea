/* Which builds a result has, straight from its runs, and which of them a user means. Call these
 * inside a transaction. What they give lives in the arena. */
#ifndef ANALYSIS_BUILDS_LISTING_H
#define ANALYSIS_BUILDS_LISTING_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/analysis/stored/codec.h"
#include "daemon/store/runs.h"

struct listed_build {
    const char *name;
    enum build_kind kind;
    const char *started_at, *ended_at;
    size_t runs, pending_runs;
    const char *digest; /* of its runs */
    const char *const *versions;
    double received_at; /* when a run of it last was, in seconds since 1970 */
};

struct build_listing {
    const struct listed_build *items; /* oldest first */
    size_t count;
};

codec_layout layout_build_listing;

/* Of the query's result, under its filter and its choice. */
bool builds_list(PGconn *db, const struct run_query *query, struct build_listing *out,
                 struct arena *arena, struct error *err) MUST_CHECK;

/* The choice of `count` builds, from the one at place `first` on. */
struct run_choice builds_choose(struct build_listing listing, size_t first, size_t count,
                                struct arena *arena);

/* Narrows the query to what follows the @ in AGENT@NAME: a build or a version of that name, or else
 * `latest` or `previous`. *name is then the build or version. The filter has no say in which it is.
 */
bool builds_select(PGconn *db, struct run_query *query, const char **name, struct arena *arena,
                   struct error *err) MUST_CHECK;
#endif
