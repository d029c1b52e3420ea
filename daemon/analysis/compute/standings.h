/* All that is published of one benchmark, computed from its samples. It does no I/O. */
#ifndef ANALYSIS_COMPUTE_STANDINGS_H
#define ANALYSIS_COMPUTE_STANDINGS_H
#include "daemon/analysis/figures/comparisons.h"
#include "daemon/analysis/figures/diagnosis.h"
#include "daemon/analysis/samples/benchmark_samples.h"

/* A struct result_detail, in its three layouts. */
struct encoded_detail {
    GBytes *breakdown, *tasks, *run_overview;
};

/* Where assessments go: the database, or a preview's memory. Two assessments of an agent with the
 * same key are equal. The calls come on any thread, but never on two at once. */
struct assessment_store {
    /* Sets *result from the agent's earlier assessment with this key, if there is one. May be NULL.
     */
    bool (*find)(const char *agent, const char *key, struct result *result, void *context);
    /* Keeps a new one, and sets result->assessment. */
    bool (*keep)(struct result *result, const char *key, const struct encoded_detail *detail,
                 void *context, struct error *err);
    void *context;
};

/* It borrows from the samples, and from the results that the store found. */
struct standings {
    struct benchmark benchmark;
    struct comparisons comparisons;
    struct diagnosis diagnosis;
    struct profile **profiles; /* of the benchmark's results, in their order */
    struct board *board;       /* owns the reasons in the comparisons */
    struct arena *arena;
};

/* Fails only if the store does. */
struct standings *standings_compute(const struct benchmark_samples *loaded,
                                    const struct assessment_store *store, struct error *err);
void standings_free(struct standings *standings);
#endif
