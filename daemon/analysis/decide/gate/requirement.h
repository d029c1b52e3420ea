/* A bar for one metric, as typed and as judged. Safe on any thread. */
#ifndef DECIDE_REQUIREMENT_H
#define DECIDE_REQUIREMENT_H
#include "daemon/base/error.h"
#include "metrics/compare/verdict.h"

/* From best to worst, so that a gate's verdict is the greatest of its checks'. */
enum gate_verdict { GATE_PASS, GATE_INSUFFICIENT, GATE_FAIL };
extern const char *const gate_verdict_names[];

struct requirement {
    enum metric metric;
    bool at_most; /* otherwise at least */
    double bar;
    const char *slice; /* "domain=refunds", interned; NULL for all runs */
};

/* METRIC>=X or METRIC<=X, where METRIC may end in [SLICE]. A share may be written as a percentage.
 */
bool requirement_parse(const char *text, struct requirement *out, struct error *err) MUST_CHECK;
/* A metric's name in any letter case; pass^4 and pass@4 too. */
bool requirement_parse_metric(const char *text, enum metric *out, struct error *err) MUST_CHECK;
/* METRIC or METRIC[SLICE]; it leaves the bar alone. */
bool requirement_parse_measure(const char *text, struct requirement *out,
                               struct error *err) MUST_CHECK;
/* The same as text. The caller frees it. */
char *requirement_spell_measure(const struct requirement *requirement);
/* A distance on the metric's scale, such as a margin: from 0 to less than its whole range. */
bool requirement_parse_distance(const char *text, enum metric metric, double *out,
                                struct error *err) MUST_CHECK;

/* By the interval alone: it must clear the bar, or miss it, as a whole. */
enum gate_verdict requirement_judge(const struct requirement *requirement,
                                    const struct estimate *estimate);
#endif
