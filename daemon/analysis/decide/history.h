/* The answer of `relix history`: the builds of one agent on one benchmark. */
#ifndef DECIDE_HISTORY_H
#define DECIDE_HISTORY_H
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/figures/builds.h"

struct history_answer {
    const char *agent, *benchmark;
    bool simulated;
    const char *const *adjustments; /* sentences to show with the figures */
    struct builds builds;
};

/* Refresh first, and call it inside a transaction. The answer lives in the arena. */
bool decide_history(PGconn *db, const char *benchmark, struct agent_name agent,
                    struct history_answer *answer, struct arena *arena,
                    struct error *err) MUST_CHECK;
#endif
