/* Splits the variance of a mean over tasks into what lies between tasks and within them. */
#ifndef METRICS_PLAN_VARIANCE_H
#define METRICS_PLAN_VARIANCE_H
#include "metrics/sample/selection.h"

/* se^2 = (between + noise) / tasks. */
struct variance {
    size_t tasks; /* that have the metric, on both sides if there are two */
    double between, within;
    double noise; /* within / runs, at today's numbers of runs */
};

/* Of the metric in `a` or, given `b` with the same tasks, of its paired difference. False unless
 * the metric is a mean of one number per run, and each side has a task with two such runs. */
bool variance_split(const struct selection *a, const struct selection *b, enum metric metric,
                    struct variance *out);
#endif
