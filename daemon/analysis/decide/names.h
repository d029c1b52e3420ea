/* From the names that a user typed to the published ones. Call these inside a transaction. */
#ifndef DECIDE_NAMES_H
#define DECIDE_NAMES_H
#include "daemon/store/db.h"

/* The benchmark that all of the NULL-ended agents have runs on: `typed`, or the only one that fits
 * when that is NULL. The caller frees it. */
char *names_benchmark(PGconn *db, const char *typed, const char *const *agents, struct error *err);

/* Fails, with a suggestion, unless the agent has a stored run. */
bool names_check_agent(PGconn *db, const char *agent, struct error *err) MUST_CHECK;

/* Always fails: "no <what> named '<typed>'", with the closest or else the first of `known`. */
bool names_unknown(const char *what, const char *typed, const json_t *known, struct error *err);

/* "a, b and c" for an array of text, or past `most` "a, b and 3 more". The caller frees it. */
char *names_join(const json_t *names, size_t most);

/* A new array of an object's keys. */
json_t *names_of_keys(json_t *object);
#endif
