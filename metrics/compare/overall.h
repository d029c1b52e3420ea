/* Agents over several benchmarks. They are put in groups, and each is averaged, replicate by
 * replicate, over the benchmarks on which all of its group are ranked together. A result with no
 * rank enters no ranked agent's figures. Re-entrant; borrows names and reasons from the entries. */
#ifndef METRICS_COMPARE_OVERALL_H
#define METRICS_COMPARE_OVERALL_H
#include <stdint.h>

#include "metrics/catalog.h"
#include "metrics/compare/profile.h"
#include "metrics/compare/rank.h"
#include "metrics/estimate.h"

struct overall_entry {
    const char *agent, *benchmark;
    const struct profile *profile;
    int64_t id; /* by which a profile_loader finds the whole profile */
};

struct left_out_benchmark {
    const char *benchmark, *reason;
};

struct overall_agent {
    const char *agent;
    const char **benchmarks; /* that its figures are of; sorted */
    size_t benchmark_count;
    struct left_out_benchmark *left_out; /* its other benchmarks; sorted */
    size_t left_out_count;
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

/* A new reference to the whole profile of an entry that has only a summary, or NULL on failure. */
typedef struct profile *profile_loader(const struct overall_entry *entry, void *context);

/* Entries come in any order, one for each result. Where profiles differ in their number of
 * replicates, the smallest number is used. With a loader, which may be NULL, only one result's
 * replicates are held at a time. NULL if that fails. */
struct overall *overall_new(const struct overall_entry *entries, size_t count, profile_loader *load,
                            void *context);
void overall_free(struct overall *overall);
#endif
