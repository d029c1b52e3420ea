/* The reliability index at one moment: what index.json and the front page hold. */
#ifndef ANALYSIS_FIGURES_INDEX_H
#define ANALYSIS_FIGURES_INDEX_H
#include "daemon/analysis/figures/result.h"
#include "daemon/store/runs.h"
#include "metrics/compare/trend.h"

struct release_trend {
    struct trend fit;
    const char *const *agents; /* that the lines are fitted to */
};

struct benchmark {
    const char *name;
    bool hidden;
    size_t agents, tasks; /* the tasks are those of its most complete agent */
    const char *const *resources;
    bool resources_pinned;
    double weights[WEIGHT_COUNT];
    const char *const *excluded_tasks;
    const char *const *adjustments; /* sentences to show wherever its figures are */
    struct release_trend trend;
    struct results results;

    int64_t board; /* finds its comparisons */
    /* Changes whenever its figures or their details do, even from one database to another. NULL in
     * a preview. */
    const char *version;
};

/* Each agent's mean over the benchmarks that are not hidden. */
struct overall_figures {
    struct results results;
    struct release_trend trend;
};

/* One that --since or --until left with no run, and that has runs with no time. */
struct untimed_benchmark {
    const char *name;
    bool hidden;
    size_t runs;
};

struct index {
    int64_t snapshot; /* 0 in a preview */
    const char *generated_at;
    struct method method; /* without what a benchmark adds to it */
    struct run_filter filter;
    const struct benchmark *benchmarks; /* by name */
    size_t benchmark_count;
    struct overall_figures overall;
    const struct untimed_benchmark *untimed;
    size_t untimed_count;
    size_t rejected_records; /* of the logs that one command read to make it */
};

size_t index_count_results(const struct index *index);
bool index_has_simulated(const struct index *index);

/* Each gives a part of the index, which borrows from it and from the arena. */
struct index index_without_hidden(const struct index *index, struct arena *arena);
/* A NULL name stands for all. One benchmark alone has no overall figures. It fails, with the
 * closest name, where no result has a name that is given. */
bool index_select(const struct index *index, const char *benchmark, const char *agent,
                  struct index *part, struct arena *arena, struct error *err) MUST_CHECK;

/* The profiles are the results', in order. */
struct release_trend release_trend_fit(struct results results,
                                       const struct profile *const *profiles, struct arena *arena);
#endif
