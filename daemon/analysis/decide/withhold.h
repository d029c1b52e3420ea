/* What stands between an interval and a verdict. Compare and gate share these rules. */
#ifndef ANALYSIS_DECIDE_WITHHOLD_H
#define ANALYSIS_DECIDE_WITHHOLD_H
#include "daemon/analysis/decide/decision_input.h"

/* Each gives the reason why there can be no verdict, for the caller to free, or NULL. */
char *withhold_for_estimate(const struct subject *subject, enum metric metric);
char *withhold_for_difference(const struct subject *a, const struct subject *b,
                              const struct comparison *comparison, enum metric metric);

/* Whether the index or a dimension lacks a part that the method gives weight, when it is made of
 * these components. */
bool composite_lacks_part(const struct method *method, const struct metric_set *components,
                          enum metric metric);

/* Notes what a partial metric is made of, and where an interval is known to be too narrow. */
void note_limits(json_t *document, const struct method *method, const struct metric_set *components,
                 enum metric metric, size_t tasks);

/* Notes the tasks and components that a comparison had to leave out. */
void note_left_out(json_t *document, const struct subject *a, const struct subject *b,
                   const struct comparison *comparison);
#endif
