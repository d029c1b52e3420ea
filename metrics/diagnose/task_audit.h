/* What the baseline runs of all agents say about each of a benchmark's tasks. docs/auditing.md
 * gives the two statistical tests, and `make audit-study` measures them. */
#ifndef METRICS_DIAGNOSE_TASK_AUDIT_H
#define METRICS_DIAGNOSE_TASK_AUDIT_H
#include "metrics/method.h"
#include "metrics/sample/sample.h"

/* With fewer, that a task is never or always solved says more about the agents than about it. */
enum { AUDIT_MIN_AGENTS = 2, AUDIT_MIN_RUNS = 4 };

struct pass_count {
    size_t passes, runs;
};

struct quick_passes {
    size_t count;
    /* Of the one that is quickest for its agent: the sample's place, and how long it took. */
    size_t agent;
    double seconds, usual_seconds;
    bool usual_is_of_task; /* else it is that of the whole benchmark */
};

struct audited_task {
    const char *name; /* owned by a sample */
    size_t agents, errors;
    struct pass_count all;
    bool is_unsolved, is_saturated;
    bool is_inverted;                   /* the stronger agents do surely worse */
    struct pass_count stronger, weaker; /* of an inverted task */
    struct quick_passes quick;
};

/* A new array of struct audited_task, by name: each task with a graded or error run at baseline
 * that the method does not exclude. */
GArray *task_audit(const struct sample *const *samples, size_t count, const struct method *method);

/* A new set that borrows the NULL-ended names, which may be NULL. */
GHashTable *task_set_new(const char *const *names);
#endif
