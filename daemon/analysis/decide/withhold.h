/* What stands between an interval and a verdict. Compare and gate share these rules. */
#ifndef ANALYSIS_DECIDE_WITHHOLD_H
#define ANALYSIS_DECIDE_WITHHOLD_H
#include "daemon/analysis/decide/decision_input.h"

/* Each gives the reason why there can be no verdict, for the caller to free, or NULL. */
char *withhold_for_estimate(const struct subject *subject, enum metric metric);
char *withhold_for_difference(const struct subject *a, const struct subject *b,
                              const struct comparison *comparison, enum metric metric);
#endif
