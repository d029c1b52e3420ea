/* Whether something is commoner in one group of runs than in another, comparing only within a
 * stratum such as a task, so that what belongs to hard tasks is not taken for a mark of failure.
 * The weights and the test are Mantel and Haenszel's. */
#ifndef METRICS_DIAGNOSE_STRATA_H
#define METRICS_DIAGNOSE_STRATA_H
#include <stdbool.h>
#include <stddef.h>

/* One group within one stratum. */
struct stratum_group {
    size_t showing, runs;
};

/* Sums over strata. Start from zero. */
struct strata {
    double first, second;    /* each group's share of showing runs, times the stratum's weight */
    double excess, variance; /* of the first group's showing runs, over what chance would give */
};

/* 0 where a group has no run. Divide `first` or `second` by the sum of all weights for a share. */
double stratum_weight(size_t first_runs, size_t second_runs);

/* A stratum in which no run shows it adds nothing, and may be left out. */
void strata_add(struct strata *sums, struct stratum_group first, struct stratum_group second);

/* The size of the excess in standard deviations, with the correction for continuity. */
double strata_strength(const struct strata *sums);
/* At 5%, shared among this many tests. */
bool strata_beyond_chance(const struct strata *sums, size_t tests);
#endif
