#include "daemon/analysis/decide/withhold.h"

#include "daemon/base/text.h"
#include "metrics/compare/sufficiency.h"

static char *withhold_for_exclusions(const struct subject *subject, enum metric metric)
{
    const struct assessment *all = subject->assessment;
    const struct run_counts *runs =
        sufficiency_lost_runs(metric, &all->runs, all->runs_by_condition);
    if (runs == NULL)
        return NULL;

    g_autofree char *kind =
        runs == &all->runs
            ? g_strdup("runs")
            : g_strconcat(condition_names[runs - all->runs_by_condition], " runs", NULL);
    return g_strdup_printf("%zu of the %zu %s of %s were excluded, which is over %d%%",
                           runs->excluded, runs->total, kind, subject->name,
                           SUFFICIENCY_MAX_EXCLUDED_PERCENT);
}

static char *withhold_for_subject(const struct subject *subject, enum metric metric)
{
    if (subject->assessment->runs.total == 0)
        return g_strdup_printf("no run of %s is left to judge", subject->name);
    char *withheld = withhold_for_exclusions(subject, metric);
    if (withheld || metric != METRIC_RELIABILITY || !subject->unranked)
        return withheld;
    return g_strdup_printf("%s has no rank: %s", subject->name, subject->unranked);
}

static char *withhold_for_evidence(const struct estimate *estimate, const char *kind_of_task)
{
    if (estimate->unmeasured)
        return g_strdup_printf("unmeasured, as %s", estimate->unmeasured);
    if (estimate->tasks < SUFFICIENCY_MIN_TASKS)
        return g_strdup_printf("only %zu %s%s, and a verdict needs %d", estimate->tasks,
                               kind_of_task, text_plural(estimate->tasks), SUFFICIENCY_MIN_TASKS);
    return NULL;
}

char *withhold_for_estimate(const struct subject *subject, enum metric metric)
{
    char *withheld = withhold_for_subject(subject, metric);
    return withheld ? withheld
                    : withhold_for_evidence(&subject->assessment->metrics[metric], "task");
}

char *withhold_for_difference(const struct subject *a, const struct subject *b,
                              const struct comparison *comparison, enum metric metric)
{
    const struct difference *difference = &comparison->metrics[metric];
    char *withheld = withhold_for_subject(b, metric);

    if (!withheld)
        withheld = withhold_for_subject(a, metric);
    if (!withheld)
        withheld = withhold_for_evidence(&difference->change, "shared task");
    return withheld ? withheld : g_strdup(difference->withheld);
}
