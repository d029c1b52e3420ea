/* The answer of `relix explain`: where the subject fails, is flaky, brittle, overconfident or
 * unsafe. */
#ifndef DECIDE_EXPLAIN_EXPLAIN_H
#define DECIDE_EXPLAIN_EXPLAIN_H
#include "daemon/analysis/decide/decision_input.h"
#include "daemon/analysis/decide/explain/losses.h"

struct explain_request {
    const char *task;       /* NULL for all */
    size_t most_tasks;      /* flaky ones to describe, and ones that always fail */
    size_t most_lost_tasks; /* under each condition */
    size_t most_findings;   /* confident failures, and violations */
};

struct explained_task {
    const struct task_runs *task;
    struct contrast contrast;
};

struct explain_answer {
    const struct decision_input *input; /* borrowed */
    const char *task;                   /* the one that was asked for, or NULL */
    struct result_runs *result;
    size_t flaky, always_pass, always_fail; /* counts of tasks */
    GArray *tasks;                          /* of struct explained_task, most telling first */
    GArray *across_tasks;                   /* of struct pooled_sign */
    GPtrArray *always_failing;              /* of struct task_runs, by name */
    GArray *losses;                         /* of struct loss, for each condition that has runs */
    GPtrArray *shown_runs;                  /* the struct run_note of those tasks and findings */
    GPtrArray *notes;
};

/* Call it inside the transaction that opened the input. */
struct explain_answer *decide_explain(const struct decision_input *input,
                                      const struct explain_request *request, struct error *err);
/* The figure of the subject's robustness under a condition. */
const struct estimate *explain_robustness(const struct explain_answer *answer,
                                          enum condition condition);
void explain_answer_free(struct explain_answer *answer);
#endif
