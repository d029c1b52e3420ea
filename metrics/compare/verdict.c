#include "metrics/compare/verdict.h"

#include <math.h>

#include "metrics/bootstrap/interval.h"

const char *const verdict_names[] = {"inconclusive", "better", "worse", NULL};

double verdict_slack(double bar)
{
    return ROUNDING * fmax(1, fabs(bar));
}

enum verdict verdict_on_bar(const struct estimate *estimate, double bar, bool at_most)
{
    double slack = verdict_slack(bar);
    if (at_most ? estimate->high <= bar + slack : estimate->low >= bar - slack)
        return VERDICT_BETTER;
    if (at_most ? estimate->low > bar + slack : estimate->high < bar - slack)
        return VERDICT_WORSE;
    return VERDICT_INCONCLUSIVE;
}

/* Each side is surely worse when it misses the bar of being as good as the other. */
enum verdict verdict_on_difference(enum metric metric, const struct estimate *change)
{
    enum metric_better better = metric_catalog[metric].better;
    if (better == BETTER_NEITHER)
        return VERDICT_INCONCLUSIVE;
    if (verdict_on_bar(change, 0, better == BETTER_LOWER) == VERDICT_WORSE)
        return VERDICT_WORSE;
    bool other_is_worse = verdict_on_bar(change, 0, better == BETTER_HIGHER) == VERDICT_WORSE;
    return other_is_worse ? VERDICT_BETTER : VERDICT_INCONCLUSIVE;
}
