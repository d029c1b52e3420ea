/* The answer of `relix compare`: the second subject minus the first. */
#ifndef DECIDE_COMPARE_H
#define DECIDE_COMPARE_H
#include "daemon/analysis/decide/decision_input.h"

struct compare_answer {
    const struct decision_input *input; /* borrowed */
    enum metric metric;                 /* whose verdict is the answer's */
    struct comparison comparison;
    struct metric_set partial;
    GPtrArray *notes;
};

struct compare_answer *decide_compare(struct decision_input *input, enum metric metric,
                                      struct error *err);
void compare_answer_free(struct compare_answer *answer);
#endif
