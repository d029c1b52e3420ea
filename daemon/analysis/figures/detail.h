/* What a result's card shows beyond its metrics. */
#ifndef ANALYSIS_FIGURES_DETAIL_H
#define ANALYSIS_FIGURES_DETAIL_H
#include <stdint.h>

#include "daemon/analysis/figures/builds.h"
#include "metrics/measure/assess.h"

enum {
    OVERVIEW_FLAKY_TASKS = 12,
    OVERVIEW_SOURCES = 20,
    OVERVIEW_TRAJECTORIES = 3,
    OVERVIEW_ACTIONS = 60,
    OVERVIEW_GRID_RUNS = 20, /* that a card draws of one task and condition */
};

enum outcome_letter {
    OUTCOME_PASSED = 'P',
    OUTCOME_FAILED = 'F',
    OUTCOME_ERROR = 'E',
    OUTCOME_EXCLUDED = 'X',
    OUTCOME_PENDING = 'N',
};

struct task_outcomes {
    const char *task;
    const char *letters[CONDITION_COUNT]; /* one for each run, by trial; NULL with no run */
};

struct common_trajectory {
    size_t runs, length;
    const char *const *actions; /* the first OVERVIEW_ACTIONS of them */
};

/* The commonest first. */
struct common_trajectories {
    const struct common_trajectory *items;
    size_t count;
    /* Those of their actions that no run of the opposite outcome takes, at any step. */
    const char *const *own_actions;
};

struct flaky_task {
    const char *task;
    struct common_trajectories passing, failing;
};

struct run_source {
    int64_t id;
    size_t runs;
    /* Looked up last, as a source may still be arriving when its runs are reduced. The name has no
     * directory. */
    const char *name, *format, *digest, *received_at;
};

/* It covers tasks that the method excludes too, and holds no violation's evidence. */
struct run_overview {
    const struct task_outcomes *outcomes; /* by task */
    size_t task_count;
    const struct flaky_task *flaky; /* the most evenly split tasks */
    size_t flaky_count;
    const char *first_finished_at, *last_finished_at; /* NULL when no run has a time */
    size_t all_sources;
    struct run_source *sources; /* those that gave the most runs */
    size_t source_count;
};

struct result_detail {
    /* Only what struct result lacks is set: run counts by condition, slices, constraints, bins,
     * the risk curve and the tasks. */
    struct assessment breakdown;
    struct run_overview overview;
    struct builds builds;                   /* none in a preview */
    const struct published_runs *published; /* NULL unless the benchmark publishes transcripts */
    const struct diagnosis *diagnosis;      /* of its benchmark */
};
#endif
