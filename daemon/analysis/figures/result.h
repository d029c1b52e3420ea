/* One row of a leaderboard: an agent on a benchmark, or its mean over benchmarks.
 *
 * The structs of this folder are plain data. What they point to belongs to whoever gave them out,
 * and any thread may read it. Their lists of texts are ended by NULL. */
#ifndef ANALYSIS_FIGURES_RESULT_H
#define ANALYSIS_FIGURES_RESULT_H
#include "daemon/analysis/figures/agent_details.h"
#include "daemon/base/arena.h"
#include "metrics/compare/overall.h"
#include "metrics/measure/assess.h"
#include "metrics/sample/attribution.h"

struct result {
    const char *agent;
    const char *benchmark;                     /* NULL in overall */
    const char *const *benchmarks;             /* in overall, those of the mean; otherwise none */
    const struct left_out_benchmark *left_out; /* in overall, the agent's other benchmarks */
    size_t left_out_count;
    const char *const *resources; /* its benchmark's; none in overall */
    struct agent_details details;
    bool simulated;
    const char *const *adjustments; /* sentences to show wherever its figures are */
    struct rank rank;
    struct rank accuracy_rank;      /* zeros unless no result of its benchmark has a rank */
    struct attribution attribution; /* empty in overall */

    /* The rest is as in struct assessment. */
    int64_t assessment; /* finds its struct result_detail; 0 in overall */
    size_t tasks;
    struct run_counts runs;
    size_t excluded_task_runs;
    struct metric_set components;
    bool partial, has_partial_scores;
    struct metric_set reported; /* the other entries of `metrics` are unmeasured, for no reason */
    struct estimate metrics[METRIC_COUNT];
};

/* In the order of display: by group and rank, then the unranked. */
struct results {
    const struct result *items;
    size_t count;
};

/* Sets the members that a sample and its assessment give. It borrows from the sample. */
void result_take_assessment(struct result *result, const struct sample *sample,
                            const struct assessment *assessment);

/* Sentences on whose word the figures rest, such as "Confidence: by reviewer in 20 of 40 runs.":
 * one for each field that an annotator gave, and one for violations whoever gave them. Free them
 * with g_strfreev(). */
char **result_credits(const struct result *result);

static inline bool result_has(const struct result *result, enum metric metric)
{
    return !result->metrics[metric].unmeasured;
}

/* If so, show the index's own count beside the result's. */
static inline bool result_index_has_fewer_tasks(const struct result *result)
{
    return result_has(result, METRIC_RELIABILITY) &&
           result->metrics[METRIC_RELIABILITY].tasks < result->tasks;
}

static inline bool result_is_ranked(const struct result *result)
{
    return result->rank.value > 0;
}

static inline bool result_is_in_first_group(const struct result *result)
{
    return result_is_ranked(result) && result->rank.group == 0;
}

/* Whether their order is that of accuracy_rank. */
static inline bool results_go_by_accuracy(struct results results)
{
    return results.count > 0 && results.items->accuracy_rank.value > 0;
}

/* The rank that decides its place on its board. */
static inline const struct rank *result_place(const struct result *result)
{
    const struct rank *other = &result->accuracy_rank;
    return other->value > 0 || *other->unranked ? other : &result->rank;
}

/* Whether both have a place in one group, or neither has one. */
bool results_share_group(const struct result *a, const struct result *b);
/* Whether an earlier group of its benchmark has the same components, so that only the variants of
 * their perturbed runs set the two apart. */
bool results_group_has_other_variants(struct results results, const struct result *result);
/* The largest k with a pass^k, or 0. */
int result_most_repeats(const struct result *result);

/* NULL when there is no such agent. */
const struct result *results_find(struct results results, const char *agent);
size_t results_count_measured(struct results results, enum metric metric);
size_t results_count_simulated(struct results results);
/* The sentences of all their adjustments, each once. The caller frees the list alone. */
const char **results_adjustments(struct results results);

/* A sentence for each benchmark and reason that overall leaves out. Free them with g_strfreev(). */
char **results_left_out(struct results results);

/* The names of the set's metrics. The caller frees the list alone. */
const char **metric_set_names(const struct metric_set *set);
#endif
