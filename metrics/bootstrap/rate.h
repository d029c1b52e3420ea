/* Figures from weighted sums that are no metrics of the catalogue. */
#ifndef METRICS_BOOTSTRAP_RATE_H
#define METRICS_BOOTSTRAP_RATE_H
#include "metrics/bootstrap/sums.h"

/* One column's sum over another's. */
struct rate {
    size_t part, whole;
    struct contributors contributors;
};

struct rate rate_add(struct weighted_sums *weighted, const double *part, const double *whole,
                     size_t stride);

/* These two are for after the sums have run. Both are unmeasured, with `if_empty` as the reason,
 * when no task contributes. */
struct estimate rate_estimate(const struct weighted_sums *weighted, struct rate rate,
                              const char *if_empty);
/* Of a series that lies from `least`, which is 0 or -1, up to 1. */
struct estimate series_estimate(const struct weighted_sums *weighted, const double *series,
                                double least, struct contributors contributors,
                                const char *if_empty);
#endif
