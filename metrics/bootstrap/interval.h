/* From a series of replicates (draws.h) to an interval, by the steps of docs/intervals.md. */
#ifndef METRICS_BOOTSTRAP_INTERVAL_H
#define METRICS_BOOTSTRAP_INTERVAL_H
#include "metrics/bootstrap/draws.h"
#include "metrics/estimate.h"

/* Below this, a spread or a difference on the scale of 0 to 1 is rounding error. */
#define ROUNDING 1e-12
#define Z_95 1.959963984540054

struct estimate estimate_unmeasured(const char *reason);

struct interval_inputs {
    size_t replicates;
    const double *series;
    const double *smoothed; /* with the prior's two imagined tasks; may be NULL */
    const double *raised;   /* a series whose upper end the interval must reach; may be NULL */
    double bias;            /* how far above the estimate the upper end must be */
    double min, max;
    double units;
    size_t tasks;
    size_t looks; /* as in bootstrap_for_looks(); 0 stands for 1 */
};

struct estimate interval_estimate(const struct interval_inputs *in);

/* The number of standard errors that stands, with this many units, where `z` would with many. */
double interval_widened(double z, double units);

/* These two take the replicates alone, without the estimate. */
double replicates_sd(const double *values, size_t count);
double replicates_quantile_95(const double *values, size_t count);

/* Adds share * (S v + one + floor * zero) / (S + zero + one) to each of `length` entries of `out`,
 * where S is `weight` and `floor` is what the worse imagined task scores. */
void series_add_smoothed(double *out, double share, const double *series, const double *weight,
                         struct prior prior, double floor, size_t length);
void series_add(double *out, double share, const double *series, size_t length);
void series_divide(double *out, const double *part, const double *whole, size_t length);
void series_clamp(double *series, double min, double max, size_t length);
#endif
