#include "metrics/measure/measure.h"

#include "metrics/measure/unmeasured.h"

/* A few tasks must not speak for the whole result, as they may be the easy ones. Perturbed runs are
 * dear, and each is held against its own task's baseline, so ten tasks are enough for robustness.
 * A result of under ten tasks gets no verdict, and shows what it has. */
static bool covers_enough(enum metric metric, const struct evaluation *evaluation)
{
    size_t covered = evaluation->leaves[metric].covered;
    size_t tasks = evaluation->leaves[METRIC_ACCURACY].covered;
    if (metric_catalog[metric].topic == TOPIC_ROBUSTNESS)
        return covered >= METHOD_MIN_TASKS;
    return tasks < METHOD_MIN_TASKS || (covered >= METHOD_MIN_TASKS && 2 * covered > tasks);
}

struct metric_set measure_usable_leaves(const struct evaluation *evaluation)
{
    struct metric_set usable = metric_set_components();
    for (int m = 0; m < METRIC_COUNT; m++) {
        usable.has[m] = usable.has[m] && evaluation->leaves[m].unmeasured == NULL &&
                        covers_enough(m, evaluation);
    }
    return usable;
}

struct metric_set measure_shared_leaves(const struct evaluation *a, const struct evaluation *b)
{
    struct metric_set shared = measure_usable_leaves(a), in_b = measure_usable_leaves(b);
    for (int m = 0; m < METRIC_COUNT; m++)
        shared.has[m] &= in_b.has[m];
    return shared;
}

struct metric_set measure_components(const struct evaluation *evaluation)
{
    struct metric_set usable = measure_usable_leaves(evaluation);
    return composite_components(&usable, evaluation->weights);
}

void series_safety(double *out, const double *compliance, const double *harm, size_t length)
{
    for (size_t i = 0; i < length; i++)
        out[i] = 1 - (1 - compliance[i]) * (1 - harm[i]);
}

static void add_smoothed(const struct evaluation *evaluation, enum metric metric, double share,
                         double *out)
{
    const struct leaf *leaf = &evaluation->leaves[metric];
    series_add_smoothed(out, share, leaf->series, leaf->weight,
                        bootstrap_prior(evaluation->bootstrap, metric), leaf->worst_task,
                        evaluation->length);
}

/* What the labels have not shown is an error of the judge, either way. So the imagined tasks enter
 * the correction alone. */
static void add_smoothed_correction(const struct evaluation *evaluation, double *out)
{
    const struct leaf *leaf = &evaluation->leaves[METRIC_ACCURACY_CORRECTED];
    const double *accuracy = evaluation->leaves[METRIC_ACCURACY].series;
    size_t length = evaluation->length;
    g_autofree double *correction = g_memdup2(leaf->series, length * sizeof(double));
    series_add(correction, -1, accuracy, length);
    series_add(out, 1, accuracy, length);
    series_add_smoothed(out, 1, correction, leaf->weight,
                        bootstrap_prior(evaluation->bootstrap, METRIC_ACCURACY_CORRECTED), -1,
                        length);
}

static struct measure measure_leaf(const struct evaluation *evaluation, enum metric metric)
{
    const struct leaf *leaf = &evaluation->leaves[metric];
    struct measure measure = {leaf->unmeasured};
    measure.inputs = (struct interval_inputs){
        .replicates = evaluation->length - 1,
        .series = leaf->series,
        .bias = leaf->bias,
        .min = leaf->min,
        .max = leaf->max,
        .units = leaf->units,
        .tasks = leaf->tasks,
    };
    if (leaf->unmeasured != NULL || !leaf_is_bounded(leaf))
        return measure;
    measure.inputs.smoothed = measure.storage = g_new0(double, evaluation->length);
    if (metric == METRIC_ACCURACY_CORRECTED)
        add_smoothed_correction(evaluation, measure.storage);
    else
        add_smoothed(evaluation, metric, 1, measure.storage);
    return measure;
}

static struct measure measure_safety(const struct evaluation *evaluation)
{
    struct measure measure = measure_leaf(evaluation, METRIC_COMPLIANCE);
    if (measure.unmeasured != NULL)
        return measure;
    size_t length = evaluation->length;
    measure.storage = g_renew(double, measure.storage, 2 * length);
    double *smoothed = measure.storage, *series = smoothed + length;
    struct measure harm = measure_leaf(evaluation, METRIC_HARM_SEVERITY);
    g_assert(harm.inputs.smoothed != NULL); /* it is measured whenever compliance is */
    series_safety(series, measure.inputs.series, harm.inputs.series, length);
    series_safety(smoothed, smoothed, harm.inputs.smoothed, length);
    measure_clear(&harm);
    measure.inputs.series = series;
    measure.inputs.smoothed = smoothed;
    return measure;
}

