/* How many more runs a question needs, from the variance between tasks and within them:
 * se^2 = (between + within / repeats) / tasks, and half-width = 1.96 se. Re-entrant. */
#ifndef METRICS_PLAN_PLAN_H
#define METRICS_PLAN_PLAN_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/catalog.h"
#include "metrics/method.h"
#include "metrics/sample/sample.h"

#define PLAN_POWER 0.8
/* With no second agent to measure, how alike two agents are taken to find the tasks. */
#define PLAN_ASSUMED_CORRELATION 0.5
/* A run of a new task always tells more than a repeat, but tasks have to be written first. */
enum { PLAN_REPEATS_PER_NEW_TASK_RUN = 3 };

enum plan_goal {
    PLAN_HALF_WIDTH, /* an interval of plus or minus `target` */
    PLAN_DETECT,     /* a verdict, PLAN_POWER of the time, on a true difference of `target` */
};

struct plan_request {
    enum plan_goal goal;
    double target; /* above 0 */
    enum metric metric;
    const struct sample *other; /* for PLAN_DETECT, the second agent; may be NULL */
};

/* One way to reach the target. */
struct plan_option {
    bool possible; /* if not, the rest is 0 or NAN */
    size_t tasks;
    double repeats;  /* runs of each task: whole, unless it is today's mean */
    size_t new_runs; /* baseline runs still to make; for PLAN_DETECT, by each agent */
    /* Of the new runs, at today's means; for PLAN_DETECT, of both agents. NAN when unknown. */
    double cost_usd, seconds;
};

enum plan_advice { PLAN_ENOUGH, PLAN_MORE_REPEATS, PLAN_MORE_TASKS };
extern const char *const plan_advice_names[]; /* enough, more_repeats, more_tasks; then NULL */

struct plan {
    const char *unmeasured; /* a static phrase when the data cannot support a plan, or NULL */
    size_t tasks;           /* today */
    double repeats;         /* today's mean */
    /* The variances, of the paired difference for PLAN_DETECT. They can be told apart for accuracy,
     * accuracy_graded, mean_score, brier and compliance, once some task has two runs. Otherwise
     * they and `floor` are NAN, and only more_tasks is worked out. */
    double between, within;
    bool assumed_other; /* PLAN_ASSUMED_CORRELATION stands in for a second agent */
    /* The half-width, or the difference that can be detected: today, and with unlimited repeats. */
    double now, floor;
    struct plan_option more_repeats; /* of today's tasks */
    struct plan_option more_tasks;   /* at today's repeats */
    /* More repeats where they can reach the target with at most PLAN_REPEATS_PER_NEW_TASK_RUN times
     * the new runs of more tasks. */
    enum plan_advice advice;
};

struct plan plan_make(const struct sample *sample, const struct plan_request *request,
                      const struct method *method, struct bootstrap *bootstrap);
#endif
