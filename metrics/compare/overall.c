#include "metrics/compare/overall.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/compare/overall_groups.h"
#include "metrics/compare/profile_data.h"

/* The results that one agent's figures are of, by benchmark. */
struct results {
    const struct overall_entry **entries;
    size_t count;
};

struct loader {
    profile_loader *load;
    void *context;
};

/* One metric's mean over some results, as it is added up. */
struct mean {
    struct replicated sum; /* but `units` sums their inverses */
    bool has_series[SERIES_KIND_COUNT], too_few_units;
    size_t measured; /* the results that have it */
};

/* A result that lacks a series stands in it with its plain replicates. */
static void add_to_mean(struct mean *mean, const struct replicated *kept, size_t count,
                        size_t replicates)
{
    mean->measured++;
    mean->sum.value += kept->value;
    mean->sum.tasks += kept->tasks;
    mean->sum.units += 1 / kept->units;
    mean->too_few_units |= kept->units < 2;
    for (int kind = 0; kind < SERIES_KIND_COUNT; kind++) {
        const float *own = kept->series[kind] ?: kept->series[SERIES_PLAIN];
        float *sum = mean->sum.series[kind] = mean->sum.series[kind] ?: g_new0(float, replicates);
        mean->has_series[kind] |= kept->series[kind] != NULL;
#pragma omp simd
        for (size_t i = 0; i < replicates; i++)
            sum[i] += own[i] / (float)count;
    }
}

/* The units are those of a plain mean that would vary as much. One benchmark with too few to show
 * its spread leaves that of the mean unknown. */
static struct replicated finish_mean(struct mean *mean, size_t count)
{
    struct replicated *sum = &mean->sum;
    for (int kind = 0; kind < SERIES_KIND_COUNT; kind++) {
        if (mean->measured < count || !mean->has_series[kind])
            g_clear_pointer(&sum->series[kind], g_free);
    }
    if (mean->measured < count)
        return (struct replicated){0};
    sum->value /= (double)count;
    sum->units = mean->too_few_units ? 1 : (double)count * (double)count / sum->units;
    return *sum;
}

static void add_result(struct profile *average, struct mean *means, const struct profile *profile,
                       size_t count)
{
    average->partial |= profile->partial;
    for (int m = 0; m < METRIC_COUNT; m++) {
        average->components.has[m] &= profile->components.has[m];
        if (replicated_is_measured(&profile->metrics[m]))
            add_to_mean(&means[m], &profile->metrics[m], count, average->replicates);
    }
}

static bool average_profile(struct profile *average, struct results results, struct loader loader)
{
    struct mean means[METRIC_COUNT] = {0};
    size_t added = 0;

    average->components = metric_set_components();
    for (; added < results.count; added++) {
        const struct overall_entry *entry = results.entries[added];
        struct profile *whole = loader.load != NULL
                                    ? loader.load(entry, loader.context)
                                    : profile_share((struct profile *)entry->profile);
        if (whole == NULL)
            break;
        add_result(average, means, whole, results.count);
        profile_free(whole);
    }
    for (int m = 0; m < METRIC_COUNT; m++)
        average->metrics[m] = finish_mean(&means[m], results.count);
    return added == results.count;
}

/* The mean of the leads on each benchmark. It has a verdict when a comparison gives that verdict on
 * some benchmark, and the opposite on none. */
static struct lead average_lead(struct results own, struct results other)
{
    double sum = 0;
    bool better = false, worse = false;
    for (size_t r = 0; r < own.count; r++) {
        const struct profile *profile = own.entries[r]->profile;
        size_t place = other.entries[r]->profile->place;
        struct lead lead = place < profile->agents ? profile->leads[place] : (struct lead){NAN};
        sum += lead.size;
        better |= lead.verdict == VERDICT_BETTER;
        worse |= lead.verdict == VERDICT_WORSE;
    }
    enum verdict verdict = better ? VERDICT_BETTER : VERDICT_WORSE;
    return (struct lead){(float)(sum / (double)own.count),
                         better != worse ? verdict : VERDICT_INCONCLUSIVE};
}

static bool has_enough_tasks(const struct overall_entry *entry)
{
    return entry->profile->metrics[METRIC_ACCURACY].tasks >= METHOD_MIN_TASKS;
}

/* An agent with no rank anywhere still shows figures, without stray runs unless it has no more. */
static void use_unranked_results(struct grouped_agent *agent)
{
    bool any = false;
    for (size_t e = 0; e < agent->count; e++)
        any |= has_enough_tasks(&agent->entries[e]);
    for (size_t e = 0; e < agent->count; e++)
        agent->used[e] = !any || has_enough_tasks(&agent->entries[e]);
}

