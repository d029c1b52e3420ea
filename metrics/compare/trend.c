#include "metrics/compare/trend.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/compare/profile_data.h"

/* The agents that the lines go through. */
struct points {
    const struct profile **profiles;
    double *dates;
    size_t count, replicates;
};

/* What is fitted: so many times accuracy, plus so many times the index. */
struct response {
    double accuracy, reliability;
};

static bool is_eligible(const struct trend_agent *agent)
{
    return isfinite(agent->released) && profile_is_ranked(agent->profile);
}

static bool is_comparable(const struct trend_agent *agent, const struct profile *model)
{
    return model != NULL && is_eligible(agent) && agent->profile->basis == model->basis;
}

/* A member of the largest comparable set; of equal ones, the first in the ranking. */
static const struct profile *largest_set(const struct trend_agent *agents, size_t count)
{
    const struct profile *best = NULL;
    size_t best_size = 0;
    for (size_t a = 0; a < count; a++) {
        const struct profile *model = agents[a].profile;
        size_t size = 0;
        for (size_t b = 0; b < count; b++)
            size += is_comparable(&agents[b], model);
        if (size > best_size ||
            (size == best_size && size > 0 && model->precedence > best->precedence)) {
            best = model;
            best_size = size;
        }
    }
    return best;
}

/* The slope is a weighted sum of the agents' values, so its replicates are the same sum of theirs.
 * Returns the half-width that the choice of tasks alone would give. */
static double task_margin(const struct points *points, struct response response,
                          struct estimate *slope)
{
    g_autofree double *slopes = g_new0(double, points->replicates);
    double mean = gsl_stats_mean(points->dates, 1, points->count);
    double squares = gsl_stats_tss_m(points->dates, 1, points->count, mean), units = INFINITY;
    for (size_t p = 0; p < points->count; p++) {
        const struct replicated *accuracy = &points->profiles[p]->metrics[METRIC_ACCURACY];
        const struct replicated *index = &points->profiles[p]->metrics[METRIC_RELIABILITY];
        double leverage = (points->dates[p] - mean) / squares;
        for (size_t i = 0; i < points->replicates; i++) {
            slopes[i] += leverage * (response.accuracy * accuracy->series[SERIES_PLAIN][i] +
                                     response.reliability * index->series[SERIES_PLAIN][i]);
        }
        units = MIN(units, index->units);
        slope->tasks = MAX(slope->tasks, accuracy->tasks);
    }
    slope->se = units < 2 ? NAN : replicates_sd(slopes, points->replicates);
    return units < 2 ? INFINITY : interval_widened(Z_95, units) * slope->se;
}

static struct estimate fit_slope(const struct points *points, struct response response,
                                 double *mean)
{
    g_autofree double *values = g_new(double, points->count);
    for (size_t p = 0; p < points->count; p++) {
        const struct replicated *metrics = points->profiles[p]->metrics;
        values[p] = response.accuracy * metrics[METRIC_ACCURACY].value +
                    response.reliability * metrics[METRIC_RELIABILITY].value;
    }
    *mean = gsl_stats_mean(values, 1, points->count);
    struct estimate slope = {0};
    double unused, variance;
    gsl_fit_linear(points->dates, 1, values, 1, points->count, &unused, &slope.value, &unused,
                   &unused, &variance, &unused);
    double scatter = gsl_cdf_tdist_Pinv(0.975, (double)points->count - 2) * sqrt(variance);
    double margin = hypot(scatter, task_margin(points, response, &slope));
    slope.se = hypot(slope.se, sqrt(variance));
    slope.low = slope.value - margin;
    slope.high = slope.value + margin;
    return slope;
}

static struct trend no_trend(const char *reason)
{
    struct estimate none = estimate_unmeasured(reason);
    return (struct trend){reason, 0, none, none, none, NAN, NAN, NAN, NAN, NAN};
}

static struct trend fit_points(const struct points *points)
{
    if (points->count < TREND_MIN_AGENTS)
        return no_trend("under 3 comparable agents have both a rank and a release date");
    struct trend trend = {.agents = points->count};
    gsl_stats_minmax(&trend.first_released, &trend.last_released, points->dates, 1, points->count);
    if (trend.first_released == trend.last_released)
        return no_trend("the comparable agents all have the same release date");
    double mean_gap;
    trend.mean_released = gsl_stats_mean(points->dates, 1, points->count);
    trend.accuracy = fit_slope(points, (struct response){1, 0}, &trend.mean_accuracy);
    trend.reliability = fit_slope(points, (struct response){0, 1}, &trend.mean_reliability);
    trend.gap = fit_slope(points, (struct response){1, -1}, &mean_gap);
    return trend;
}

struct trend trend_fit(struct trend_agent *agents, size_t count)
{
    const struct profile *model = largest_set(agents, count);
    struct points points = {g_new(const struct profile *, count), g_new(double, count), 0,
                            SIZE_MAX};
    for (size_t a = 0; a < count; a++) {
        if (!is_comparable(&agents[a], model))
            continue;
        points.profiles[points.count] = agents[a].profile;
        points.dates[points.count++] = agents[a].released;
        points.replicates = MIN(points.replicates, agents[a].profile->replicates);
    }
    struct trend trend = fit_points(&points);
    for (size_t a = 0; a < count; a++)
        agents[a].used = trend.unmeasured == NULL && is_comparable(&agents[a], model);
    g_free(points.profiles);
    g_free(points.dates);
    return trend;
}
