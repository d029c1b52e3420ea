#include "metrics/measure/assess.h"

#include <string.h>

#include "metrics/measure/breakdown.h"
#include "metrics/measure/measure.h"

static struct metric_set measure_selection(const struct selection *selection,
                                           struct bootstrap *bootstrap,
                                           const struct metric_set *wanted, struct estimate *out)
{
    struct evaluation *evaluation = evaluation_new(selection, bootstrap, wanted);
    struct metric_set components = {0};
    measure_estimates(evaluation, wanted, out);
    if (wanted->has[METRIC_RELIABILITY])
        components = measure_components(evaluation);
    evaluation_free(evaluation);
    return components;
}

struct metric_set assess_metrics(const struct sample *sample, const struct method *method,
                                 struct bootstrap *bootstrap, const struct metric_set *wanted,
                                 struct estimate out[METRIC_COUNT])
{
    struct selection whole = selection_whole(sample, method);
    struct metric_set components = measure_selection(&whole, bootstrap, wanted, out);
    selection_release(&whole);
    return components;
}

struct assessment *assess(const struct sample *sample, const struct method *method,
                          struct bootstrap *bootstrap)
{
    struct assessment *out = g_new0(struct assessment, 1);
    struct selection whole = selection_whole(sample, method);
    out->runs = whole.runs;
    memcpy(out->runs_by_condition, whole.runs_by_condition, sizeof out->runs_by_condition);
    out->excluded_tasks = sample->task_count - whole.count;
    out->excluded_task_runs = sample->run_count - out->runs.total;

    struct metric_set all = metric_set_all();
    out->components = measure_selection(&whole, bootstrap, &all, out->metrics);
    out->partial = composite_is_partial(&out->components, method->weights);
    out->tasks = out->metrics[METRIC_ACCURACY].tasks;

    breakdown_by_slice(&whole, bootstrap, out);
    breakdown_by_confidence(&whole, bootstrap, out);
    breakdown_by_constraint(&whole, bootstrap, out);
    breakdown_by_task(&whole, out);
    selection_release(&whole);
    return out;
}

void assessment_free(struct assessment *assessment)
{
    if (assessment == NULL)
        return;
    g_free(assessment->slices);
    g_free(assessment->constraints);
    g_free(assessment->task_stats);
    g_free(assessment);
}
