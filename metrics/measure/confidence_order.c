#include "metrics/measure/confidence_order.h"

#include <math.h>
#include <string.h>

#include "metrics/order.h"

/* The runs of one unit that have the same confidence and outcome. */
struct ordered_run {
    double confidence, weight;
    uint32_t unit;
    bool success;
};

/* The runs of one confidence: failures from `first`, then successes from `middle` up to `end`. */
struct level {
    uint32_t first, middle, end;
    double confidence, failed, passed;
};

static int by_falling_confidence(const void *left, const void *right)
{
    const struct ordered_run *a = left, *b = right;
    if (a->confidence != b->confidence)
        return a->confidence < b->confidence ? 1 : -1;
    if (a->success != b->success)
        return a->success - b->success;
    return COMPARE(a->unit, b->unit);
}

static void add_task(GArray *all, const struct run_list *runs, size_t unit)
{
    double stated = 0;
    for (size_t i = 0; i < runs->count; i++)
        stated += !isnan(runs->at[i]->confidence);
    for (size_t i = 0; i < runs->count; i++) {
        if (isnan(runs->at[i]->confidence))
            continue;
        struct ordered_run ordered = {runs->at[i]->confidence, 1 / stated, unit,
                                      runs->at[i]->success};
        g_array_append_val(all, ordered);
    }
}

static void merge_equal(GArray *runs)
{
    struct ordered_run *all = (struct ordered_run *)runs->data;
    size_t kept = 0;
    for (size_t i = 0; i < runs->len; i++) {
        if (kept > 0 && by_falling_confidence(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].weight += all[i].weight;
        else
            all[kept++] = all[i];
    }
    g_array_set_size(runs, kept);
}

static GArray *find_levels(const GArray *runs)
{
    const struct ordered_run *all = (const struct ordered_run *)runs->data;
    GArray *levels = g_array_new(false, false, sizeof(struct level));
    for (uint32_t i = 0; i < runs->len;) {
        struct level level = {i, i, i, all[i].confidence};
        for (; i < runs->len && all[i].confidence == level.confidence; i++) {
            *(all[i].success ? &level.passed : &level.failed) += all[i].weight;
            level.middle += !all[i].success;
        }
        level.end = i;
        g_array_append_val(levels, level);
    }
    return levels;
}

struct confidence_order confidence_order_make(const struct selection *selection,
                                              const struct weighted_sums *weighted)
{
    struct confidence_order order = {g_array_new(false, false, sizeof(struct ordered_run))};
    struct run_list runs = {0};
    for (size_t t = 0; t < selection->count; t++) {
        if (!selection_task_has(&selection->tasks[t], INPUT_CONFIDENCE))
            continue;
        selection_list_runs(selection, t, (int)selection_focus(selection), &runs);
        add_task(order.runs, &runs, sums_unit_of(weighted, t));
    }
    g_free(runs.at);
    g_array_sort(order.runs, by_falling_confidence);
    merge_equal(order.runs);
    order.levels = find_levels(order.runs);
    return order;
}

void confidence_order_clear(struct confidence_order *order)
{
    g_clear_pointer(&order->runs, g_array_unref);
    g_clear_pointer(&order->levels, g_array_unref);
}

/* The state of a walk, in each replicate of a block. */
struct walk {
    double passed[BLOCK], failed[BLOCK]; /* the weight of the levels so far */
    double ordered[BLOCK];               /* of pairs whose success is the more confident */
    double shed[BLOCK];                  /* the area between the risk curve and a random order's */
};

/* Tied runs enter together, so failures grow linearly through a level and the area under risk is a
 * logarithm. This is its factor. */
static inline double shed_factor(double kept, double kept_failed, double added, double added_failed)
{
    return added_failed * kept / added - kept_failed;
}

static void finish_walk(const struct confidence_order *order, const struct walk *walk, size_t r,
                        size_t entry)
{
    double passed = walk->passed[r], failed = walk->failed[r];
    if (order->discrimination != NULL)
        order->discrimination[entry] = walk->ordered[r] / (passed * failed);
    if (order->risk_coverage != NULL)
        order->risk_coverage[entry] = walk->shed[r] / (passed * log1p(failed / passed));
}

void confidence_order_estimate(const struct confidence_order *order)
{
    struct walk walk = {0};
    for (size_t i = 0; i < order->levels->len; i++) {
        struct level level = g_array_index(order->levels, struct level, i);
        double kept = walk.passed[0] + walk.failed[0], added = level.passed + level.failed;
        if (i > 0)
            walk.shed[0] +=
                shed_factor(kept, walk.failed[0], added, level.failed) * log1p(added / kept);
        walk.ordered[0] += level.failed * (walk.passed[0] + level.passed / 2);
        walk.passed[0] += level.passed;
        walk.failed[0] += level.failed;
    }
    finish_walk(order, &walk, 0, 0);
}

/* Unrolled, so that the sums stay in registers. */
WIDE static void weigh_runs(const struct ordered_run *runs, size_t first, size_t end,
                            const float *const *weights, float out[BLOCK])
{
    float sums[BLOCK] = {0};
    for (size_t i = first; i < end; i++) {
        const float *weight = weights[runs[i].unit];
        float share = (float)runs[i].weight;
#pragma GCC unroll 64
        for (size_t r = 0; r < BLOCK; r++)
            sums[r] += share * weight[r];
    }
    memcpy(out, sums, sizeof sums);
}

/* log(1 + added / kept) is 2 atanh(z). Past the first few levels z is small, and four terms of the
 * series are good to six digits at a fraction of the cost. */
WIDE static void shed_risk(struct walk *walk, const float *passed, const float *failed)
{
    double logs[BLOCK], largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t r = 0; r < BLOCK; r++) {
        double added = passed[r] + failed[r];
        double z = added / (2 * (walk->passed[r] + walk->failed[r]) + added), zz = z * z;
        logs[r] = z * (2 + zz * (2.0 / 3 + zz * (2.0 / 5 + zz * (2.0 / 7))));
        largest = z > largest ? z : largest;
    }
    for (size_t r = 0; r < BLOCK && largest > 0.25; r++)
        logs[r] = log(1 + (passed[r] + failed[r]) / (walk->passed[r] + walk->failed[r]));
#pragma omp simd
    for (size_t r = 0; r < BLOCK; r++) {
        walk->shed[r] += logs[r] * shed_factor(walk->passed[r] + walk->failed[r], walk->failed[r],
                                               passed[r] + failed[r], failed[r]);
    }
}

