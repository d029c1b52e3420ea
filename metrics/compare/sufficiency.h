/* The least evidence that a verdict needs, whatever its interval. Comparisons and gates share these
 * rules. */
#ifndef METRICS_COMPARE_SUFFICIENCY_H
#define METRICS_COMPARE_SUFFICIENCY_H
#include "metrics/measure/assess.h"

enum { SUFFICIENCY_MIN_TASKS = 10, SUFFICIENCY_MAX_EXCLUDED_PERCENT = 10 };

/* Whether runs in this condition can enter the metric. */
bool sufficiency_uses_condition(enum metric metric, enum condition condition);

/* The counts in which too many runs are excluded for a verdict on the metric: `all`, one of
 * `by_condition`, or NULL. Each condition is looked at alone, so that many sound runs in one cannot
 * hide the loss of most runs in another. */
const struct run_counts *
sufficiency_lost_runs(enum metric metric, const struct run_counts *all,
                      const struct run_counts by_condition[CONDITION_COUNT]);
#endif
