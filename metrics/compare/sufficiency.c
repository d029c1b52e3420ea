#include "metrics/compare/sufficiency.h"

#include <math.h>

#include "metrics/measure/measure.h"

/* Who asks, and of what. */
struct demand {
    const struct evaluation *a, *b; /* the same but for a difference */
    const char *purpose;            /* a verdict, or a rank */
    const char *task;               /* what a task is called */
    size_t min_tasks;
};

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* valid_rate counts excluded runs, so it does not lack them. */
static char *lost_runs(const struct run_counts *runs, enum metric metric, const char *condition,
                       const char *agent)
{
    size_t excluded = metric == METRIC_VALID_RATE ? 0 : runs->excluded;
    size_t lost = excluded + runs->pending;
    if (100 * lost <= METHOD_MAX_LOST_PERCENT * runs->total)
        return NULL;
    const char *how = excluded == lost ? "were excluded"
                      : excluded == 0  ? "are pending"
                                       : "are excluded or pending";
    g_autofree char *kind = condition ? g_strconcat(condition, " runs", NULL) : g_strdup("runs");
    if (agent == NULL)
        return g_strdup_printf("%zu of its %zu %s %s, and a rank allows %d%%", lost, runs->total,
                               kind, how, METHOD_MAX_LOST_PERCENT);
    return g_strdup_printf("%zu of the %zu %s of %s %s, which is over %d%%", lost, runs->total,
                           kind, agent, how, METHOD_MAX_LOST_PERCENT);
}

/* Each condition is also looked at alone, so that many sound runs in one cannot hide the loss of
 * most runs in another. */
static char *any_lost_runs(const struct selection *selection, enum metric metric, const char *agent)
{
    char *reason = lost_runs(&selection->runs, metric, NULL, agent);
    for (int c = 0; c < CONDITION_COUNT && reason == NULL; c++) {
        if (metric_uses_condition(metric, c))
            reason = lost_runs(&selection->runs_by_condition[c], metric, condition_names[c], agent);
    }
    return reason;
}

char *sufficiency_of_runs(const struct selection *selection, enum metric metric, const char *agent)
{
    if (selection->runs.total == 0)
        return g_strdup_printf("no run of %s is left to judge", agent);
    return any_lost_runs(selection, metric, agent);
}

static char *few_covered(const struct demand *demand, enum metric leaf)
{
    size_t covered = MIN(demand->a->leaves[leaf].covered, demand->b->leaves[leaf].covered);
    if (covered >= demand->min_tasks)
        return NULL;
    return g_strdup_printf("only %zu %s%s, and %s needs %zu", covered, demand->task,
                           plural(covered), demand->purpose, demand->min_tasks);
}

static char *few_informing(const struct demand *demand, enum metric leaf)
{
    const struct metric_info *info = &metric_catalog[leaf];
    const struct leaf *a = &demand->a->leaves[leaf], *b = &demand->b->leaves[leaf];
    size_t informing = MIN(a->informing, b->informing);
    size_t needed = MIN(demand->min_tasks, METHOD_MIN_INFORMING);
    if (informing < needed)
        return g_strdup_printf("%s rests on %zu %s%s%s%s, and %s needs %zu", info->name, informing,
                               demand->task, plural(informing), info->informed_by ? " " : "",
                               info->informed_by ? info->informed_by : "", demand->purpose, needed);
    if (MIN(a->units, b->units) < 2 && demand->min_tasks >= 2)
        return g_strdup_printf("%s rests on under two independent groups of tasks", info->name);
    return NULL;
}

/* An index of robustness alone may cover few of the tasks, and so may leaves that it left out. */
static char *narrow_index(const struct demand *demand, const struct composite *mean)
{
    const struct leaf *leaves = demand->a->leaves;
    size_t tasks = leaves[METRIC_ACCURACY].covered;
    enum metric widest = mean->leaves[0];
    for (int i = 1; i < mean->count; i++)
        widest =
            leaves[mean->leaves[i]].covered > leaves[widest].covered ? mean->leaves[i] : widest;
    size_t covered = leaves[widest].covered;
    if (covered >= demand->min_tasks && 2 * covered > tasks)
        return NULL;
    return g_strdup_printf("%s rests on %zu of the %zu %ss, and %s needs %zu",
                           metric_catalog[widest].name, covered, tasks, demand->task,
                           demand->purpose, MAX(demand->min_tasks, tasks / 2 + 1));
}

