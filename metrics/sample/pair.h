/* Two selections on equal terms: the tasks that both ran, in the same order, each with only the
 * inputs that it has on both sides. */
#ifndef METRICS_SAMPLE_PAIR_H
#define METRICS_SAMPLE_PAIR_H
#include "metrics/sample/selection.h"

struct selection_pair {
    struct selection a, b; /* their counts of runs are not set */
    size_t only_a, only_b; /* tasks that were left out */
    size_t uncounted;      /* tasks that a side has, but with no graded or error run */
    size_t unequal_runs;   /* shared tasks that one side ran more often */
    unsigned changed;      /* inputs that a shared task lost, or all if the groups differ */
};

struct selection_pair selection_pair(const struct selection *a, const struct selection *b);
void selection_pair_release(struct selection_pair *pair);

/* Whether the runs of a condition have the same variants on both sides, in about the same shares.
 * It holds when a side has no such run. */
bool selections_share_variants(const struct selection *a, const struct selection *b,
                               enum condition condition);
#endif
