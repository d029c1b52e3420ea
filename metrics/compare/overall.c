#include "metrics/compare/overall.h"

#include <stdlib.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/compare/profile_data.h"
#include "metrics/measure/composite.h"
#include "metrics/seed.h"

/* One agent's entries. */
struct results {
    const struct overall_entry *entries;
    size_t count;
};

/* A result that lacks a series stands in it with its plain replicates. */
static float *average_series(struct results results, enum metric metric, enum series_kind kind,
                             size_t replicates)
{
    float *mean = g_new0(float, replicates);
    bool any = false;
    for (size_t r = 0; r < results.count; r++) {
        const struct replicated *kept = &results.entries[r].profile->metrics[metric];
        const float *own = kept->series[kept->series[kind] != NULL ? kind : SERIES_PLAIN];
        any |= kept->series[kind] != NULL;
#pragma omp simd
        for (size_t i = 0; i < replicates; i++)
            mean[i] += own[i] / (float)results.count;
    }
    if (!any)
        g_clear_pointer(&mean, g_free);
    return mean;
}

/* The units are those of a plain mean that would vary as much. One benchmark with too few to show
 * its spread leaves that of the mean unknown. */
static struct replicated average_metric(struct results results, enum metric metric,
                                        size_t replicates)
{
    struct replicated mean = {0};
    double count = (double)results.count, inverse_units = 0;
    bool too_few = false;
    for (size_t r = 0; r < results.count; r++) {
        const struct replicated *kept = &results.entries[r].profile->metrics[metric];
        if (!replicated_is_measured(kept))
            return (struct replicated){0};
        mean.value += kept->value;
        mean.tasks += kept->tasks;
        inverse_units += 1 / kept->units;
        too_few |= kept->units < 2;
    }
    mean.value /= count;
    mean.units = too_few ? 1 : count * count / inverse_units;
    for (int kind = 0; kind < SERIES_KIND_COUNT; kind++)
        mean.series[kind] = average_series(results, metric, kind, replicates);
    return mean;
}

static struct profile *average_profile(struct results results, size_t replicates)
{
    struct profile *mean = profile_new(replicates);
    mean->components = metric_set_components();
    for (size_t r = 0; r < results.count; r++) {
        const struct profile *profile = results.entries[r].profile;
        for (int m = 0; m < METRIC_COUNT; m++)
            mean->components.has[m] &= profile->components.has[m];
        mean->partial |= profile->partial;
        mean->basis = seed_with_text(mean->basis, results.entries[r].benchmark);
        mean->basis = seed_with_number(mean->basis, profile->basis);
        mean->fullness += (1 << 16) + profile->fullness;
        if (profile->unranked[0] != '\0')
            g_strlcpy(mean->unranked, "it has no rank on one of its benchmarks", RANK_REASON_SIZE);
    }
    for (int m = 0; m < METRIC_COUNT; m++)
        mean->metrics[m] = average_metric(results, m, replicates);
    return mean;
}

static struct overall_agent average_agent(struct results results, size_t replicates)
{
    struct profile *profile = average_profile(results, replicates);
    struct overall_agent agent = {
        .agent = results.entries->agent,
        .benchmarks = g_new(const char *, results.count),
        .benchmark_count = results.count,
        .components = profile->components,
        .partial = profile->partial,
        .profile = profile,
    };
    for (size_t r = 0; r < results.count; r++) {
        agent.benchmarks[r] = results.entries[r].benchmark;
        agent.tasks += results.entries[r].profile->metrics[METRIC_ACCURACY].tasks;
    }
    struct metric_set held = profile_metrics();
    for (int m = 0; m < METRIC_COUNT; m++) {
        const char *lack = held.has[m] ? "one of the agent's benchmarks does not measure it"
                                       : "it is not averaged over benchmarks";
        agent.metrics[m] = replicated_is_measured(&profile->metrics[m])
                               ? profile_estimate(profile, m)
                               : estimate_unmeasured(lack);
    }
    return agent;
}

static int by_agent_and_benchmark(const void *left, const void *right)
{
    const struct overall_entry *a = left, *b = right;
    int order = strcmp(a->agent, b->agent);
    return order != 0 ? order : strcmp(a->benchmark, b->benchmark);
}

struct overall *overall_new(const struct overall_entry *entries, size_t count)
{
    g_autofree struct overall_entry *sorted = g_new(struct overall_entry, count + 1);
    size_t replicates = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = entries[i];
        replicates = MIN(replicates, entries[i].profile->replicates);
    }
    qsort(sorted, count, sizeof *sorted, by_agent_and_benchmark);

    struct overall *overall = g_new0(struct overall, 1);
    overall->agents = g_new(struct overall_agent, count);
    g_autofree const struct profile **profiles = g_new(const struct profile *, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(sorted[end].agent, sorted[first].agent) == 0)
            end++;
        struct overall_agent *agent = &overall->agents[overall->count];
        *agent = average_agent((struct results){sorted + first, end - first}, replicates);
        profiles[overall->count++] = agent->profile;
    }
    overall->ranking = ranking_of_profiles(profiles, overall->count, NULL, NULL);
    return overall;
}

void overall_free(struct overall *overall)
{
    if (overall == NULL)
        return;
    for (size_t i = 0; i < overall->count; i++) {
        g_free(overall->agents[i].benchmarks);
        profile_free(overall->agents[i].profile);
    }
    g_free(overall->agents);
    ranking_free(overall->ranking);
    g_free(overall);
}
