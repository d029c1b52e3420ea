/* What is known of agents apart from their runs, and what an operator says on top of the logs.
 * Details are JSON objects, since a log may put anything in them. */
#ifndef DECIDE_AGENTS_H
#define DECIDE_AGENTS_H
#include "daemon/store/db.h"

struct agent_result {
    char *benchmark;
    json_t *details;
};

struct agent_info {
    char *name;
    json_t *details;   /* those on which all its results agree */
    json_t *overrides; /* from relix agent set */
    bool simulated;
    GPtrArray *aliases;
    GArray *results; /* of struct agent_result */
};

/* A new array of struct agent_info, for one agent or, with NULL, for all. */
GPtrArray *agents_load(PGconn *db, const char *agent, struct error *err);

/* A new object from NULL-ended KEY=VALUE words. An empty value gives null. */
json_t *agents_parse_changes(char *const *words, struct error *err);

/* Makes the changes outrank the agent's logs; a null takes an earlier change back. */
bool agents_set(PGconn *db, const char *agent, const json_t *changes, struct error *err) MUST_CHECK;
#endif
