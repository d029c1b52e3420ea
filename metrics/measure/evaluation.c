#include "metrics/measure/evaluation.h"

#include <math.h>
#include <string.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/measure/composite.h"
#include "metrics/measure/confidence_order.h"
#include "metrics/measure/terms.h"
#include "metrics/measure/unmeasured.h"

const char METRIC_NOT_WANTED[] = "it was not asked for";

enum { STRIDE = sizeof(struct term) };

/* Where a leaf's sums will be among the columns. */
struct leaf_columns {
    size_t part, whole, weight;
};

struct evaluator {
    struct evaluation *out;
    struct weighted_sums *weighted;
    struct terms *terms;
    const struct selection *selection;
    struct leaf_columns columns[METRIC_COUNT];
    size_t gaps[CALIBRATION_BINS], grading[GRADING_COLUMNS];
};

/* These are no ratios of sums: see confidence_order.h. */
static bool is_from_order(enum metric metric)
{
    return metric == METRIC_DISCRIMINATION || metric == METRIC_RISK_COVERAGE;
}

/* Nor are these: see grading.h. */
static bool is_from_grading_terms(enum metric metric)
{
    return metric == METRIC_ACCURACY_CORRECTED || metric == METRIC_JUDGE_BIAS ||
           metric == METRIC_JUDGE_KAPPA;
}

static bool is_score(enum metric metric)
{
    return metric_catalog[metric].min == -INFINITY;
}

/* Scores are taken to be on a scale of 0 to 1 unless one lies outside it. A mean of rubric scores,
 * which can be negative, is clipped to that scale. */
static bool scores_are_shares(const struct evaluator *e)
{
    return !e->terms->score_off_scale || !e->terms->score_without_rubric;
}

static struct contributors add_contributors(struct evaluator *e, enum metric metric)
{
    const struct term *first = e->terms->of[metric];
    struct contributors wholes = sums_add_units(e->weighted, &first->whole, STRIDE);
    if (!is_from_order(metric) && metric != METRIC_JUDGE_KAPPA)
        return wholes;
    struct contributors parts = sums_add_units(e->weighted, &first->part, STRIDE);
    return parts.units < wholes.units ? parts : wholes;
}

static void add_leaf(struct evaluator *e, enum metric metric)
{
    const struct metric_info *info = &metric_catalog[metric];
    const struct term *terms = e->terms->of[metric];
    struct contributors contributors = add_contributors(e, metric);
    struct leaf_columns *columns = &e->columns[metric];
    columns->weight = contributors.column;
    if (!is_from_order(metric))
        columns->whole = sums_add_column(e->weighted, &terms->whole, STRIDE);
    if (!is_from_order(metric) && metric != METRIC_CALIBRATION)
        columns->part = sums_add_column(e->weighted, &terms->part, STRIDE);
    for (int bin = 0; metric == METRIC_CALIBRATION && bin < CALIBRATION_BINS; bin++)
        e->gaps[bin] = sums_add_column(e->weighted, *e->terms->gaps + bin, sizeof *e->terms->gaps);

    bool share = is_score(metric) && scores_are_shares(e);
    size_t wholes =
        e->terms->wholes[metric == METRIC_JUDGE_KAPPA ? METRIC_JUDGE_AGREEMENT : metric];
    size_t covered = info->inputs != 0 ? selection_count_tasks(e->selection, info->inputs) : wholes;
    bool all_enter = is_from_order(metric) || info->topic == TOPIC_ROBUSTNESS || wholes == 0;
    e->out->leaves[metric] = (struct leaf){
        .series = g_new(double, e->out->length + BLOCK),
        .units = contributors.units,
        .tasks = all_enter ? covered : wholes,
        .covered = covered,
        .informing = contributors.tasks,
        .min = share ? 0 : info->min,
        .max = share ? 1 : info->max,
        .worst_task = metric == METRIC_OUTCOME_CONSISTENCY
                          ? e->terms->least_agreement / (double)wholes
                      : share ? 0
                              : info->min,
    };
}

static void walk_confidence_order(struct evaluator *e)
{
    double *discrimination = e->out->leaves[METRIC_DISCRIMINATION].series;
    double *risk_coverage = e->out->leaves[METRIC_RISK_COVERAGE].series;
    if (discrimination == NULL && risk_coverage == NULL)
        return;
    struct confidence_order order = confidence_order_make(e->selection, e->weighted);
    order.discrimination = discrimination;
    order.risk_coverage = risk_coverage;
    sums_visit_blocks(e->weighted, confidence_order_walk, &order);
    confidence_order_estimate(&order);
    confidence_order_clear(&order);
}

/* Noise in a bin's gap adds to its size whichever way it goes, so the estimate is too low by up to
 * the sum of that noise. */
WIDE static void fill_calibration(const struct evaluator *e, struct leaf *leaf)
{
    size_t length = e->out->length;
    const double *whole = sums_series(e->weighted, e->columns[METRIC_CALIBRATION].whole);
    g_autofree double *noise = g_new0(double, length);
    double *series = leaf->series;
    for (size_t i = 0; i < length; i++)
        series[i] = 1;
    for (int bin = 0; bin < CALIBRATION_BINS; bin++) {
        const double *sums = sums_series(e->weighted, e->gaps[bin]);
        double estimate = sums[0] / whole[0];
#pragma omp simd
        for (size_t i = 0; i < length; i++) {
            double gap = sums[i] / whole[i];
            series[i] -= fabs(gap);
            noise[i] += fabs(gap - estimate);
        }
    }
    if (length > 2)
        leaf->bias = 1 / (2 * leaf->units) + replicates_quantile_95(noise + 1, length - 1);
}

