/* Differences between two evaluations of the same tasks under the same weights. */
#ifndef METRICS_COMPARE_PAIRING_H
#define METRICS_COMPARE_PAIRING_H
#include "metrics/compare/compare.h"
#include "metrics/measure/evaluation.h"
#include "metrics/sample/pair.h"

/* B minus A, with the verdict that its interval gives. */
struct difference pairing_difference(const struct evaluation *a, const struct evaluation *b,
                                     enum metric metric);

/* Fills the counts of tasks, and the moves. */
void pairing_describe_tasks(const struct selection_pair *pair, struct comparison *out);

/* B's value minus A's on their shared components, or NAN when they share none. The metric is the
 * index, or a leaf that both have. */
double pairing_value_difference(const struct evaluation *a, const struct evaluation *b,
                                enum metric metric);
#endif
