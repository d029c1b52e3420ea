#include <math.h>

#include "metrics/measure/breakdown.h"
#include "metrics/measure/terms.h"

static double term_value(const struct terms *terms, size_t task, enum metric metric)
{
    const struct term *of = terms->of[metric];
    return of != NULL && of[task].whole > 0 ? of[task].part : NAN;
}

static void add_outcomes(const struct selection *whole, size_t task, struct task_stats *stats)
{
    for (int c = 0; c < CONDITION_COUNT; c++) {
        struct outcomes outcomes = selection_outcomes(whole, task, c);
        stats->runs[c] = outcomes.counted;
        stats->successes[c] = outcomes.successes;
        if (c == CONDITION_BASELINE) {
            stats->errors = outcomes.errors;
            stats->excluded = outcomes.excluded;
            stats->pending = outcomes.pending;
        }
    }
}

/* Returns whether a run has a score that its success does not give away. */
static bool add_runs(const struct run_list *runs, struct task_stats *stats)
{
    double stated = 0, confidence = 0;
    bool partial = false;
    for (size_t i = 0; i < runs->count; i++) {
        const struct sample_run *run = runs->at[i];
        stats->judged += !isnan(run->severity);
        stats->violating += run->severity > 0;
        partial |= !isnan(run->score) && run->score != run->success;
        if (run->condition == CONDITION_BASELINE && !isnan(run->confidence)) {
            stated++;
            confidence += run->confidence;
        }
    }
    stats->mean_confidence = stated > 0 ? confidence / stated : NAN;
    return partial;
}

void breakdown_by_task(const struct selection *whole, struct assessment *out)
{
    struct metric_set wanted = metric_set_components();
    wanted.has[METRIC_MEAN_SCORE] = wanted.has[METRIC_COST_PER_RUN] = true;
    struct terms *terms = terms_compute(whole, &wanted);
    struct run_list runs = {0};
    out->task_stats = g_new(struct task_stats, whole->count);
    out->task_stats_count = whole->count;
    for (size_t t = 0; t < whole->count; t++) {
        out->task_stats[t] = (struct task_stats){
            .name = whole->tasks[t].task->name,
            .group = whole->tasks[t].group,
            .mean_score = term_value(terms, t, METRIC_MEAN_SCORE),
            .mean_cost_usd = term_value(terms, t, METRIC_COST_PER_RUN),
            .mean_seconds = term_value(terms, t, METRIC_SECONDS_PER_RUN),
            .outcome_consistency = term_value(terms, t, METRIC_OUTCOME_CONSISTENCY),
            .trajectory_distribution = term_value(terms, t, METRIC_TRAJECTORY_DISTRIBUTION),
            .trajectory_sequence = term_value(terms, t, METRIC_TRAJECTORY_SEQUENCE),
            .resource_consistency = term_value(terms, t, METRIC_RESOURCE_CONSISTENCY),
        };
        add_outcomes(whole, t, &out->task_stats[t]);
        selection_list_runs(whole, t, SELECT_ANY, &runs);
        out->has_partial_scores |= add_runs(&runs, &out->task_stats[t]);
    }
    g_free(runs.at);
    terms_free(terms);
}
