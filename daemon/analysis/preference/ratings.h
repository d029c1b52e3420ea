/* The ratings of a benchmark's stored votes. Call these inside a transaction. All that a result
 * points to is in the caller's arena. */
#ifndef ANALYSIS_PREFERENCE_RATINGS_H
#define ANALYSIS_PREFERENCE_RATINGS_H
#include "daemon/base/arena.h"
#include "daemon/store/db.h"
#include "metrics/preference/preferences.h"

struct vote_query {
    const char *benchmark;
    const char *judge;            /* NULL for all */
    const json_t *method_section; /* may be NULL */
};

bool ratings_compute(PGconn *db, const struct vote_query *query, struct preferences *out,
                     struct arena *arena, struct error *err) MUST_CHECK;

/* As the last refresh left them. They are all zeros for a benchmark without votes. */
bool ratings_load(PGconn *db, const char *benchmark, struct preferences *out, struct arena *arena,
                  struct error *err) MUST_CHECK;

/* What a reader should know beside the ratings, as sentences ended by NULL. */
const char *const *ratings_notes(const struct preferences *preferences, struct arena *arena);
#endif
