/* From the names that a user typed to the published ones. A list of names is a GPtrArray of text.
 */
#ifndef DECIDE_NAMES_H
#define DECIDE_NAMES_H
#include "daemon/base/arena.h"
#include "daemon/store/db.h"

struct agent_name {
    const char *agent;
    const char *selector; /* what follows the @ in AGENT@NAME, or NULL */
};

/* An agent may be typed as any start of its name that fits no other agent on the benchmark, which
 * may be NULL. An agent whose own name is the whole text wins over AGENT@NAME. */
bool names_find_agent(PGconn *db, const char *benchmark, const char *typed, struct agent_name *out,
                      struct arena *arena, struct error *err) MUST_CHECK;

/* Up to two agents, and a benchmark that they have runs on. */
struct named_runs {
    const char *benchmark;
    struct agent_name agents[2];
    size_t count;
};

/* With a NULL benchmark it takes the only one that fits. `other` may be NULL, or @NAME alone for a
 * build of the first agent. With a benchmark, both agents may be NULL. */
bool names_resolve(PGconn *db, const char *benchmark, const char *agent, const char *other,
                   struct named_runs *out, struct arena *arena, struct error *err) MUST_CHECK;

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
