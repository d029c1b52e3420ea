/* How alike sequences of actions are. A comparer is scratch space for one thread. */
#ifndef METRICS_SAMPLE_TRAJECTORY_H
#define METRICS_SAMPLE_TRAJECTORY_H
#include <stddef.h>
#include <stdint.h>

enum { TRAJECTORY_MAX_PAIRS = 2000 };

/* One or more actions, each a number below the comparer's alphabet size. */
struct trajectory {
    const uint32_t *actions;
    size_t length;
};

/* Sums over pairs of 1 - Jensen-Shannon divergence, and of 1 - edit distance / longer length. */
struct similarity {
    double distribution, sequence;
    uint32_t pairs;
};

static inline void similarity_add(struct similarity *sum, struct similarity more)
{
    sum->distribution += more.distribution;
    sum->sequence += more.sequence;
    sum->pairs += more.pairs;
}

struct comparer;

struct comparer *comparer_new(size_t alphabet_size);
void comparer_free(struct comparer *comparer);

struct similarity comparer_pair(struct comparer *comparer, struct trajectory a,
                                struct trajectory b);

/* Compares all pairs, or the TRAJECTORY_MAX_PAIRS that stand nearest each other in the list. Each
 * pair is added to out[] at its later member, so any first part of `out` describes that part of
 * the list. */
void comparer_list(struct comparer *comparer, const struct trajectory *list, size_t count,
                   struct similarity *out);
#endif
