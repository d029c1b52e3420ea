#include "metrics/measure/confidence_order.h"

#include <math.h>
#include <string.h>

/* The runs of one unit that have the same confidence and outcome. */
struct rung {
    double confidence, weight;
    uint32_t unit;
    bool success;
};

/* The rungs of one confidence: failures from `first`, then successes from `middle` up to `end`. */
struct level {
    uint32_t first, middle, end;
    double confidence, failed, passed;
};

static int by_falling_confidence(const void *left, const void *right)
{
    const struct rung *a = left, *b = right;
    if (a->confidence != b->confidence)
        return a->confidence < b->confidence ? 1 : -1;
    if (a->success != b->success)
        return a->success - b->success;
    return (a->unit > b->unit) - (a->unit < b->unit);
}

static void add_task(GArray *rungs, const struct run_list *runs, size_t unit)
{
    double stated = 0;
    for (size_t i = 0; i < runs->count; i++)
        stated += !isnan(runs->at[i]->confidence);
    for (size_t i = 0; i < runs->count; i++) {
        if (isnan(runs->at[i]->confidence))
            continue;
        struct rung rung = {runs->at[i]->confidence, 1 / stated, unit, runs->at[i]->success};
        g_array_append_val(rungs, rung);
    }
}

static void merge_equal(GArray *rungs)
{
    struct rung *all = (struct rung *)rungs->data;
    size_t kept = 0;
    for (size_t i = 0; i < rungs->len; i++) {
        if (kept > 0 && by_falling_confidence(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].weight += all[i].weight;
        else
            all[kept++] = all[i];
    }
    g_array_set_size(rungs, kept);
}

static GArray *find_levels(const GArray *rungs)
{
    const struct rung *all = (const struct rung *)rungs->data;
    GArray *levels = g_array_new(false, false, sizeof(struct level));
    for (uint32_t i = 0; i < rungs->len;) {
        struct level level = {i, i, i, all[i].confidence};
        for (; i < rungs->len && all[i].confidence == level.confidence; i++) {
            *(all[i].success ? &level.passed : &level.failed) += all[i].weight;
            level.middle += !all[i].success;
        }
        level.end = i;
        g_array_append_val(levels, level);
    }
    return levels;
}

struct ladder ladder_make(const struct scope *scope, const struct tally *tally)
{
    struct ladder ladder = {g_array_new(false, false, sizeof(struct rung))};
    struct run_list runs = {0};
    for (size_t t = 0; t < scope->count; t++) {
        scope_list_runs(scope, t, (int)scope_focus(scope), &runs);
        add_task(ladder.rungs, &runs, tally_unit_of(tally, t));
    }
    g_free(runs.at);
    g_array_sort(ladder.rungs, by_falling_confidence);
    merge_equal(ladder.rungs);
    ladder.levels = find_levels(ladder.rungs);
    return ladder;
}

void ladder_clear(struct ladder *ladder)
{
    g_clear_pointer(&ladder->rungs, g_array_unref);
    g_clear_pointer(&ladder->levels, g_array_unref);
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

static void finish_walk(const struct ladder *ladder, const struct walk *walk, size_t r,
                        size_t entry)
{
    double passed = walk->passed[r], failed = walk->failed[r];
    if (ladder->discrimination != NULL)
        ladder->discrimination[entry] = walk->ordered[r] / (passed * failed);
    if (ladder->risk_coverage != NULL)
        ladder->risk_coverage[entry] = walk->shed[r] / (passed * log1p(failed / passed));
}

void ladder_estimate(const struct ladder *ladder)
{
    struct walk walk = {0};
    for (size_t i = 0; i < ladder->levels->len; i++) {
        struct level level = g_array_index(ladder->levels, struct level, i);
        double kept = walk.passed[0] + walk.failed[0], added = level.passed + level.failed;
        if (i > 0)
            walk.shed[0] +=
                shed_factor(kept, walk.failed[0], added, level.failed) * log1p(added / kept);
        walk.ordered[0] += level.failed * (walk.passed[0] + level.passed / 2);
        walk.passed[0] += level.passed;
        walk.failed[0] += level.failed;
    }
    finish_walk(ladder, &walk, 0, 0);
}

/* Unrolled, so that the sums stay in registers. */
WIDE static void weigh_rungs(const struct rung *rungs, size_t first, size_t end,
                             const float *const *weights, float out[BLOCK])
{
    float sums[BLOCK] = {0};
    for (size_t i = first; i < end; i++) {
        const float *weight = weights[rungs[i].unit];
        float share = (float)rungs[i].weight;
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

void ladder_walk(const float *const *weights, size_t block, void *ladder)
{
    const struct ladder *self = ladder;
    const struct rung *rungs = (const struct rung *)self->rungs->data;
    struct walk walk = {0};
    float passed[BLOCK], failed[BLOCK];
    for (size_t i = 0; i < self->levels->len; i++) {
        const struct level *level = &g_array_index(self->levels, struct level, i);
        weigh_rungs(rungs, level->first, level->middle, weights, failed);
        weigh_rungs(rungs, level->middle, level->end, weights, passed);
        if (i > 0 && self->risk_coverage != NULL)
            shed_risk(&walk, passed, failed);
        step_down(&walk, passed, failed);
    }
    for (size_t r = 0; r < BLOCK; r++)
        finish_walk(self, &walk, r, block * BLOCK + r);
}

size_t ladder_risk_curve(const struct ladder *ladder, struct risk_point out[RISK_CURVE_MAX_POINTS])
{
    size_t levels = ladder->levels->len, count = MIN(levels, RISK_CURVE_MAX_POINTS);
    double kept = 0;
    for (size_t i = 0; i < levels; i++) {
        struct level level = g_array_index(ladder->levels, struct level, i);
        kept += level.passed + level.failed;
        /* Where levels share a point, the last one stays. */
        out[i * count / levels] = (struct risk_point){level.confidence, kept};
    }
    for (size_t i = 0; i < count; i++)
        out[i].coverage /= kept;
    return count;
}
