/* What each task contributes to each metric. Nearly every metric is the sum over tasks of one
 * number divided by the sum of another, which is what makes the bootstrap a matrix product. */
#ifndef METRICS_MEASURE_TERMS_H
#define METRICS_MEASURE_TERMS_H
#include "metrics/sample/selection.h"

/* A task informs the metric when its `whole` is above 0. */
struct term {
    double part, whole;
};

struct terms {
    /* For discrimination and risk_coverage, the shares of successes and of failures. */
    struct term of[METRIC_COUNT];
    double gaps[CALIBRATION_BINS]; /* success minus confidence, in each bin */
    /* With few runs a task's outcome_consistency can be below 0. This is then the lowest that it
     * can be at any number of reference runs; otherwise it is 0. */
    double least_agreement;
    struct metric_set entered;
    bool score_off_scale; /* outside 0 to 1 */
    bool score_without_rubric;
};

/* One for each of the selection's tasks; more metrics than are wanted may be filled in. The caller
 * frees them. */
struct terms *terms_compute(const struct selection *selection, const struct metric_set *wanted);

static inline int confidence_bin(double confidence)
{
    return CLAMP((int)(CALIBRATION_BINS * confidence + 1e-9), 0, CALIBRATION_BINS - 1);
}
#endif