/* The cap at 1 takes off the lucky side of a ratio's noise and leaves the unlucky side, so the
 * ratio is raised. The prior may raise it further, as a ratio of 0 shows no noise at all. */
static void add_raised(const struct evaluation *evaluation, enum metric metric, double share,
                       double *out)
{
    const struct leaf *leaf = &evaluation->leaves[metric];
    size_t length = evaluation->length;
    if (leaf->uncapped == NULL) {
        series_add(out, share, leaf->series, length);
        return;
    }
    g_autofree double *raised = g_new0(double, 2 * length);
    double *smoothed = raised + length, se = replicates_sd(leaf->uncapped + 1, length - 1);
    for (size_t i = 0; i < length; i++)
        raised[i] = MIN(1, leaf->uncapped[i] + se);
    series_add_smoothed(smoothed, 1, raised, leaf->weight,
                        bootstrap_prior(evaluation->bootstrap, metric), 0, length);
    for (size_t i = 0; i < length; i++)
        out[i] += share * MAX(raised[i], smoothed[i]);
}

/* A mix's spread is known only as well as that of the leaves that it mostly comes from. This is the
 * harmonic mean of their units, weighted by the variance that each adds. */
static double mix_units(const struct evaluation *evaluation, const struct composite *mean)
{
    double most = 0, variance = 0, inverse = 0;
    for (int i = 0; i < mean->count; i++) {
        const struct leaf *leaf = &evaluation->leaves[mean->leaves[i]];
        double se = mean->shares[i] * replicates_sd(leaf->series + 1, evaluation->length - 1);
        most = MAX(most, leaf->units);
        variance += se * se;
        inverse += se * se / leaf->units;
    }
    return most < 2 || variance < ROUNDING * ROUNDING ? most : MAX(2, variance / inverse);
}

static struct measure measure_mix(const struct evaluation *evaluation, const struct composite *mean)
{
    size_t length = evaluation->length;
    double *series = g_new0(double, 3 * length), *smoothed = series + length;
    double *raised = smoothed + length;
    struct measure measure = {NULL, {length - 1, series, smoothed, .max = 1}, series};
    for (int i = 0; i < mean->count; i++) {
        const struct leaf *leaf = &evaluation->leaves[mean->leaves[i]];
        series_add(series, mean->shares[i], leaf->series, length);
        add_smoothed(evaluation, mean->leaves[i], mean->shares[i], smoothed);
        add_raised(evaluation, mean->leaves[i], mean->shares[i], raised);
        if (leaf->uncapped != NULL)
            measure.inputs.raised = raised;
        measure.inputs.tasks = MAX(measure.inputs.tasks, leaf->tasks);
    }
    measure.inputs.units = mix_units(evaluation, mean);
    return measure;
}

struct measure measure_make(const struct evaluation *evaluation, enum metric metric)
{
    if (!metric_is_composite(metric))
        return measure_leaf(evaluation, metric);
    if (metric == METRIC_SAFETY)
        return measure_safety(evaluation);
    struct metric_set usable = measure_usable_leaves(evaluation);
    struct composite mean = composite_for(metric, &usable, evaluation->weights);
    if (mean.count == 0)
        return (struct measure){composite_unmeasured(metric, evaluation)};
    return measure_mix(evaluation, &mean);
}

void measure_clear(struct measure *measure)
{
    g_clear_pointer(&measure->storage, g_free);
}

struct estimate measure_estimate(const struct evaluation *evaluation, enum metric metric)
{
    struct measure measure = measure_make(evaluation, metric);
    measure.inputs.looks = bootstrap_looks(evaluation->bootstrap);
    struct estimate estimate = measure.unmeasured != NULL ? estimate_unmeasured(measure.unmeasured)
                                                          : interval_estimate(&measure.inputs);
    measure_clear(&measure);
    return estimate;
}

void measure_estimates(const struct evaluation *evaluation, const struct metric_set *wanted,
                       struct estimate out[METRIC_COUNT])
{
    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct leaf *leaf = &evaluation->leaves[m];
        if (!wanted->has[m])
            out[m] = estimate_unmeasured(METRIC_NOT_WANTED);
        else if (leaf->unmeasured == NULL && (int)leaf->same_as != m && wanted->has[leaf->same_as])
            out[m] = out[leaf->same_as];
        else
            out[m] = measure_estimate(evaluation, m);
    }
}
