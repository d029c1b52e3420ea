/* Which of a sample's runs a computation takes in: all that the method allows, or a slice of them.
 * A selection borrows its sample and its method. */
#ifndef METRICS_SAMPLE_SELECTION_H
#define METRICS_SAMPLE_SELECTION_H
#include "metrics/measure/assess.h"
#include "metrics/sample/data.h"

enum { SELECT_ANY = -1 };

struct selection_task {
    const struct sample_task *task;
    const char *group;                      /* may be NULL */
    const struct task_reference *reference; /* may be NULL */
    uint32_t runs;                          /* graded and error runs in the selection's focus */
    uint32_t run_limit; /* how many of them enter the metrics that depend on the number of runs */
    unsigned inputs;    /* of enum metric_input: a metric takes the task only if it has its own */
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

    GArray *resources;       /* the sample's numbers for those of resource_consistency */
    bool no_shared_resource; /* a list was given, and it is empty */
    struct run_counts runs, runs_by_condition[CONDITION_COUNT];
    size_t runs_by_variant[SAMPLE_MAX_VARIANTS]; /* graded and error runs */

    /* On a side of a pair (pair.h), the inputs that no task has on both sides though one side has
     * them, and those that the two sides got from different judges or variants. */
    unsigned one_sided, unlike;
};

/* `resources` stands for the method's, and is not kept. */
struct selection selection_with_resources(const struct sample *sample, const struct method *method,
                                          const char *const *resources);
struct selection selection_whole(const struct sample *sample, const struct method *method);
/* Leaves out the tasks that have no run that passes the filter. */
struct selection selection_slice(const struct selection *whole, struct selection_filter filter);
/* It has no task when the sample has no such slice. */
struct selection selection_named(const struct selection *whole, const struct slice_name *name);
/* With no task yet, and room for as many as the model has. */
struct selection selection_like(const struct selection *model);
void selection_release(struct selection *selection);

static inline bool selection_task_has(const struct selection_task *task, unsigned inputs)
{
    return (task->inputs & inputs) == inputs;
}

/* How many tasks have all of these inputs. */
size_t selection_count_tasks(const struct selection *selection, unsigned inputs);

/* The input that a run in this condition gives its task. */
static inline unsigned input_of_condition(enum condition condition)
{
    static const unsigned inputs[] = {0, INPUT_FAULT, INPUT_ENVIRONMENT, INPUT_PROMPT};
    return inputs[condition];
}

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

/* Counted runs of one task. Start from zeros, reuse it from task to task, and g_free() `at`. */
struct run_list {
    const struct sample_run **at;
    size_t count, room;
};

/* In one condition or in SELECT_ANY. */
void selection_list_runs(const struct selection *selection, size_t task, int condition,
                         struct run_list *out);
#endif
