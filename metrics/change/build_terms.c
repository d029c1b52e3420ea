#include "metrics/change/build_terms.h"

#include <math.h>

#include "metrics/change/change.h"
#include "metrics/measure/composite.h"
#include "metrics/severity.h"

static bool is_critical(const struct sample *sample, const struct sample_run *run)
{
    for (size_t i = run->first_violation; i < run->first_violation + run->violation_count; i++) {
        if (g_array_index(sample->violations, struct sample_violation, i).level ==
            SEVERITY_CRITICAL)
            return true;
    }
    return false;
}

static void list_tasks(struct build_terms *build, const struct selection *selection)
{
    struct run_list runs = {0};

    build->task_count = selection->count;
    build->tasks = g_new(struct build_task, selection->count);
    for (size_t t = 0; t < selection->count; t++) {
        struct build_task *task = &build->tasks[t];
        *task = (struct build_task){selection->tasks[t].task->name, selection->tasks[t].group};
        selection_list_runs(selection, t, SELECT_ANY, &runs);
        for (size_t i = 0; i < runs.count; i++) {
            task->conditions |= 1U << runs.at[i]->condition;
            build->critical_runs += is_critical(build->sample, runs.at[i]);
        }
    }
    g_free(runs.at);
}

/* NULL when no task enters the metric. */
static struct term *column_of(const struct terms *terms, const struct selection *selection,
                              enum metric metric)
{
    bool is_ratio = metric_catalog[metric].topic == TOPIC_ROBUSTNESS;
    if (terms->of[metric] == NULL || (terms->wholes[metric] == 0 && !is_ratio))
        return NULL;
    struct term *column = g_new(struct term, selection->count);
    for (size_t t = 0; t < selection->count; t++) {
        bool enters = is_ratio
                          ? selection_task_has(&selection->tasks[t], metric_catalog[metric].inputs)
                          : terms->of[metric][t].whole > 0;
        column[t] = enters ? terms->of[metric][t] : (struct term){NAN, NAN};
    }
    return column;
}

static double accuracy_of(const struct terms *terms, size_t tasks)
{
    double sum = 0;
    if (terms->of[METRIC_ACCURACY] == NULL)
        return NAN;
    for (size_t t = 0; t < tasks; t++)
        sum += terms->of[METRIC_ACCURACY][t].part;
    return sum / (double)terms->wholes[METRIC_ACCURACY];
}

struct build_terms *build_terms_new(struct sample *sample, const struct method *method)
{
    const struct metric_set watched = metric_set_watched();
    const struct metric_set leaves = composite_leaves_needed(&watched);
    struct selection selection = selection_whole(sample, method);
    struct terms *terms = terms_compute(&selection, &leaves);
    struct build_terms *build = g_new0(struct build_terms, 1);

    build->sample = sample;
    build->selection = selection;
    build->accuracy = accuracy_of(terms, selection.count);
    list_tasks(build, &selection);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (leaves.has[m])
            build->of[m] = column_of(terms, &selection, m);
    }
    terms_free(terms);
    return build;
}

void build_terms_free(void *terms)
{
    struct build_terms *build = terms;
    for (int m = 0; m < METRIC_COUNT; m++)
        g_free(build->of[m]);
    g_free(build->tasks);
    selection_release(&build->selection);
    sample_free(build->sample);
    g_free(build);
}
