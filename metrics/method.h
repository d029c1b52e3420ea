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
    METHOD_MIN_TASKS = 10,    /* that a figure must cover for a verdict, or to enter the index */
    METHOD_MIN_INFORMING = 5, /* of those, that must inform it for a verdict */
    METHOD_MAX_LOST_PERCENT = 10, /* of runs that may be excluded or pending in a verdict */
};

/* What normalized_score needs to know of one task. */
struct task_reference {
    const char *task;
    double optimum, reference;
    double worst; /* the score farthest from the optimum, as shared_method_new() finds it */
};

struct method {
    unsigned reference_runs;      /* 5; 0 leaves consistency uncorrected for the number of runs */
    unsigned replicates;          /* 2000 */
    uint64_t seed;                /* 1 */
    double weights[WEIGHT_COUNT]; /* all 1; relative; a part with weight 0 is left out */

    /* The resources of resource_consistency, ended by NULL: a pinned list, or that of
     * shared_method_new(). NULL (the default) holds each agent to those that it records. */
    const char *const *resources;
    bool resources_pinned; /* else a comparison uses those that both of its agents record */

    size_t rank_min_tasks;      /* 10 */
    double rank_min_task_share; /* 0.9, of the tasks of the most complete ranked agent */
    double rank_min_accuracy;   /* 0.1 */

    const char *const *excluded_tasks; /* ended by NULL; may be NULL */
    const struct task_reference *references;
    size_t reference_count;
};

struct method method_default(void);

/* NULL when the method can be used, or else a static phrase that names the faulty setting.
 * Everything else in metrics/ takes a method that has passed. */
const char *method_problem(const struct method *method);

/* The resources that agents share, given for each the NULL-ended names that it records (as from
 * sample_resources()). Never NULL, perhaps empty. Free it with g_strfreev(). */
char **method_shared_resources(const char *const *const *recorded, size_t agents);
#endif
