/* What one result does not measure, or none of several does, with why and what would help. */
#ifndef ANALYSIS_FIGURES_LACKS_H
#define ANALYSIS_FIGURES_LACKS_H
#include "daemon/analysis/figures/result.h"

/* Start from zeros. */
struct lacks {
    size_t results;
    const char *reasons[METRIC_COUNT]; /* NULL for a metric that some result has; borrowed */
    char *advice[METRIC_COUNT];        /* NULL where nothing would help, or not the same for all */
};

void lacks_add(struct lacks *lacks, const struct result *result);
void lacks_clear(struct lacks *lacks);

/* Takes out of `left` its first metric and all that lack the same, and gives them. False when none
 * of `left` lacks anything. */
bool lacks_take_alike(const struct lacks *lacks, struct metric_set *left, enum metric *first,
                      struct metric_set *alike);
#endif
