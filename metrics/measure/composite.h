/* How the index and its dimensions are mixed from the leaves that are usable. */
#ifndef METRICS_MEASURE_COMPOSITE_H
#define METRICS_MEASURE_COMPOSITE_H
#include "metrics/method.h"

enum { COMPOSITE_MAX_LEAVES = METRIC_CORE_COUNT };

/* A weighted mean. The shares add up to 1, unless there are no leaves. */
struct composite {
    int count;
    enum metric leaves[COMPOSITE_MAX_LEAVES];
    double shares[COMPOSITE_MAX_LEAVES];
};

/* For reliability, consistency, robustness or predictability. Any other metric is its own only
 * leaf, whether usable or not. */
struct composite composite_for(enum metric metric, const struct metric_set *usable,
                               const double weights[WEIGHT_COUNT]);

/* Those of the usable leaves that enter the index. */
struct metric_set composite_components(const struct metric_set *usable,
                                       const double weights[WEIGHT_COUNT]);
bool composite_is_partial(const struct metric_set *components, const double weights[WEIGHT_COUNT]);

/* The wanted leaves, and the leaves of the wanted composites. */
struct metric_set composite_leaves_needed(const struct metric_set *wanted);
#endif
