/* Whether a build of an agent differs from the builds before it, by the method of docs/builds.md.
 * A monitor is given the builds of one result in order. It belongs to one thread at a time. */
#ifndef METRICS_CHANGE_CHANGE_H
#define METRICS_CHANGE_CHANGE_H
#include "metrics/compare/compare.h"
#include "metrics/method.h"
#include "metrics/sample/sample.h"

enum {
    WATCHED_COUNT = 5,
    CHANGE_MAX_REFERENCE = 30, /* builds that a new one is compared with */
    CHANGE_MAX_TASKS = 10,
};

/* accuracy, reliability, severe_rate, valid_rate and cost_per_run */
extern const enum metric watched_metrics[WATCHED_COUNT];
struct metric_set metric_set_watched(void);

/* A metric that moved, on the tasks that the build shares with its reference. */
struct metric_move {
    enum metric metric;
    enum verdict verdict;
    bool gradual; /* found by adding up several builds */
    double before, after;
    double low, high; /* the 95% interval of after minus before; NAN where there is none */
    size_t tasks;
};

/* `metric` is one that moved or, for the index, one of its components. */
struct task_change {
    const char *task; /* borrowed from the build's sample */
    enum metric metric;
    double before, after;
};

/* What a monitor carries from one build to the next. It starts as all zeros. */
struct change_state {
    size_t reference_builds; /* the latest ones, back to the last change */
    struct drift {
        double worse, better;
    } drifts[WATCHED_COUNT];
};

struct build_change {
    enum verdict verdict;   /* worse if any metric is; inconclusive when nothing moved */
    size_t compared_builds; /* 0 when no metric could be compared with an earlier build */
    size_t critical_runs;   /* with a critical violation; they have no part in the verdict */
    struct metric_move moves[WATCHED_COUNT];
    size_t move_count;
    struct task_change tasks[CHANGE_MAX_TASKS];
    size_t task_count;
    struct change_state state; /* after this build */
};

enum build_progress {
    BUILD_STARTED,   /* too little of it is there to look at */
    BUILD_HALF_DONE, /* only a very large fall is reported */
    BUILD_COMPLETE,
};

/* Of a result's latest build, given the runs of each build up to and with it. */
enum build_progress build_progress(const size_t *runs, size_t builds);

struct change_monitor;

/* It borrows what the method points to. To go on where another monitor stopped, give that one's
 * state, and then its reference builds to change_monitor_recall(), oldest first. */
struct change_monitor *change_monitor_new(const struct method *method, struct change_state state);
void change_monitor_free(struct change_monitor *monitor);

/* Both take over the sample. The change borrows from it until the next call. */
void change_monitor_recall(struct change_monitor *monitor, struct sample *build);
struct build_change change_monitor_look(struct change_monitor *monitor, struct sample *build,
                                        enum build_progress progress);
#endif
