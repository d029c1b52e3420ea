#include "daemon/analysis/decide/withhold.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/describe.h"
#include "daemon/base/text.h"
#include "metrics/compare/sufficiency.h"
#include "metrics/measure/composite.h"

enum { FEW_TASKS_FOR_COSTS = 50 };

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

/* The components that the index or a dimension would have on complete data. */
static struct metric_set parts_of(const struct method *method, enum metric whole)
{
    struct metric_set all = metric_set_components(), parts = {0};
    if (whole > METRIC_PREDICTABILITY)
        return parts;

    struct metric_set weighted = composite_components(&all, method->weights);
    struct composite mean = composite_for(whole, &weighted, method->weights);
    for (int i = 0; i < mean.count; i++)
        parts.has[mean.leaves[i]] = true;
    return parts;
}

static struct metric_set missing_parts(const struct method *method,
                                       const struct metric_set *components, enum metric metric)
{
    struct metric_set missing = parts_of(method, metric);
    for (int m = 0; m < METRIC_COUNT; m++)
        missing.has[m] = missing.has[m] && !components->has[m];
    return missing;
}

bool composite_lacks_part(const struct method *method, const struct metric_set *components,
                          enum metric metric)
{
    struct metric_set missing = missing_parts(method, components, metric);
    return metric_set_size(&missing) > 0;
}

static char *spell_metrics(const struct metric_set *set)
{
    json_auto_t *names = describe_metric_set(set);
    return names_join(names, METRIC_COUNT);
}

void note_limits(json_t *document, const struct method *method, const struct metric_set *components,
                 enum metric metric, size_t tasks)
{
    struct metric_set parts = parts_of(method, metric);
    struct metric_set missing = missing_parts(method, components, metric);

    if (metric_set_size(&missing) > 0) {
        g_autofree char *list = spell_metrics(&missing);
        note(document, "%s is partial, with %d of its %d parts: it lacks %s.",
             metric_catalog[metric].name, metric_set_size(&parts) - metric_set_size(&missing),
             metric_set_size(&parts), list);
    }
    if (metric_catalog[metric].topic == TOPIC_COST && tasks <= FEW_TASKS_FOR_COSTS)
        note(document,
             "With %d tasks or fewer, intervals of cost, time and tokens are too narrow "
             "when a few runs are far above the rest.",
             FEW_TASKS_FOR_COSTS);
}

static void note_unshared(json_t *document, const char *agent, size_t tasks,
                          const struct metric_set *components)
{
    if (tasks > 0)
        note(document, "Left out of the comparison: %zu task%s that only %s ran.", tasks,
             text_plural(tasks), agent);
    if (metric_set_size(components) > 0) {
        g_autofree char *list = spell_metrics(components);
        note(document, "Left out of the compared index: %s, which only %s has.", list, agent);
    }
}

void note_left_out(json_t *document, const struct subject *a, const struct subject *b,
                   const struct comparison *comparison)
{
    size_t unequal = comparison->tasks_unequal_runs;

    note_unshared(document, a->name, comparison->tasks_only_a, &comparison->components_only_a);
    note_unshared(document, b->name, comparison->tasks_only_b, &comparison->components_only_b);
    if (unequal > 0)
        note(document,
             "On %zu task%s one agent has more runs. Metrics that depend on the number "
             "of runs use the same number on both sides.",
             unequal, text_plural(unequal));
}
