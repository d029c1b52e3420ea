/* What is known of agents apart from their runs, and what an operator says on top of the logs. */
#ifndef DECIDE_AGENTS_H
#define DECIDE_AGENTS_H
#include "daemon/store/db.h"

/* [{agent, details, overrides, aliases, results: [{benchmark, details}]}], for one agent or, with
 * NULL, for all. An agent's own details are those on which its results agree. */
json_t *agents_describe(PGconn *db, const char *agent, struct error *err);

/* A new object from NULL-ended KEY=VALUE words. An empty value gives null. */
json_t *agents_parse_changes(char *const *words, struct error *err);

/* Makes the changes outrank the agent's logs; a null takes an earlier change back. */
bool agents_set(PGconn *db, const char *agent, const json_t *changes, struct error *err) MUST_CHECK;
#endif
