/* When a figure is sure: its whole interval lies on one side. sufficiency.h says when there is
 * enough to ask. Boards, overall ranks, comparisons and gates all decide by these two. */
#ifndef METRICS_COMPARE_VERDICT_H
#define METRICS_COMPARE_VERDICT_H
#include "metrics/catalog.h"
#include "metrics/estimate.h"

enum verdict { VERDICT_INCONCLUSIVE, VERDICT_BETTER, VERDICT_WORSE };
extern const char *const verdict_names[]; /* inconclusive, better, worse; then NULL */

/* How near a value must be to count as equal to a bar. Sums of a fixed cost of 0.1 come out a
 * little above or below it, and must not miss a bar of 0.1. */
double verdict_slack(double bar);

/* Better when the whole interval meets the bar, and worse when all of it misses the bar. */
enum verdict verdict_on_bar(const struct estimate *estimate, double bar, bool at_most);

/* Of B against A, given B minus A. A metric with no better side is always inconclusive. */
enum verdict verdict_on_difference(enum metric metric, const struct estimate *change);

static inline enum verdict verdict_reversed(enum verdict verdict)
{
    if (verdict == VERDICT_INCONCLUSIVE)
        return verdict;
    return verdict == VERDICT_BETTER ? VERDICT_WORSE : VERDICT_BETTER;
}
#endif
