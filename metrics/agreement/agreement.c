#include "metrics/agreement/agreement.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/bootstrap/rate.h"
#include "metrics/measure/grading.h"

static const char NO_POSITIVE[] = "no label stands for a success";

/* The items' sums, as their columns are added. */
struct tally {
    struct label_pairs pairs;
    struct weighted_sums *weighted;
    size_t length;
    double *part, *whole; /* scratch, by item */
};

static struct tally tally_start(struct label_pairs pairs, struct bootstrap *bootstrap)
{
    g_autofree const char **units = g_new(const char *, pairs.count);
    for (size_t i = 0; i < pairs.count; i++)
        units[i] = pairs.items[i].unit;
    return (struct tally){pairs, sums_of_groups(units, pairs.count, bootstrap),
                          bootstrap_replicates(bootstrap) + 1, g_new(double, pairs.count),
                          g_new(double, pairs.count)};
}

static void tally_clear(struct tally *tally)
{
    sums_free(tally->weighted);
    g_free(tally->part);
    g_free(tally->whole);
}

static struct rate add_scratch(const struct tally *tally)
{
    return rate_add(tally->weighted, tally->part, tally->whole, sizeof(double));
}

static double rate_at(const struct tally *tally, struct rate rate, size_t replicate)
{
    return sums_series(tally->weighted, rate.part)[replicate] /
           sums_series(tally->weighted, rate.whole)[replicate];
}

static struct rate add_agreement(const struct tally *tally)
{
    for (size_t i = 0; i < tally->pairs.count; i++) {
        tally->part[i] = tally->pairs.items[i].truth == tally->pairs.items[i].judge;
        tally->whole[i] = 1;
    }
    return add_scratch(tally);
}

/* How often the judge gives the positive label where the truth does, or where it does not. */
static struct rate add_positive_rate(const struct tally *tally, bool truly_positive)
{
    for (size_t i = 0; i < tally->pairs.count; i++) {
        struct label_pair pair = tally->pairs.items[i];
        tally->whole[i] = (pair.truth == tally->pairs.positive) == truly_positive;
        tally->part[i] = tally->whole[i] * (pair.judge == tally->pairs.positive);
    }
    return add_scratch(tally);
}

/* Of the items whose entry of `is_own` is `own`, or of all when that is NULL. */
static struct rate add_bias(const struct tally *tally, const bool *is_own, bool own)
{
    int positive = tally->pairs.positive;
    for (size_t i = 0; i < tally->pairs.count; i++) {
        struct label_pair pair = tally->pairs.items[i];
        tally->whole[i] = is_own == NULL || is_own[i] == own;
        tally->part[i] = tally->whole[i] * ((pair.judge == positive) - (pair.truth == positive));
    }
    return add_scratch(tally);
}

/* How often each side gives each label. */
struct margins {
    size_t truth[AGREEMENT_MAX_LABELS], judge[AGREEMENT_MAX_LABELS]; /* columns */
    int labels;
    /* Kappa learns nothing from items on which both give the commonest label. */
    struct contributors informing;
};

static struct margins add_margins(const struct tally *tally)
{
    const struct label_pair *items = tally->pairs.items;
    size_t count = tally->pairs.count, uses[AGREEMENT_MAX_LABELS] = {0};
    struct margins margins = {0};
    int commonest = 0;

    for (size_t i = 0; i < count; i++) {
        uses[items[i].truth]++;
        uses[items[i].judge]++;
        margins.labels = MAX(margins.labels, MAX(items[i].truth, items[i].judge) + 1);
    }
    for (int label = 0; label < margins.labels; label++) {
        for (size_t i = 0; i < count; i++) {
            tally->part[i] = items[i].truth == label;
            tally->whole[i] = items[i].judge == label;
        }
        margins.truth[label] = sums_add_column(tally->weighted, tally->part, sizeof(double));
        margins.judge[label] = sums_add_column(tally->weighted, tally->whole, sizeof(double));
        commonest = uses[label] > uses[commonest] ? label : commonest;
    }
    for (size_t i = 0; i < count; i++)
        tally->whole[i] = items[i].truth != commonest || items[i].judge != commonest;
    margins.informing = sums_add_units(tally->weighted, tally->whole, sizeof(double));
    return margins;
}

