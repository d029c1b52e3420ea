/* The settings that decide how one benchmark's metrics are computed. A method owns nothing: its
 * pointers must outlive whatever is made with it. Only ever read, so safe on any thread. */
#ifndef METRICS_METHOD_H
#define METRICS_METHOD_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "metrics/catalog.h"

enum {
    METHOD_MIN_REPLICATES = 20,
    METHOD_MAX_REPLICATES = 100000,
    METHOD_MAX_REFERENCE_RUNS = 1000,
    METHOD_MIN_MATCHED_TASKS = 10, /* for a robustness metric to enter the index */
};

/* What normalized_score needs to know of one task. */
struct task_reference {
    const char *task;
    double optimum, reference;
    double worst; /* the score farthest from the optimum, over all agents: sample_worst_score() */
};

struct method {
    unsigned reference_runs;      /* 5; 0 leaves consistency uncorrected for the number of runs */
    unsigned replicates;          /* 2000 */
    uint64_t seed;                /* 1 */
    double weights[WEIGHT_COUNT]; /* all 1; relative; a part with weight 0 is left out */

    /* The resources of resource_consistency, ended by NULL: a pinned list, or the result of
     * method_shared_resources(). NULL (the default) treats each agent as alone on the benchmark. */
    const char *const *resources;

    size_t rank_min_tasks;      /* 10 */
    double rank_min_task_share; /* 0.9, of the tasks of the benchmark's most complete agent */
    double rank_min_accuracy;   /* 0.1 */

    const char *const *excluded_tasks; /* ended by NULL; may be NULL */
    const struct task_reference *references;
    size_t reference_count;
};

struct method method_default(void);

/* NULL when the method can be used, or else a static phrase that names the faulty setting.
 * Everything else in metrics/ takes a method that has passed. */
const char *method_problem(const struct method *method);

/* A benchmark's resources, given for each agent the NULL-ended names that it records (as from
 * sample_resources()). Never NULL, perhaps empty. Free it with g_strfreev(). */
char **method_shared_resources(const char *const *const *recorded, size_t agents);
#endif
