/* Where an agent does worse under a condition than at baseline, and what goes with that. No I/O. */
#ifndef DECIDE_EXPLAIN_LOSSES_H
#define DECIDE_EXPLAIN_LOSSES_H
#include "daemon/analysis/decide/explain/pooled_signs.h"
#include "daemon/analysis/decide/explain/result_runs.h"

/* A task's runs under one condition. */
struct perturbed_task {
    const struct task_runs *task;
    const struct task_runs *baseline; /* NULL when it has no baseline run */
    /* Of these runs or, where none with actions passed, of them and the passing baseline runs. */
    struct contrast contrast;
    bool is_against_baseline;
};

struct loss {
    enum condition condition;
    size_t matched, worse, better; /* tasks that have baseline runs too, by their pass rates */
    size_t failed, crashed;        /* runs of the tasks that did worse */
    GArray *tasks;                 /* of struct perturbed_task, largest loss first */
    GArray *across_tasks[TRACE_KIND_COUNT]; /* of struct pooled_sign, among the perturbed runs */
};

/* Lists at most `most_tasks` of those that did worse or, with `every_task`, of all. It borrows from
 * the result. */
struct loss loss_find(const struct result_runs *result, enum condition condition, bool every_task,
                      size_t most_tasks);
void loss_clear(struct loss *loss);
#endif
