/* How far a judge's labels agree with the true ones. Every item weighs the same, and the intervals
 * take the items of one task together. Re-entrant. */
#ifndef METRICS_AGREEMENT_AGREEMENT_H
#define METRICS_AGREEMENT_AGREEMENT_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/estimate.h"

enum { AGREEMENT_MAX_LABELS = 50, NO_LABEL = -1 };

/* One item. Labels are numbered from 0. */
struct label_pair {
    const char *unit; /* its task, or that task's group */
    int truth, judge;
};

struct label_pairs {
    const struct label_pair *items;
    size_t count;
    int positive; /* the label that stands for a success, or NO_LABEL */
};

/* In each estimate, `tasks` counts the items that inform it. */
struct agreement {
    size_t items, units;
    struct estimate agreement, kappa;
    /* These need a positive label. The bias is the judge's rate of it minus the truth's. */
    struct estimate true_positive_rate, false_positive_rate, bias;
    double truth_rate, judge_rate;
};

/* It needs at least one item. */
struct agreement agreement_measure(struct label_pairs pairs, struct bootstrap *bootstrap);

/* How far the judge's bias on one agent's items exceeds that on the others'. */
struct favour {
    struct estimate excess;
    bool is_sure; /* allowing for having looked at each agent */
};

/* `is_own` has an entry for each item. Both kinds must occur, and so must a positive label. */
struct favour agreement_favour(struct label_pairs pairs, const bool *is_own, size_t agents,
                               struct bootstrap *bootstrap);

/* The label that more annotators give than any other, or NO_LABEL. One who gave none has NO_LABEL.
 */
int label_of_most(const int *labels, size_t count);
#endif
