/* The paired comparison of two results, as board_compare() makes it. Plain data that borrows its
 * task names from the two samples, and its reasons from the board. */
#ifndef METRICS_COMPARE_COMPARE_H
#define METRICS_COMPARE_COMPARE_H
#include "metrics/catalog.h"
#include "metrics/compare/verdict.h"
#include "metrics/estimate.h"

enum { COMPARISON_MAX_MOVES = 10 };

struct difference {
    /* B minus A. Unmeasured unless it is wanted and both have it on the shared tasks. */
    struct estimate change;
    double a, b;          /* each side's value on the shared tasks, components and run counts */
    enum verdict verdict; /* of B against A */
    const char *withheld; /* why no interval could have given a verdict, or NULL */
};

/* A shared task whose share of successful baseline runs differs. */
struct task_move {
    const char *task;
    size_t runs_a, successes_a, runs_b, successes_b;
    double change;
};

struct comparison {
    size_t tasks;                      /* shared: both have a graded or error run at baseline */
    size_t tasks_only_a, tasks_only_b; /* left out */
    /* Shared tasks on which one side has more runs. Calibration and the trajectory, resource and
     * confidence consistencies use the smaller number on both sides. */
    size_t tasks_unequal_runs;
    struct metric_set components; /* of reliability: those that both sides have */
    struct metric_set components_only_a, components_only_b; /* left out */
    struct difference metrics[METRIC_COUNT];

    size_t tasks_improved, tasks_regressed;
    struct task_move moves[COMPARISON_MAX_MOVES]; /* largest first */
    size_t move_count;
};
#endif
