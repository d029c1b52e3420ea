/* The answers of compare, gate, plan and explain, as the JSON documents of docs/deciding.md.
 * Each returns a new reference, or NULL on failure. */
#ifndef DECIDE_DECIDE_H
#define DECIDE_DECIDE_H
#include "daemon/analysis/decide/decision_input.h"
#include "daemon/analysis/decide/gate/policy.h"
#include "metrics/plan/plan.h"

/* The second subject minus the first, with the verdict on `metric`. */
json_t *decide_compare(struct decision_input *input, enum metric metric, struct error *err);

/* Judges the first subject; the second is the policy's `other`. It cannot fail: no runs are a lack
 * of evidence. */
json_t *decide_gate(struct decision_input *input, const struct policy *policy,
                    enum gate_verdict *verdict);

/* A second subject stands in for request.other. */
json_t *decide_plan(struct decision_input *input, struct plan_request request, struct error *err);

struct explain_request {
    const char *task;     /* NULL for all */
    size_t most_tasks;    /* flaky ones to describe */
    size_t most_findings; /* confident failures, and violations */
};
json_t *decide_explain(struct decision_input *input, const struct explain_request *request,
                       struct error *err);
#endif