WIDE static void step_down(struct walk *walk, const float *passed, const float *failed)
{
#pragma omp simd
    for (size_t r = 0; r < BLOCK; r++) {
        walk->ordered[r] += failed[r] * (walk->passed[r] + 0.5 * passed[r]);
        walk->passed[r] += passed[r];
        walk->failed[r] += failed[r];
    }
}

void confidence_order_walk(const float *const *weights, size_t block, void *order)
{
    const struct confidence_order *self = order;
    const struct ordered_run *runs = (const struct ordered_run *)self->runs->data;
    struct walk walk = {0};
    float passed[BLOCK], failed[BLOCK];
    for (size_t i = 0; i < self->levels->len; i++) {
        const struct level *level = &g_array_index(self->levels, struct level, i);
        weigh_runs(runs, level->first, level->middle, weights, failed);
        weigh_runs(runs, level->middle, level->end, weights, passed);
        if (i > 0 && self->risk_coverage != NULL)
            shed_risk(&walk, passed, failed);
        step_down(&walk, passed, failed);
    }
    for (size_t r = 0; r < BLOCK; r++)
        finish_walk(self, &walk, r, block * BLOCK + r);
}

size_t confidence_order_risk_curve(const struct confidence_order *order,
                                   struct risk_point out[RISK_CURVE_MAX_POINTS])
{
    size_t levels = order->levels->len, count = MIN(levels, RISK_CURVE_MAX_POINTS);
    double kept = 0;
    for (size_t i = 0; i < levels; i++) {
        struct level level = g_array_index(order->levels, struct level, i);
        kept += level.passed + level.failed;
        /* Where levels share a point, the last one stays. */
        out[i * count / levels] = (struct risk_point){level.confidence, kept};
    }
    for (size_t i = 0; i < count; i++)
        out[i].coverage /= kept;
    return count;
}