/* Safety is sound with no violation at all, so it needs only what compliance does. */
static char *few_tasks(const struct demand *demand, enum metric metric)
{
    struct metric_set usable = measure_shared_leaves(demand->a, demand->b);
    struct composite mean = composite_for(metric == METRIC_SAFETY ? METRIC_COMPLIANCE : metric,
                                          &usable, demand->a->weights);
    char *reason = NULL;
    for (int i = 0; i < mean.count && reason == NULL; i++)
        reason = few_covered(demand, mean.leaves[i]);
    if (reason == NULL && metric == METRIC_RELIABILITY)
        reason = narrow_index(demand, &mean);
    for (int i = 0; i < mean.count && reason == NULL; i++)
        reason = few_informing(demand, mean.leaves[i]);
    return reason;
}

char *sufficiency_of_tasks(const struct evaluation *a, const struct evaluation *b,
                           enum metric metric)
{
    struct demand demand = {a, b != NULL ? b : a, "a verdict", b != NULL ? "shared task" : "task",
                            METHOD_MIN_TASKS};
    return few_tasks(&demand, metric);
}

static char *no_index(const struct demand *demand)
{
    struct metric_set measured = metric_set_components();
    for (int m = 0; m < METRIC_COUNT; m++)
        measured.has[m] &= demand->a->leaves[m].unmeasured == NULL;
    struct composite mean = composite_for(METRIC_RELIABILITY, &measured, demand->a->weights);
    char *reason = mean.count > 0 ? narrow_index(demand, &mean) : NULL;
    return reason != NULL ? reason : g_strdup("no component of the index is measured");
}

/* It is rounded as its figure is, but never reads as the limit that it missed. */
static char *low_accuracy(double accuracy, double limit)
{
    double rounded = (double)llrintl((long double)accuracy * 1000) / 1000;
    return g_strdup_printf("its accuracy is %s%g, and a rank needs %g: an agent that always "
                           "fails is perfectly consistent",
                           rounded >= limit ? "just under " : "", MIN(rounded, limit), limit);
}

static char *few_for_rank(size_t tasks, size_t needed)
{
    return g_strdup_printf("it has %zu task%s, and a rank needs %zu", tasks, plural(tasks), needed);
}

char *sufficiency_for_accuracy_rank(const struct selection *selection, size_t tasks)
{
    size_t needed = MAX(selection->method->rank_min_tasks, 1);
    return tasks < needed ? few_for_rank(tasks, needed)
                          : any_lost_runs(selection, METRIC_ACCURACY, NULL);
}

char *sufficiency_for_rank(const struct selection *selection, const struct evaluation *evaluation)
{
    const struct method *method = selection->method;
    const struct leaf *accuracy = &evaluation->leaves[METRIC_ACCURACY];
    struct demand demand = {evaluation, evaluation, "a rank", "task",
                            MIN(method->rank_min_tasks, METHOD_MIN_TASKS)};
    if (accuracy->covered < method->rank_min_tasks)
        return few_for_rank(accuracy->covered, method->rank_min_tasks);
    if (accuracy->unmeasured == NULL && accuracy->series[0] < method->rank_min_accuracy - ROUNDING)
        return low_accuracy(accuracy->series[0], method->rank_min_accuracy);
    char *lost = any_lost_runs(selection, METRIC_RELIABILITY, NULL);
    if (lost != NULL)
        return lost;
    struct metric_set components = measure_components(evaluation);
    return metric_set_size(&components) == 0 ? no_index(&demand)
                                             : few_tasks(&demand, METRIC_RELIABILITY);
}

char *sufficiency_of_share(size_t tasks, size_t most, const struct method *method)
{
    if ((double)tasks >= method->rank_min_task_share * (double)most - 1e-9)
        return NULL;
    return g_strdup_printf(
        "it has %zu tasks, and a rank needs %g%% of the most complete agent's %zu", tasks,
        100 * method->rank_min_task_share, most);
}
