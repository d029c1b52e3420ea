/* Any metric of an evaluation, leaf or composite, with all the series that its interval needs. */
#ifndef METRICS_MEASURE_MEASURE_H
#define METRICS_MEASURE_MEASURE_H
#include "metrics/bootstrap/interval.h"
#include "metrics/measure/composite.h"
#include "metrics/measure/evaluation.h"

/* The leaves that may enter a composite. */
struct metric_set measure_usable_leaves(const struct evaluation *evaluation);
/* Those that may on both sides. */
struct metric_set measure_shared_leaves(const struct evaluation *a, const struct evaluation *b);
struct metric_set measure_components(const struct evaluation *evaluation);

struct measure {
    const char *unmeasured;
    struct interval_inputs inputs; /* valid while the measure and the evaluation are */
    double *storage;
};

/* The evaluation must have a bootstrap. */
struct measure measure_make(const struct evaluation *evaluation, enum metric metric);
void measure_clear(struct measure *measure);

struct estimate measure_estimate(const struct evaluation *evaluation, enum metric metric);
/* Entries that are not wanted are left unmeasured. */
void measure_estimates(const struct evaluation *evaluation, const struct metric_set *wanted,
                       struct estimate out[METRIC_COUNT]);

/* 1 - (1 - compliance)(1 - harm_severity), entry by entry. `out` may be either input. */
void series_safety(double *out, const double *compliance, const double *harm, size_t length);
#endif
