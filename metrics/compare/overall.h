/* Each agent's results averaged over benchmarks, replicate by replicate, and ranked among agents
 * with the same benchmarks and, on each, the same components. An agent with no rank on one of its
 * benchmarks has none overall. Re-entrant; borrows its names from the entries. */
#ifndef METRICS_COMPARE_OVERALL_H
#define METRICS_COMPARE_OVERALL_H
#include "metrics/catalog.h"
#include "metrics/compare/profile.h"
#include "metrics/compare/rank.h"
#include "metrics/estimate.h"

struct overall_entry {
    const char *agent, *benchmark;
    const struct profile *profile;
};

struct overall_agent {
    const char *agent;
    const char **benchmarks; /* sorted */
    size_t benchmark_count;
    size_t tasks;
    struct metric_set components; /* that entered reliability on every benchmark */
    bool partial;                 /* on some benchmark */
    /* Those of profile_metrics() that it has on every benchmark; the rest are unmeasured. */
    struct estimate metrics[METRIC_COUNT];
    struct profile *profile; /* of the average, for trend.h; owned by the overall */
};

struct overall {
    struct overall_agent *agents; /* by name, and so numbered in the ranking */
    size_t count;
    struct ranking *ranking;
};

/* Entries come in any order, one for each result. Where profiles differ in their number of
 * replicates, the smallest number is used. */
struct overall *overall_new(const struct overall_entry *entries, size_t count);
void overall_free(struct overall *overall);
#endif
