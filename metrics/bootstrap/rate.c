#include "metrics/bootstrap/rate.h"

#include "metrics/bootstrap/interval.h"

struct rate rate_add(struct weighted_sums *weighted, const double *part, const double *whole,
                     size_t stride)
{
    struct rate rate = {sums_add_column(weighted, part, stride)};
    rate.whole = sums_add_column(weighted, whole, stride);
    rate.contributors = sums_add_units(weighted, whole, stride);
    return rate;
}

struct estimate rate_estimate(const struct weighted_sums *weighted, struct rate rate,
                              const char *if_empty)
{
    if (rate.contributors.tasks == 0)
        return estimate_unmeasured(if_empty);
    size_t length = bootstrap_replicates(sums_bootstrap(weighted)) + 1;
    g_autofree double *series = g_new(double, length);
    series_divide(series, sums_series(weighted, rate.part), sums_series(weighted, rate.whole),
                  length);
    return series_estimate(weighted, series, 0, rate.contributors, if_empty);
}

struct estimate series_estimate(const struct weighted_sums *weighted, const double *series,
                                double least, struct contributors contributors,
                                const char *if_empty)
{
    if (contributors.tasks == 0)
        return estimate_unmeasured(if_empty);
    const struct bootstrap *bootstrap = sums_bootstrap(weighted);
    size_t length = bootstrap_replicates(bootstrap) + 1;
    g_autofree double *smoothed = g_new0(double, length);
    series_add_smoothed(smoothed, 1, series, sums_series(weighted, contributors.column),
                        bootstrap_prior(bootstrap, METRIC_ACCURACY), least, length);
    return interval_estimate(&(struct interval_inputs){
        .replicates = length - 1,
        .series = series,
        .smoothed = smoothed,
        .min = least,
        .max = 1,
        .units = contributors.units,
        .tasks = contributors.tasks,
        .looks = bootstrap_looks(bootstrap),
    });
}