static struct estimate estimate_kappa(const struct tally *tally, struct rate agreed,
                                      const struct margins *margins)
{
    g_autofree double *series = g_new(double, tally->length);
    for (size_t r = 0; r < tally->length; r++) {
        double by_chance = 0;
        for (int label = 0; label < margins->labels; label++)
            by_chance += rate_at(tally, (struct rate){margins->truth[label], agreed.whole}, r) *
                         rate_at(tally, (struct rate){margins->judge[label], agreed.whole}, r);
        series[r] = cohen_kappa(rate_at(tally, agreed, r), by_chance);
    }
    return series_estimate(tally->weighted, series, -1, margins->informing,
                           "both give every item the same label");
}

static struct estimate estimate_bias(const struct tally *tally, struct rate bias)
{
    g_autofree double *series = g_new(double, tally->length);
    for (size_t r = 0; r < tally->length; r++)
        series[r] = rate_at(tally, bias, r);
    return series_estimate(tally->weighted, series, -1, bias.contributors, NULL);
}

static void count_items(struct label_pairs pairs, struct agreement *out)
{
    g_autoptr(GHashTable) units = g_hash_table_new(g_str_hash, g_str_equal);
    double truths = 0, judges = 0;
    for (const struct label_pair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
        g_hash_table_add(units, (char *)pair->unit);
        truths += pair->truth == pairs.positive;
        judges += pair->judge == pairs.positive;
    }
    out->items = pairs.count;
    out->units = g_hash_table_size(units);
    out->truth_rate = pairs.positive == NO_LABEL ? NAN : truths / (double)pairs.count;
    out->judge_rate = pairs.positive == NO_LABEL ? NAN : judges / (double)pairs.count;
}

struct agreement agreement_measure(struct label_pairs pairs, struct bootstrap *bootstrap)
{
    struct tally tally = tally_start(pairs, bootstrap);
    struct rate agreed = add_agreement(&tally), bias = add_bias(&tally, NULL, true);
    struct rate hits = add_positive_rate(&tally, true), misses = add_positive_rate(&tally, false);
    struct margins margins = add_margins(&tally);
    struct agreement out;

    sums_run(tally.weighted);
    count_items(pairs, &out);
    out.agreement = rate_estimate(tally.weighted, agreed, NULL);
    out.kappa = estimate_kappa(&tally, agreed, &margins);
    out.true_positive_rate = out.false_positive_rate = out.bias = estimate_unmeasured(NO_POSITIVE);
    if (pairs.positive != NO_LABEL) {
        out.true_positive_rate = rate_estimate(tally.weighted, hits, "no item is truly positive");
        out.false_positive_rate = rate_estimate(tally.weighted, misses, "all are truly positive");
        out.bias = estimate_bias(&tally, bias);
    }
    tally_clear(&tally);
    return out;
}

struct favour agreement_favour(struct label_pairs pairs, const bool *is_own, size_t agents,
                               struct bootstrap *bootstrap)
{
    struct tally tally = tally_start(pairs, bootstrap);
    struct rate own = add_bias(&tally, is_own, true), others = add_bias(&tally, is_own, false);
    struct contributors fewer =
        own.contributors.units < others.contributors.units ? own.contributors : others.contributors;
    g_autofree double *halves = g_new(double, tally.length); /* so that they lie from -1 to 1 */

    sums_run(tally.weighted);
    for (size_t r = 0; r < tally.length; r++)
        halves[r] = (rate_at(&tally, own, r) - rate_at(&tally, others, r)) / 2;
    struct estimate half = series_estimate(tally.weighted, halves, -1, fewer, NULL);
    tally_clear(&tally);

    double z = gsl_cdf_ugaussian_Qinv(0.025 / (agents > 2 ? (double)agents : 1));
    return (struct favour){
        {NULL, 2 * half.value, 2 * half.low, 2 * half.high, 2 * half.se, own.contributors.tasks},
        fewer.units >= METHOD_MIN_INFORMING && (half.low > 0 || half.high < 0) &&
            fabs(half.value) > interval_widened(z, fewer.units) * half.se};
}

int label_of_most(const int *labels, size_t count)
{
    size_t votes[AGREEMENT_MAX_LABELS] = {0}, most = 0;
    int leader = NO_LABEL;
    for (size_t i = 0; i < count; i++) {
        if (labels[i] == NO_LABEL || ++votes[labels[i]] < most)
            continue;
        leader = votes[labels[i]] > most ? labels[i] : NO_LABEL;
        most = votes[labels[i]];
    }
    return leader;
}
