/* What each task contributes to each metric. Nearly every metric is the sum over tasks of one
 * number divided by the sum of another, which is what makes the bootstrap a matrix product. */
#ifndef METRICS_MEASURE_TERMS_H
#define METRICS_MEASURE_TERMS_H
#include "metrics/measure/grading.h"

/* A task informs the metric when its `whole` is above 0. */
struct term {
    double part, whole;
};

struct terms {
    /* By metric and then by task; NULL for a metric that no task has the inputs of. For
     * discrimination and risk_coverage, a term is the shares of successes and of failures. For
     * judge_kappa it is the labelled runs that either side fails, and that either side passes. */
    struct term *of[METRIC_COUNT];
    size_t parts[METRIC_COUNT], wholes[METRIC_COUNT]; /* the tasks in which each is above 0 */
    double (*gaps)[CALIBRATION_BINS]; /* by task: success minus confidence, in each bin */
    /* With few runs a task's outcome_consistency can be below 0. This adds up, over such tasks, the
     * lowest that it can be at any number of reference runs. */
    double least_agreement;
    struct grading_terms *grading; /* by task; NULL without labels */
    bool has_unused_label;
    bool score_off_scale; /* outside 0 to 1 */
    bool score_without_rubric;
};

/* More metrics than are wanted may be filled in. */
struct terms *terms_compute(const struct selection *selection, const struct metric_set *wanted);
void terms_free(struct terms *terms);

static inline int confidence_bin(double confidence)
{
    return CLAMP((int)(CALIBRATION_BINS * confidence + 1e-9), 0, CALIBRATION_BINS - 1);
}
#endif
