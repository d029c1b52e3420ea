/* The setting `window`: which of a result's runs its published figures are made of. */
#ifndef ANALYSIS_BUILDS_WINDOW_H
#define ANALYSIS_BUILDS_WINDOW_H
#include "daemon/analysis/builds/listing.h"
#include "daemon/analysis/scope.h"

/* The latest so many builds or days of each result. With both 0 it is all runs. */
struct window {
    size_t builds, days;
};

/* "3 builds", "7 days" or "all". NULL is all too. */
bool window_parse(const char *text, struct window *out, struct error *err) MUST_CHECK;

/* The sentence that states it, or NULL for all runs. */
const char *window_describe(struct window window, struct arena *arena);

/* The runs within it, given all the result's builds. */
struct run_choice window_choice(struct window window, struct build_listing listing,
                                struct arena *arena);

/* Narrows the query to the window. Call it inside a transaction. */
bool window_apply(PGconn *db, struct window window, struct run_query *query, struct arena *arena,
                  struct error *err) MUST_CHECK;

/* Whether the scope narrows this result to a build. */
bool scope_selects(const struct scope *scope, const char *benchmark, const char *agent);

/* As window_apply(), but a scope's selected build or filter stands in place of the window. */
bool window_apply_in_scope(PGconn *db, struct window window, const struct scope *scope,
                           struct run_query *query, struct arena *arena,
                           struct error *err) MUST_CHECK;
#endif
