/* The slice that a check names, as in accuracy[domain=refunds]. */
#ifndef DECIDE_GATE_SLICE_CHOICE_H
#define DECIDE_GATE_SLICE_CHOICE_H
#include "daemon/analysis/decide/gate/requirement.h"
#include "metrics/measure/assess.h"

/* Finds the requirement's slice among an agent's; *out borrows from the assessment. Fails, saying
 * why, when the agent has no such runs or such a slice lacks the metric. */
bool slice_choose(const struct assessment *assessment, const struct requirement *requirement,
                  struct slice_name *out, struct error *err) MUST_CHECK;
#endif
