/* The answer of `relix gate`: whether the first subject meets a policy. */
#ifndef DECIDE_GATE_GATE_H
#define DECIDE_GATE_GATE_H
#include "daemon/analysis/decide/decision_input.h"
#include "daemon/analysis/decide/gate/policy.h"

/* A requirement with the evidence for it. A comparison is a requirement on a difference. */
struct check {
    const char *text; /* "accuracy >= 0.6" */
    struct requirement requirement;
    const char *other; /* the agent of a comparison, or NULL */
    double margin;     /* of a comparison */
    struct estimate estimate;
    size_t of_tasks; /* that could have entered the estimate */
    bool partial;
    enum gate_verdict verdict;
    const char *reason;
    const char *needs; /* what would make the evidence sufficient, or NULL */
};

struct gate_answer {
    const struct decision_input *input; /* borrowed, as is the policy */
    const struct policy *policy;
    enum gate_verdict verdict;
    size_t builds;      /* that the agent's runs pool */
    const char *latest; /* the name of the last of them; NULL with none */
    GArray *checks;     /* of struct check, whose text is in the input's arena */
    GPtrArray *notes;
};

/* The second subject is the policy's `other`. No runs are a lack of evidence, and no failure. Call
 * it inside the transaction that opened the input. */
struct gate_answer *decide_gate(struct decision_input *input, const struct policy *policy,
                                struct error *err);
void gate_answer_free(struct gate_answer *answer);
#endif
