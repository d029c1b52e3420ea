#include "metrics/bootstrap/interval.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define TAIL 0.025

struct estimate estimate_unmeasured(const char *reason)
{
    return (struct estimate){reason, NAN, NAN, NAN, NAN, 0};
}

WIDE void series_add_smoothed(double *out, double share, const double *series, const double *weight,
                              struct prior prior, double floor, size_t length)
{
    out[0] += share * series[0];
#pragma omp simd
    for (size_t i = 1; i < length; i++) {
        out[i] += share * (weight[i] * series[i] + prior.one[i] + floor * prior.zero[i]) /
                  (weight[i] + prior.zero[i] + prior.one[i]);
    }
}

WIDE void series_add(double *out, double share, const double *series, size_t length)
{
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        out[i] += share * series[i];
}

WIDE void series_divide(double *out, const double *part, const double *whole, size_t length)
{
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        out[i] = part[i] / whole[i];
}

WIDE void series_clamp(double *series, double min, double max, size_t length)
{
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        double raised = series[i] < min ? min : series[i];
        series[i] = raised > max ? max : raised;
    }
}

struct moments {
    double mean, sd;
};

WIDE static struct moments moments_of(const double *values, size_t count)
{
    double origin = values[0], sum = 0, squares = 0, n = (double)count;
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < count; i++) {
        sum += values[i] - origin;
        squares += (values[i] - origin) * (values[i] - origin);
    }
    double variance = (squares - sum * sum / n) / (n - 1);
    return (struct moments){origin + sum / n, variance < 0 ? 0 : sqrt(variance)};
}

double replicates_sd(const double *values, size_t count)
{
    return moments_of(values, count).sd;
}

/* One end of some replicates. The upper end is handled as the lower end of their negatives. */
struct tail {
    const double *values;
    size_t count;
    double sign;     /* 1 for the lower end, -1 for the upper */
    double *scratch; /* count + 1 */
};

WIDE static size_t count_beyond(struct tail tail, double bound)
{
    double count = 0;
#pragma omp simd reduction(+ : count)
    for (size_t i = 0; i < tail.count; i++)
        count += tail.sign * tail.values[i] < tail.sign * bound ? 1 : 0;
    return (size_t)count;
}

/* The quantile if it lies beyond `bound`, else `bound`. Selecting among the few values beyond the
 * bound is many times quicker than among all. */
static double quantile_beyond(struct tail tail, double share, double bound)
{
    double limit = tail.sign * bound, place = share * (double)(tail.count - 1);
    size_t rank = (size_t)place, kept = 0;
    if (count_beyond(tail, bound) <= rank)
        return bound;
#pragma GCC unroll 4
    for (size_t i = 0; i < tail.count; i++) {
        tail.scratch[kept] = tail.sign * tail.values[i];
        kept += tail.scratch[kept] < limit;
    }
    double below = gsl_stats_select(tail.scratch, 1, kept, rank), above = INFINITY;
    for (size_t i = rank + 1; i < kept; i++)
        above = MIN(above, tail.scratch[i]);
    for (size_t i = 0; kept == rank + 1 && i < tail.count; i++) {
        if (tail.sign * tail.values[i] >= limit)
            above = MIN(above, tail.sign * tail.values[i]);
    }
    return tail.sign * MIN(limit, below + (place - (double)rank) * (above - below));
}

/* Tries bounds ever nearer the middle, until the quantile lies beyond one. */
static double quantile(struct tail tail, double share, struct moments moments)
{
    static const double distances[] = {1.8, 1.4, 0.8, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(distances); i++) {
        double bound = moments.mean - tail.sign * distances[i] * moments.sd;
        double found = quantile_beyond(tail, share, bound);
        if (found != bound || moments.sd == 0)
            return found;
    }
    return quantile_beyond(tail, share, tail.sign * INFINITY);
}

double replicates_quantile_95(const double *values, size_t count)
{
    g_autofree double *scratch = g_new(double, count + 1);
    return quantile((struct tail){values, count, -1, scratch}, 0.05, moments_of(values, count));
}

/* Past six normal deviations no replicate tells one quantile from another, and GSL's t quantile
 * loses its accuracy. */
double interval_widened(double z, double units)
{
    double tail = gsl_cdf_ugaussian_Q(MIN(z, 6));
    return sqrt((units + 1) / (units - 1)) * gsl_cdf_tdist_Qinv(tail, units - 1);
}

/* The end of the interval on the tail's side. */
static double interval_end(const struct interval_inputs *in, struct tail tail, double share,
                           struct moments moments)
{
    double end = quantile(tail, share, moments);
    end = tail.sign > 0 ? MIN(end, in->series[0]) : MAX(end, in->series[0] + in->bias);
    if (in->smoothed != NULL) {
        tail.values = in->smoothed + 1;
        end = quantile_beyond(tail, TAIL / (double)MAX(in->looks, 1), end);
    }
    if (in->raised != NULL && tail.sign < 0) {
        tail.values = in->raised + 1;
        end = quantile_beyond(tail, share, end);
    }
    return CLAMP(end, in->min, in->max);
}

struct estimate interval_estimate(const struct interval_inputs *in)
{
    if (!isfinite(in->series[0]))
        return estimate_unmeasured("its values are too large to add up");
    double value = CLAMP(in->series[0], in->min, in->max);
    struct estimate estimate = {NULL, value, in->min, in->max, NAN, in->tasks};
    if (in->units < 2 || in->replicates < 2)
        return estimate;
    struct moments moments = moments_of(in->series + 1, in->replicates);
    if (!isfinite(moments.sd))
        return estimate;
    double z = in->looks > 1 ? gsl_cdf_ugaussian_Qinv(TAIL / (double)in->looks) : Z_95;
    double share = gsl_cdf_ugaussian_Q(interval_widened(z, in->units));
    g_autofree double *scratch = g_new(double, in->replicates + 1);
    struct tail lower = {in->series + 1, in->replicates, 1, scratch}, upper = lower;
    upper.sign = -1;
    estimate.low = interval_end(in, lower, share, moments);
    estimate.high = interval_end(in, upper, share, moments);
    estimate.se = moments.sd > ROUNDING * fabs(value) ? moments.sd : 0;
    return estimate;
}
