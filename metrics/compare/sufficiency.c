#include "metrics/compare/sufficiency.h"

bool sufficiency_uses_condition(enum metric metric, enum condition condition)
{
    return condition == CONDITION_BASELINE || condition == metric_catalog[metric].condition ||
           metric == METRIC_RELIABILITY || metric == METRIC_ROBUSTNESS ||
           metric == METRIC_SEVERE_RATE;
}

static bool is_often_excluded(const struct run_counts *runs)
{
    return 100 * runs->excluded > SUFFICIENCY_MAX_EXCLUDED_PERCENT * runs->total;
}

const struct run_counts *
sufficiency_lost_runs(enum metric metric, const struct run_counts *all,
                      const struct run_counts by_condition[CONDITION_COUNT])
{
    if (metric == METRIC_VALID_RATE) /* it counts excluded runs, so it lacks none */
        return NULL;
    if (is_often_excluded(all))
        return all;
    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (sufficiency_uses_condition(metric, c) && is_often_excluded(&by_condition[c]))
            return &by_condition[c];
    }
    return NULL;
}
