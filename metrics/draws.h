/* What metrics/ itself takes from a bootstrap.
 *
 * A series is a quantity under every weighting of the tasks: [0] has all weights 1 and is the
 * estimate, and [1] to [replicates] are the replicates. Weights are made a block at a time. */
#ifndef METRICS_DRAWS_H
#define METRICS_DRAWS_H
#include <gsl/gsl_rng.h>

#include "metrics/bootstrap.h"

enum { BLOCK = 64 };

/* Builds a hot loop over replicates a second time, for processors with wider registers. The loader
 * picks one, earlier than a sanitizer can bear. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif

/* 0 for no bootstrap, which stands for the estimate alone. */
size_t bootstrap_replicates(const struct bootstrap *bootstrap);
size_t bootstrap_blocks(const struct bootstrap *bootstrap);

/* The Exp(1) weights of a task, or of a group of tasks. */
struct unit_weights {
    uint64_t seed;
    const float *kept; /* NULL once the bootstrap's memory is full */
};

struct unit_weights bootstrap_unit(struct bootstrap *bootstrap, const char *name, bool is_group);
/* The unit's kept weights for this block, or `spare` filled with them. `rng` comes from
 * seed_new_rng(). */
const float *unit_weights_block(struct unit_weights unit, size_t block, gsl_rng *rng,
                                float spare[BLOCK]);

/* Series of Gamma(1/2) weights for one imagined task that scores 0 and one that scores 1. */
struct prior {
    const double *zero, *one;
};

/* Each of the twelve has its own, as they are combined. The others share one. */
struct prior bootstrap_prior(const struct bootstrap *bootstrap, enum metric metric);
#endif
