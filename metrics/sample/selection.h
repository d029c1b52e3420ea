/* Which of a sample's runs a computation takes in: all that the method allows, a slice of them, or
 * those that another agent's runs can be held against. A selection borrows its sample and method.
 */
#ifndef METRICS_SAMPLE_SELECTION_H
#define METRICS_SAMPLE_SELECTION_H
#include "metrics/measure/assess.h"
#include "metrics/sample/data.h"

enum { SELECT_ANY = -1, EVERY_CONDITION = (1 << CONDITION_COUNT) - 1 };

struct selection_task {
    const struct sample_task *task;
    const char *group;                      /* may be NULL */
    const struct task_reference *reference; /* may be NULL */
    /* How many runs enter the metrics that depend on the number of runs. */
    size_t run_limit;
    unsigned matched; /* a bit for each condition whose runs enter robustness */
};

struct selection_filter {
    int condition, variant, tag; /* or SELECT_ANY */
};

struct selection {
    const struct sample *sample;
    const struct method *method;
    struct selection_filter filter;
    struct selection_task *tasks; /* by name */
    size_t count;
};

struct selection selection_whole(const struct sample *sample, const struct method *method);
/* Leaves out the tasks that have no run that passes the filter. */
struct selection selection_slice(const struct selection *whole, struct selection_filter filter);
void selection_release(struct selection *selection);

/* Two whole selections, cut down to the tasks that both ran, in the same order. */
struct selection_pair {
    struct selection a, b;
    size_t only_a, only_b, unequal_runs;
    bool cut; /* false when each side gives the same figures as its whole selection */
};

struct selection_pair selection_pair(const struct selection *a, const struct selection *b);
void selection_pair_release(struct selection_pair *pair);

/* The condition that the metrics describe: baseline, unless the filter names another. */
static inline enum condition selection_focus(const struct selection *selection)
{
    return selection->filter.condition == SELECT_ANY ? CONDITION_BASELINE
                                                     : selection->filter.condition;
}

static inline bool selection_takes(const struct selection *selection, const struct sample_run *run)
{
    struct selection_filter filter = selection->filter;
    return (filter.condition == SELECT_ANY || filter.condition == run->condition) &&
           (filter.variant == SELECT_ANY || filter.variant == run->variant) &&
           (filter.tag == SELECT_ANY || (run->tags >> filter.tag & 1));
}

/* One task's runs in one condition. */
struct outcomes {
    size_t counted, successes, errors, excluded, pending; /* counted: graded and error runs */
};

struct outcomes selection_outcomes(const struct selection *selection, size_t task,
                                   enum condition condition);
/* Of all the tasks, in one condition or in SELECT_ANY. */
struct run_counts selection_run_counts(const struct selection *selection, int condition);

/* Counted runs of one task. Start from zeros, reuse it from task to task, and g_free() `at`. */
struct run_list {
    const struct sample_run **at;
    size_t count, room;
};

/* In one condition or in SELECT_ANY. */
void selection_list_runs(const struct selection *selection, size_t task, int condition,
                         struct run_list *out);
#endif
