/* From the names that a user typed to the published ones. A list of names is a GPtrArray of text.
 */
#ifndef DECIDE_NAMES_H
#define DECIDE_NAMES_H
#include "daemon/store/db.h"

/* The benchmark that all of the NULL-ended agents have runs on: `typed`, or the only one that fits
 * when that is NULL. The caller frees it. */
char *names_benchmark(PGconn *db, const char *typed, const char *const *agents, struct error *err);

/* Fails, with a suggestion, unless the agent has a stored run. */
bool names_check_agent(PGconn *db, const char *agent, struct error *err) MUST_CHECK;

/* A new list of the query's first column. */
GPtrArray *names_query(PGconn *db, const char *sql, struct db_args args, struct error *err);

bool names_contain(const GPtrArray *names, const char *name);

/* Always fails: "no <what> named '<typed>'", with the closest or else the first of `known`. */
bool names_unknown(const char *what, const char *typed, const GPtrArray *known, struct error *err);

/* "a, b and c", or past `most` "a, b and 3 more". The caller frees it. */
char *names_join(const GPtrArray *names, size_t most);
#endif
