/* What metrics/ itself takes from a bootstrap.
 *
 * A series is a quantity under every weighting of the tasks: [0] has all weights 1 and is the
 * estimate, and [1] to [replicates] are the replicates. Weights are made a block at a time. */
#ifndef METRICS_BOOTSTRAP_DRAWS_H
#define METRICS_BOOTSTRAP_DRAWS_H
#include "metrics/bootstrap/bootstrap.h"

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
size_t bootstrap_looks(const struct bootstrap *bootstrap);
size_t bootstrap_blocks(const struct bootstrap *bootstrap);

/* The seed of a task, or of a group of tasks. */
uint64_t bootstrap_unit(const struct bootstrap *bootstrap, const char *name, bool is_group);
/* BLOCK of the unit's Exp(1) weights. The very first stands where the estimate belongs. */
const float *bootstrap_weights(const struct bootstrap *bootstrap, uint64_t unit, size_t block);

/* Series of Gamma(1/2) weights for one imagined task that scores 0 and one that scores 1. */
struct prior {
    const double *zero, *one;
};

/* Each of the twelve has its own, as they are combined. The others share one. */
struct prior bootstrap_prior(const struct bootstrap *bootstrap, enum metric metric);
#endif
