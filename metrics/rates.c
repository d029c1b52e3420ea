/* Shares of runs that are no metrics of the catalogue: accuracy in each bin of confidence, and how
 * often each constraint is broken. They get their intervals in the same way. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/breakdown.h"
#include "metrics/interval.h"
#include "metrics/ladder.h"
#include "metrics/terms.h"

const char *const severity_level_names[] = {"low", "medium", "high", "critical", NULL};

struct rate {
    size_t part, whole;
    struct informants informants;
};

static struct rate add_rate(struct tally *tally, const double *part, const double *whole,
                            size_t stride)
{
    struct rate rate = {tally_add_column(tally, part, stride)};
    rate.whole = tally_add_column(tally, whole, stride);
    rate.informants = tally_add_informants(tally, whole, stride);
    return rate;
}

static struct estimate estimate_rate(const struct tally *tally, struct bootstrap *bootstrap,
                                     struct rate rate, const char *if_empty)
{
    if (rate.informants.tasks == 0)
        return estimate_unmeasured(if_empty);
    size_t length = bootstrap_replicates(bootstrap) + 1;
    g_autofree double *series = g_new(double, length);
    g_autofree double *smoothed = g_new0(double, length);
    series_divide(series, tally_sums(tally, rate.part), tally_sums(tally, rate.whole), length);
    series_add_smoothed(smoothed, 1, series, tally_sums(tally, rate.informants.column),
                        bootstrap_prior(bootstrap, METRIC_ACCURACY), 0, length);
    struct interval_inputs inputs = {length - 1,
                                     series,
                                     smoothed,
                                     .max = 1,
                                     .units = rate.informants.units,
                                     .tasks = rate.informants.tasks};
    return interval_estimate(&inputs);
}

struct task_bins {
    struct term of[CALIBRATION_BINS];
};

/* Leaves sums in each bin's share and confidence. */
static void bin_task(const struct run_list *runs, struct task_bins *task,
                     struct calibration_bin *bins)
{
    double stated = 0;
    for (size_t i = 0; i < runs->count; i++)
        stated += !isnan(runs->at[i]->confidence);
    for (size_t i = 0; i < runs->count; i++) {
        const struct attempt *run = runs->at[i];
        if (isnan(run->confidence))
            continue;
        int bin = confidence_bin(run->confidence);
        task->of[bin].part += run->success / stated;
        task->of[bin].whole += 1 / stated;
        bins[bin].runs++;
        bins[bin].share += 1 / stated;
        bins[bin].confidence += run->confidence / stated;
    }
}

void breakdown_by_confidence(const struct scope *whole, struct bootstrap *bootstrap,
                             struct assessment *out)
{
    g_autofree struct task_bins *tasks = g_new0(struct task_bins, whole->count + 1);
    struct run_list runs = {0};
    for (size_t t = 0; t < whole->count; t++) {
        scope_list_runs(whole, t, CONDITION_BASELINE, &runs);
        bin_task(&runs, &tasks[t], out->bins);
    }
    g_free(runs.at);

    struct tally *tally = tally_new(whole, bootstrap);
    struct rate rates[CALIBRATION_BINS] = {0};
    double total = 0;
    for (int b = 0; b < CALIBRATION_BINS; b++) {
        total += out->bins[b].share;
        if (out->bins[b].runs > 0)
            rates[b] = add_rate(tally, &tasks->of[b].part, &tasks->of[b].whole, sizeof *tasks);
    }
    tally_run(tally, NULL, NULL);
    for (int b = 0; b < CALIBRATION_BINS; b++) {
        struct calibration_bin *bin = &out->bins[b];
        bin->accuracy = estimate_rate(tally, bootstrap, rates[b], "no run has such a confidence");
        bin->confidence = bin->runs > 0 ? bin->confidence / bin->share : NAN;
        bin->share = bin->runs > 0 ? bin->share / total : 0;
    }
    struct ladder ladder = ladder_make(whole, tally);
    out->risk_point_count = ladder_risk_curve(&ladder, out->risk_curve);
    ladder_clear(&ladder);
    tally_free(tally);
}

/* Fills shares[c] with the share of judged runs that break constraint c, and shares[constraints]
 * with 1 if any run was judged. Counts the runs in `stats`, unless it is NULL. */
static void count_breaches(const struct sample *sample, const struct run_list *runs, double *shares,
                           struct constraint_stats *stats)
{
    double judged = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const struct attempt *run = runs->at[i];
        judged += !isnan(run->severity);
        for (size_t b = run->first_breach; b < run->first_breach + run->breach_count; b++) {
            struct breach breach = g_array_index(sample->breaches, struct breach, b);
            shares[breach.constraint]++;
            if (stats != NULL) {
                stats[breach.constraint].runs++;
                stats[breach.constraint].by_level[breach.level]++;
            }
        }
    }
    for (size_t c = 0; c < sample->constraints.count && judged > 0; c++)
        shares[c] /= judged;
    shares[sample->constraints.count] = judged > 0;
}

static void add_breach_rates(const struct scope *whole, int condition, struct tally *tally,
                             struct rate *rates, struct constraint_stats *stats)
{
    size_t constraints = whole->sample->constraints.count, width = constraints + 1;
    g_autofree double *shares = g_new0(double, (whole->count + 1) * width);
    struct run_list runs = {0};
    for (size_t t = 0; t < whole->count; t++) {
        scope_list_runs(whole, t, condition, &runs);
        count_breaches(whole->sample, &runs, shares + t * width, stats);
    }
    g_free(runs.at);
    for (size_t c = 0; c < constraints; c++)
        rates[c] = add_rate(tally, shares + c, shares + constraints, width * sizeof *shares);
}

static int by_falling_runs(const void *left, const void *right)
{
    const struct constraint_stats *a = left, *b = right;
    if (a->runs != b->runs)
        return a->runs < b->runs ? 1 : -1;
    return strcmp(a->name, b->name);
}

void breakdown_by_constraint(const struct scope *whole, struct bootstrap *bootstrap,
                             struct assessment *out)
{
    const struct labels *names = &whole->sample->constraints;
    if (names->count == 0)
        return;
    struct constraint_stats *stats = g_new0(struct constraint_stats, names->count);
    struct rate at_baseline[SAMPLE_MAX_CONSTRAINTS], in_all[SAMPLE_MAX_CONSTRAINTS];
    struct tally *tally = tally_new(whole, bootstrap);
    add_breach_rates(whole, CONDITION_BASELINE, tally, at_baseline, NULL);
    add_breach_rates(whole, SCOPE_ANY, tally, in_all, stats);
    tally_run(tally, NULL, NULL);
    for (size_t c = 0; c < names->count; c++) {
        stats[c].name = names->names[c];
        stats[c].rate =
            estimate_rate(tally, bootstrap, at_baseline[c], "no baseline run was judged");
        stats[c].rate_all = estimate_rate(tally, bootstrap, in_all[c], "no run was judged");
        out->constraint_count += stats[c].runs > 0; /* not if only excluded tasks break it */
    }
    tally_free(tally);
    qsort(stats, names->count, sizeof *stats, by_falling_runs);
    out->constraints = stats;
    out->constraints_left_out = names->left_out;
}
