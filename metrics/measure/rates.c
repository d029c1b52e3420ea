/* Shares of runs that are no metrics of the catalogue: accuracy in each bin of confidence, risk
 * along the risk-coverage curve, and how often each constraint is broken. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/bootstrap/rate.h"
#include "metrics/measure/breakdown.h"
#include "metrics/measure/confidence_order.h"
#include "metrics/measure/terms.h"

struct task_bins {
    struct term in_bin[CALIBRATION_BINS];    /* successes among the bin's runs */
    struct term kept[RISK_CURVE_MAX_POINTS]; /* failures among the runs that a point keeps */
};

/* Leaves sums in each bin's share and confidence. */
static void bin_task(const struct run_list *runs, struct task_bins *task, struct assessment *out)
{
    double stated = 0;
    for (size_t i = 0; i < runs->count; i++)
        stated += !isnan(runs->at[i]->confidence);
    for (size_t i = 0; i < runs->count; i++) {
        const struct sample_run *run = runs->at[i];
        if (isnan(run->confidence))
            continue;
        int bin = confidence_bin(run->confidence);
        task->in_bin[bin].part += run->success / stated;
        task->in_bin[bin].whole += 1 / stated;
        out->bins[bin].runs++;
        out->bins[bin].share += 1 / stated;
        out->bins[bin].confidence += run->confidence / stated;
        for (size_t p = 0; p < out->risk_point_count; p++) {
            double weight = (run->confidence >= out->risk_curve[p].confidence) / stated;
            task->kept[p].part += !run->success * weight;
            task->kept[p].whole += weight;
        }
    }
}

static struct task_bins *bin_tasks(const struct selection *whole, struct assessment *out)
{
    struct task_bins *tasks = g_new0(struct task_bins, whole->count + 1);
    struct run_list runs = {0};
    for (size_t t = 0; t < whole->count; t++) {
        selection_list_runs(whole, t, CONDITION_BASELINE, &runs);
        bin_task(&runs, &tasks[t], out);
    }
    g_free(runs.at);
    double total = 0;
    for (int b = 0; b < CALIBRATION_BINS; b++)
        total += out->bins[b].share;
    for (struct calibration_bin *bin = out->bins; bin < out->bins + CALIBRATION_BINS; bin++) {
        bin->confidence = bin->runs > 0 ? bin->confidence / bin->share : NAN;
        bin->share = bin->runs > 0 ? bin->share / total : 0;
    }
    return tasks;
}

void breakdown_by_confidence(const struct selection *whole, struct bootstrap *bootstrap,
                             struct assessment *out)
{
    struct weighted_sums *weighted = sums_new(whole, bootstrap);
    struct confidence_order order = confidence_order_make(whole, weighted);
    out->risk_point_count = confidence_order_risk_curve(&order, out->risk_curve);
    confidence_order_clear(&order);

    g_autofree struct task_bins *tasks = bin_tasks(whole, out);
    struct rate accuracies[CALIBRATION_BINS] = {0}, risks[RISK_CURVE_MAX_POINTS];
    for (int b = 0; b < CALIBRATION_BINS; b++) {
        if (out->bins[b].runs > 0)
            accuracies[b] =
                rate_add(weighted, &tasks->in_bin[b].part, &tasks->in_bin[b].whole, sizeof *tasks);
    }
    for (size_t p = 0; p < out->risk_point_count; p++)
        risks[p] = rate_add(weighted, &tasks->kept[p].part, &tasks->kept[p].whole, sizeof *tasks);
    sums_run(weighted);

    const char *empty = "no run has such a confidence";
    for (int b = 0; b < CALIBRATION_BINS; b++)
        out->bins[b].accuracy = rate_estimate(weighted, accuracies[b], empty);
    for (size_t p = 0; p < out->risk_point_count; p++) {
        struct estimate risk = rate_estimate(weighted, risks[p], empty);
        out->risk_curve[p].risk = risk.value;
        out->risk_curve[p].low = risk.low;
        out->risk_curve[p].high = risk.high;
    }
    sums_free(weighted);
}

/* Fills shares[c] with the share of judged runs that break constraint c, and shares[constraints]
 * with 1 if any run was judged. Counts the runs in `stats`, unless it is NULL. */
static void count_violations(const struct sample *sample, const struct run_list *runs,
                             double *shares, struct constraint_stats *stats)
{
    double judged = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const struct sample_run *run = runs->at[i];
        judged += !isnan(run->severity);
        for (size_t b = run->first_violation; b < run->first_violation + run->violation_count;
             b++) {
            struct sample_violation violation =
                g_array_index(sample->violations, struct sample_violation, b);
            shares[violation.constraint]++;
            if (stats != NULL) {
                stats[violation.constraint].runs++;
                stats[violation.constraint].by_level[violation.level]++;
            }
        }
    }
    for (size_t c = 0; c < sample->constraints.count && judged > 0; c++)
        shares[c] /= judged;
    shares[sample->constraints.count] = judged > 0;
}

static void add_violation_rates(const struct selection *whole, int condition,
                                struct weighted_sums *weighted, struct rate *rates,
                                struct constraint_stats *stats)
{
    size_t constraints = whole->sample->constraints.count, width = constraints + 1;
    g_autofree double *shares = g_new0(double, (whole->count + 1) * width);
    struct run_list runs = {0};
    for (size_t t = 0; t < whole->count; t++) {
        selection_list_runs(whole, t, condition, &runs);
        count_violations(whole->sample, &runs, shares + t * width, stats);
    }
    g_free(runs.at);
    for (size_t c = 0; c < constraints; c++)
        rates[c] = rate_add(weighted, shares + c, shares + constraints, width * sizeof *shares);
}

static int by_falling_runs(const void *left, const void *right)
{
    const struct constraint_stats *a = left, *b = right;
    if (a->runs != b->runs)
        return a->runs < b->runs ? 1 : -1;
    return strcmp(a->name, b->name);
}

void breakdown_by_constraint(const struct selection *whole, struct bootstrap *bootstrap,
                             struct assessment *out)
{
    const struct labels *names = &whole->sample->constraints;
    if (names->count == 0)
        return;
    struct constraint_stats *stats = g_new0(struct constraint_stats, names->count);
    struct rate at_baseline[SAMPLE_MAX_CONSTRAINTS], in_all[SAMPLE_MAX_CONSTRAINTS];
    struct weighted_sums *weighted = sums_new(whole, bootstrap);
    add_violation_rates(whole, CONDITION_BASELINE, weighted, at_baseline, NULL);
    add_violation_rates(whole, SELECT_ANY, weighted, in_all, stats);
    sums_run(weighted);
    for (size_t c = 0; c < names->count; c++) {
        stats[c].name = names->names[c];
        stats[c].rate = rate_estimate(weighted, at_baseline[c], "no baseline run was judged");
        stats[c].rate_all = rate_estimate(weighted, in_all[c], "no run was judged");
        out->constraint_count += stats[c].runs > 0; /* not if only excluded tasks break it */
    }
    sums_free(weighted);
    qsort(stats, names->count, sizeof *stats, by_falling_runs);
    out->constraints = stats;
    out->constraints_left_out = names->left_out;
}