static struct results list_benchmarks(const struct grouped_agent *grouped,
                                      struct overall_agent *agent)
{
    struct results results = {g_new(const struct overall_entry *, grouped->count)};
    agent->benchmarks = g_new(const char *, grouped->count);
    agent->left_out = g_new(struct left_out_benchmark, grouped->count);
    for (size_t e = 0; e < grouped->count; e++) {
        const struct overall_entry *entry = &grouped->entries[e];
        if (grouped->used[e]) {
            results.entries[results.count++] = entry;
            agent->benchmarks[agent->benchmark_count++] = entry->benchmark;
            agent->tasks += entry->profile->metrics[METRIC_ACCURACY].tasks;
            continue;
        }
        agent->left_out[agent->left_out_count++] = (struct left_out_benchmark){
            entry->benchmark, profile_is_ranked(entry->profile)
                                  ? "not all of the group are ranked together there"
                                  : entry->profile->unranked};
    }
    return results;
}

static void set_figures(struct overall_agent *agent)
{
    const struct profile *profile = agent->profile;
    struct metric_set held = profile_metrics();
    agent->components = profile->components;
    agent->partial = profile->partial;
    for (int m = 0; m < METRIC_COUNT; m++) {
        const char *lack = held.has[m] ? "one of the agent's benchmarks does not measure it"
                                       : "it is not averaged over benchmarks";
        agent->metrics[m] = replicated_is_measured(&profile->metrics[m])
                                ? profile_estimate(profile, m)
                                : estimate_unmeasured(lack);
    }
}

static struct results place_agent(struct grouped_agent *grouped, struct overall_agent *agent)
{
    struct profile *profile = agent->profile;
    if (grouped->group == 0)
        use_unranked_results(grouped);
    struct results results = list_benchmarks(grouped, agent);
    profile->basis = grouped->group;
    profile->precedence = SIZE_MAX - grouped->group;
    if (grouped->group == 0)
        g_strlcpy(profile->unranked,
                  results.count == 1 ? results.entries[0]->profile->unranked
                                     : "it has no rank on any of its benchmarks",
                  sizeof profile->unranked);
    return results;
}

static struct ranking *rank_agents(const struct overall *overall, const struct results *results)
{
    g_autofree const struct profile **profiles = g_new(const struct profile *, overall->count);
    for (size_t a = 0; a < overall->count; a++) {
        struct profile *profile = overall->agents[a].profile;
        profiles[a] = profile;
        for (size_t b = 0; b < overall->count; b++) {
            if (profiles_are_ranked_together(profile, overall->agents[b].profile))
                profile->leads[b] = average_lead(results[a], results[b]);
        }
    }
    return ranking_of_profiles(profiles, overall->count);
}

static int by_agent_and_benchmark(const void *left, const void *right)
{
    const struct overall_entry *a = left, *b = right;
    int order = strcmp(a->agent, b->agent);
    return order != 0 ? order : strcmp(a->benchmark, b->benchmark);
}

/* Sorts the entries, and returns the number of agents. */
static size_t list_agents(struct overall_entry *entries, bool *used, size_t count,
                          struct grouped_agent *out)
{
    size_t agents = 0;
    qsort(entries, count, sizeof *entries, by_agent_and_benchmark);
    for (size_t e = 0; e < count; e++) {
        if (e == 0 || strcmp(entries[e].agent, entries[e - 1].agent) != 0)
            out[agents++] = (struct grouped_agent){entries + e, 0, used + e};
        out[agents - 1].count++;
    }
    return agents;
}

struct overall *overall_new(const struct overall_entry *entries, size_t count, profile_loader *load,
                            void *context)
{
    g_autofree struct overall_entry *sorted = g_new(struct overall_entry, count + 1);
    g_autofree bool *used = g_new0(bool, count + 1);
    g_autofree struct grouped_agent *grouped = g_new(struct grouped_agent, count + 1);
    size_t replicates = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = entries[i];
        replicates = MIN(replicates, entries[i].profile->replicates);
    }
    struct overall *overall = g_new0(struct overall, 1);
    size_t agents = overall->count = list_agents(sorted, used, count, grouped);
    overall_form_groups(grouped, agents);

    g_autofree struct results *results = g_new(struct results, agents + 1);
    bool loaded = true;
    overall->agents = g_new(struct overall_agent, agents);
    for (size_t a = 0; a < agents; a++) {
        struct overall_agent *agent = &overall->agents[a];
        *agent = (struct overall_agent){.agent = grouped[a].entries->agent,
                                        .profile = profile_new(replicates, a, agents)};
        results[a] = place_agent(&grouped[a], agent);
        loaded =
            loaded && average_profile(agent->profile, results[a], (struct loader){load, context});
        set_figures(agent);
    }
    overall->ranking = loaded ? rank_agents(overall, results) : NULL;
    for (size_t a = 0; a < agents; a++)
        g_free(results[a].entries);
    if (!loaded)
        g_clear_pointer(&overall, overall_free);
    return overall;
}

void overall_free(struct overall *overall)
{
    if (overall == NULL)
        return;
    for (size_t i = 0; i < overall->count; i++) {
        g_free(overall->agents[i].benchmarks);
        g_free(overall->agents[i].left_out);
        profile_free(overall->agents[i].profile);
    }
    g_free(overall->agents);
    ranking_free(overall->ranking);
    g_free(overall);
}
