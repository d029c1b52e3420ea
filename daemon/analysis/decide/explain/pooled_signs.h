/* What goes with failure across tasks, where no one task has enough runs to show it. No I/O. */
#ifndef ANALYSIS_DECIDE_POOLED_SIGNS_H
#define ANALYSIS_DECIDE_POOLED_SIGNS_H
#include "daemon/analysis/decide/explain/contrast.h"
#include "metrics/diagnose/strata.h"

/* A sign over all the tasks in which some runs show it and some do not. Runs are compared within a
 * task only, so an action that belongs to hard tasks is not taken for one that goes with failure.
 */
struct pooled_sign {
    const char *action;
    bool is_error;
    size_t tasks, tasks_with_failure, tasks_with_success; /* by the side that shows it more */
    struct strata sums; /* of failing runs, against passing ones */
};

/* The tasks that point the same way as all of them together. */
static inline size_t pooled_sign_agreeing_tasks(const struct pooled_sign *sign)
{
    return sign->sums.excess > 0 ? sign->tasks_with_failure : sign->tasks_with_success;
}

struct pooled_signs;
struct pooled_signs *pooled_signs_new(void);
void pooled_signs_add(struct pooled_signs *pool, const struct contrast *contrast);
/* Frees the pool. Returns a new array of the struct pooled_sign that are beyond chance, strongest
 * first: the Mantel-Haenszel test at 5%, shared among all of them. */
GArray *pooled_signs_finish(struct pooled_signs *pool);
#endif
