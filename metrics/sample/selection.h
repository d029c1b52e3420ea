/* Which of a sample's runs a computation takes in: all that the method allows, a slice of them, or
 * those that another agent's runs can be held against. A scope borrows its sample and method. */
#ifndef METRICS_SAMPLE_SELECTION_H
#define METRICS_SAMPLE_SELECTION_H
#include "metrics/measure/assess.h"
#include "metrics/sample/data.h"

enum { SCOPE_ANY = -1, EVERY_CONDITION = (1 << CONDITION_COUNT) - 1 };

struct scope_task {
    const struct sample_task *task;
    const char *group;                      /* may be NULL */
    const struct task_reference *reference; /* may be NULL */
    /* How many runs enter the metrics that depend on the number of runs. */
    size_t run_limit;
    unsigned matched; /* a bit for each condition whose runs enter robustness */
};

struct scope_filter {
    int condition, variant, tag; /* or SCOPE_ANY */
};

struct scope {
    const struct sample *sample;
    const struct method *method;
    struct scope_filter filter;
    struct scope_task *tasks; /* by name */
    size_t count;
};

struct scope scope_whole(const struct sample *sample, const struct method *method);
/* Leaves out the tasks that have no run that passes the filter. */
struct scope scope_slice(const struct scope *whole, struct scope_filter filter);
void scope_release(struct scope *scope);

/* Two whole scopes, cut down to the tasks that both ran, in the same order. */
struct scope_pair {
    struct scope a, b;
    size_t only_a, only_b, unequal_runs;
    bool cut; /* false when each side gives the same figures as its whole scope */
};

struct scope_pair scope_pair(const struct scope *a, const struct scope *b);
void scope_pair_release(struct scope_pair *pair);

/* The condition that the metrics describe: baseline, unless the filter names another. */
static inline enum condition scope_focus(const struct scope *scope)
{
    return scope->filter.condition == SCOPE_ANY ? CONDITION_BASELINE : scope->filter.condition;
}

static inline bool scope_takes(const struct scope *scope, const struct attempt *attempt)
{
    struct scope_filter filter = scope->filter;
    return (filter.condition == SCOPE_ANY || filter.condition == attempt->condition) &&
           (filter.variant == SCOPE_ANY || filter.variant == attempt->variant) &&
           (filter.tag == SCOPE_ANY || (attempt->tags >> filter.tag & 1));
}

/* One task's runs in one condition. */
struct outcomes {
    size_t counted, successes, errors, excluded; /* counted: graded and error runs */
};

struct outcomes scope_outcomes(const struct scope *scope, size_t task, enum condition condition);
/* Of all the tasks, in one condition or in SCOPE_ANY. */
struct run_counts scope_run_counts(const struct scope *scope, int condition);

/* Counted runs of one task. Start from zeros, reuse it from task to task, and g_free() `at`. */
struct run_list {
    const struct attempt **at;
    size_t count, room;
};

/* In one condition or in SCOPE_ANY. */
void scope_list_runs(const struct scope *scope, size_t task, int condition, struct run_list *out);
#endif
