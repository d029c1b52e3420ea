/* The answer of `relix failures`: the causes in one agent's or build's runs, or in those of two. */
#ifndef ANALYSIS_DIAGNOSE_FAILURES_H
#define ANALYSIS_DIAGNOSE_FAILURES_H
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/diagnose/cause_tally.h"
#include "daemon/analysis/scope.h"

struct failures_request {
    struct named_runs named;
    const struct scope *scope;
    const char *condition; /* NULL for all */
    size_t most_causes;
};

struct failures_side {
    const char *name; /* AGENT, or AGENT@BUILD */
    const char *agent, *build;
    bool simulated;
    size_t failing, passing;
    size_t with_transcript, judged; /* of those */
};

struct failures_answer {
    const char *benchmark;
    const char *const *adjustments, *const *notes;
    struct failures_side sides[TALLY_SIDES];
    size_t side_count;
    struct compared_cause *causes;
    size_t cause_count, left_out;
};

/* It reads the runs themselves, and so needs no refresh. Call it inside a transaction. The answer
 * lives in the arena. */
bool failures_find(PGconn *db, const struct failures_request *request,
                   struct failures_answer *answer, struct arena *arena,
                   struct error *err) MUST_CHECK;
#endif
