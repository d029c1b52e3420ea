/* The builds that a gate's agent pools, and how the latest of them stands against the rest. */
#ifndef DECIDE_GATE_POOLED_BUILDS_H
#define DECIDE_GATE_POOLED_BUILDS_H
#include "daemon/analysis/decide/decision_input.h"

struct pooled_builds {
    size_t count;
    const char *latest; /* the build's name; NULL with no builds */
    /* With two builds or more: the earlier ones together, then the latest, and a board of both. */
    struct sample *samples[2];
    struct board *board;
};

/* Of the first subject. Call it inside the transaction that opened the input, which must outlive
 * it. Clear *out afterwards, whatever it returns. */
bool pooled_builds_load(const struct decision_input *input, struct pooled_builds *out,
                        struct error *err) MUST_CHECK;
void pooled_builds_clear(struct pooled_builds *pooled);

/* The latest build minus the rest. `slice` may be NULL. It is inconclusive with under two builds.
 */
struct difference pooled_builds_difference(const struct pooled_builds *pooled,
                                           const struct slice_name *slice, enum metric metric);
#endif
