#include "daemon/analysis/figures/lacks.h"

#include "metrics/measure/unmeasured.h"

static const char DIFFERENT[] = "the reason differs from one result to another";

static void add_lack(struct lacks *lacks, const struct result *result, enum metric metric)
{
    const char *reason = result->metrics[metric].unmeasured;
    g_autofree char *advice = reason ? unmeasured_advice(metric, reason, result->resources) : NULL;

    if (lacks->results == 0) {
        lacks->reasons[metric] = reason;
        lacks->advice[metric] = g_steal_pointer(&advice);
        return;
    }
    if (g_strcmp0(lacks->advice[metric], advice) != 0)
        g_clear_pointer(&lacks->advice[metric], g_free);
    if (lacks->reasons[metric] && g_strcmp0(lacks->reasons[metric], reason) != 0)
        lacks->reasons[metric] = reason ? DIFFERENT : NULL;
}

void lacks_add(struct lacks *lacks, const struct result *result)
{
    for (int m = 0; m < METRIC_COUNT; m++)
        add_lack(lacks, result, m);
    lacks->results++;
}

void lacks_clear(struct lacks *lacks)
{
    for (int m = 0; m < METRIC_COUNT; m++)
        g_clear_pointer(&lacks->advice[m], g_free);
}

bool lacks_take_alike(const struct lacks *lacks, struct metric_set *left, enum metric *first,
                      struct metric_set *alike)
{
    int found = 0;
    while (found < METRIC_COUNT && !(left->has[found] && lacks->reasons[found]))
        found++;
    if (found == METRIC_COUNT)
        return false;
    for (int m = 0; m < METRIC_COUNT; m++) {
        alike->has[m] = left->has[m] && g_strcmp0(lacks->reasons[m], lacks->reasons[found]) == 0 &&
                        g_strcmp0(lacks->advice[m], lacks->advice[found]) == 0;
        left->has[m] &= !alike->has[m];
    }
    *first = found;
    return true;
}