static void fill_ratio(const struct evaluator *e, enum metric metric, struct leaf *leaf)
{
    size_t length = e->out->length;
    if (leaf->units == 0) { /* harm_severity, with no violation */
        for (size_t i = 0; i < length; i++)
            leaf->series[i] = 1;
        return;
    }
    series_divide(leaf->series, sums_series(e->weighted, e->columns[metric].part),
                  sums_series(e->weighted, e->columns[metric].whole), length);
    if (metric_catalog[metric].topic == TOPIC_ROBUSTNESS)
        leaf->uncapped = g_memdup2(leaf->series, length * sizeof(double));
}

/* Accuracy is filled before these, as it comes earlier in the catalogue. */
static void fill_grading(const struct evaluator *e, enum metric metric, struct leaf *leaf)
{
    G_STATIC_ASSERT(METRIC_ACCURACY < METRIC_JUDGE_BIAS);
    const double *accuracy = e->out->leaves[METRIC_ACCURACY].series;
    for (size_t i = 0; i < e->out->length; i++) {
        struct grading_terms sums = grading_sums(e->weighted, e->grading, i);
        double corrected = grading_corrected_accuracy(&sums);
        leaf->series[i] = metric == METRIC_JUDGE_KAPPA  ? grading_kappa(&sums)
                          : metric == METRIC_JUDGE_BIAS ? accuracy[i] - corrected
                                                        : corrected;
    }
}

/* Most leaves have the same informing units. */
static double *share_weight(const struct evaluator *e, enum metric metric)
{
    for (enum metric m = 0; m < metric; m++) {
        if (e->out->leaves[m].weight != NULL && e->columns[m].weight == e->columns[metric].weight)
            return g_rc_box_acquire(e->out->leaves[m].weight);
    }
    size_t size = e->out->length * sizeof(double);
    return memcpy(g_rc_box_alloc(size), sums_series(e->weighted, e->columns[metric].weight), size);
}

/* Without partial scores, for example, worst_at_k is pass^k. */
static enum metric find_equal_leaf(const struct evaluator *e, enum metric metric)
{
    const struct leaf *leaves = e->out->leaves;
    for (enum metric m = 0; m < metric && metric_catalog[metric].topic == TOPIC_CAPABILITY; m++) {
        if (metric_catalog[m].topic == TOPIC_CAPABILITY && leaves[m].unmeasured == NULL &&
            leaves[m].max == leaves[metric].max &&
            memcmp(&e->columns[m], &e->columns[metric], sizeof *e->columns) == 0)
            return m;
    }
    return metric;
}

static void fill_leaf(const struct evaluator *e, enum metric metric)
{
    struct leaf *leaf = &e->out->leaves[metric];
    if (metric == METRIC_CALIBRATION)
        fill_calibration(e, leaf);
    else if (is_from_grading_terms(metric))
        fill_grading(e, metric, leaf);
    else if (!is_from_order(metric))
        fill_ratio(e, metric, leaf);
    series_clamp(leaf->series, leaf->min, leaf->max, e->out->length);
    leaf->weight = share_weight(e, metric);
    leaf->same_as = find_equal_leaf(e, metric);
}

struct evaluation *evaluation_new(const struct selection *selection, struct bootstrap *bootstrap,
                                  const struct metric_set *wanted)
{
    struct evaluation *out = g_new0(struct evaluation, 1);
    out->bootstrap = bootstrap;
    out->length = bootstrap_replicates(bootstrap) + 1;
    memcpy(out->weights, selection->method->weights, sizeof out->weights);

    struct metric_set leaves = composite_leaves_needed(wanted);
    leaves.has[METRIC_ACCURACY] = true;
    out->evaluated = leaves;
    out->tasks = selection->count;
    struct evaluator e = {out, sums_new(selection, bootstrap), terms_compute(selection, &leaves),
                          selection};
    for (int m = 0; m < METRIC_COUNT; m++) {
        bool asked = leaves.has[m] && (bootstrap != NULL || !is_from_order(m));
        out->leaves[m].unmeasured =
            asked ? leaf_unmeasured(m, selection, e.terms) : METRIC_NOT_WANTED;
        if (out->leaves[m].unmeasured == NULL)
            add_leaf(&e, m);
    }
    if (e.terms->grading != NULL)
        grading_add_columns(e.weighted, e.terms->grading, e.grading);
    g_clear_pointer(&e.terms, terms_free);
    sums_run(e.weighted);
    walk_confidence_order(&e);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (out->leaves[m].unmeasured == NULL)
            fill_leaf(&e, m);
    }
    struct leaf *cost = &out->leaves[METRIC_COST_PER_SUCCESS];
    if (cost->unmeasured == NULL)
        series_divide(cost->series, cost->series, out->leaves[METRIC_ACCURACY].series, out->length);
    sums_free(e.weighted);
    return out;
}

void evaluation_free(struct evaluation *evaluation)
{
    if (evaluation == NULL)
        return;
    for (int m = 0; m < METRIC_COUNT; m++) {
        g_free(evaluation->leaves[m].series);
        g_free(evaluation->leaves[m].uncapped);
        g_clear_pointer(&evaluation->leaves[m].weight, g_rc_box_release);
    }
    g_free(evaluation);
}
