/* The answer of `relix plan`: how many more runs the first subject needs. */
#ifndef DECIDE_PLAN_H
#define DECIDE_PLAN_H
#include "daemon/analysis/decide/decision_input.h"
#include "metrics/plan/plan.h"

struct plan_answer {
    const struct decision_input *input; /* borrowed */
    struct plan_request request;
    struct estimate today;
    struct plan plan;
    GPtrArray *notes;
};

/* A second subject stands in for request.other. */
struct plan_answer *decide_plan(const struct decision_input *input, struct plan_request request,
                                struct error *err);
void plan_answer_free(struct plan_answer *answer);
#endif
