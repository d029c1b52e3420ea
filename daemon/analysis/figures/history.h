/* How a benchmark's figures changed from snapshot to snapshot. */
#ifndef ANALYSIS_FIGURES_HISTORY_H
#define ANALYSIS_FIGURES_HISTORY_H
#include "metrics/estimate.h"
#include "metrics/method.h"

/* A kept snapshot in which the result changed. */
struct history_point {
    int64_t snapshot;
    const char *at;
    size_t tasks, runs;
    struct metric_set components;
    struct method method;
    const char *const *adjustments;
    bool withdrawn;                        /* it rests on runs that were retracted later */
    struct estimate metrics[METRIC_COUNT]; /* only headline metrics are measured */
};

struct result_history {
    const char *agent;
    const struct history_point *points; /* oldest first */
    size_t count;
};

struct history {
    const struct result_history *results; /* by agent; only those that still have a result */
    size_t count;
};

/* One with no points when the agent has none. */
struct result_history history_of_agent(const struct history *history, const char *agent);

/* Whether the metric means the same at both points. */
bool history_points_are_comparable(const struct history_point *a, const struct history_point *b,
                                   enum metric metric);
#endif
