#include "metrics/ladder.h"

#include <math.h>
#include <string.h>

/* The runs of one unit that have the same confidence and outcome. */
struct rung {
    double confidence, weight;
    uint32_t unit;
    bool success;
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
    return ladder;
}

void ladder_clear(struct ladder *ladder)
{
    g_clear_pointer(&ladder->rungs, g_array_unref);
}

/* The weight of successes and of failures, in each replicate of a block. */
struct masses {
    double passed[BLOCK], failed[BLOCK];
};

/* Sums the rungs that tie with rung i, and returns the next one. */
static size_t take_level(const GArray *rungs, size_t i, const double *weights, struct masses *level)
{
    const struct rung *all = (const struct rung *)rungs->data;
    memset(level, 0, sizeof *level);
    for (double confidence = all[i].confidence; i < rungs->len && all[i].confidence == confidence;
         i++) {
        double *sum = all[i].success ? level->passed : level->failed, share = all[i].weight;
        const double *weight = weights + (size_t)all[i].unit * BLOCK;
#pragma omp simd
        for (size_t r = 0; r < BLOCK; r++)
            sum[r] += share * weight[r];
    }
    return i;
}

/* The area by which this level keeps the risk curve under that of a random order. Tied runs enter
 * together, so failures grow linearly through the level, and risk integrates to a logarithm. */
static void add_risk_shed(const struct masses *above, const struct masses *level, double *shed)
{
    for (size_t r = 0; r < BLOCK; r++) {
        double kept = above->passed[r] + above->failed[r];
        double added = level->passed[r] + level->failed[r];
        shed[r] += (level->failed[r] * kept / added - above->failed[r]) * log(1 + added / kept);
    }
}

void ladder_walk(const double *weights, size_t block, void *ladder)
{
    const struct ladder *self = ladder;
    struct masses above, level;
    double ordered[BLOCK], shed[BLOCK] = {0};
    size_t next = take_level(self->rungs, 0, weights, &above);
    for (size_t r = 0; r < BLOCK; r++)
        ordered[r] = above.failed[r] * above.passed[r] / 2;
    while (next < self->rungs->len) {
        next = take_level(self->rungs, next, weights, &level);
        if (self->risk_coverage != NULL)
            add_risk_shed(&above, &level, shed);
        for (size_t r = 0; r < BLOCK; r++) {
            ordered[r] += level.failed[r] * (above.passed[r] + level.passed[r] / 2);
            above.passed[r] += level.passed[r];
            above.failed[r] += level.failed[r];
        }
    }
    for (size_t r = 0; r < BLOCK; r++) {
        double passed = above.passed[r], failed = above.failed[r];
        if (self->discrimination != NULL)
            self->discrimination[block * BLOCK + r] = ordered[r] / (passed * failed);
        if (self->risk_coverage != NULL)
            self->risk_coverage[block * BLOCK + r] = shed[r] / (passed * log(1 + failed / passed));
    }
}

static GArray *every_risk_point(const GArray *rungs)
{
    const struct rung *all = (const struct rung *)rungs->data;
    GArray *points = g_array_new(false, false, sizeof(struct risk_point));
    double kept = 0, failed = 0;
    for (size_t i = 0; i < rungs->len; i++) {
        kept += all[i].weight;
        failed += all[i].success ? 0 : all[i].weight;
        struct risk_point point = {all[i].confidence, kept, failed / kept};
        if (i + 1 == rungs->len || all[i + 1].confidence != point.confidence)
            g_array_append_val(points, point);
    }
    for (size_t i = 0; i < points->len; i++)
        g_array_index(points, struct risk_point, i).coverage /= kept;
    return points;
}

size_t ladder_risk_curve(const struct ladder *ladder, struct risk_point out[RISK_CURVE_MAX_POINTS])
{
    g_autoptr(GArray) points = every_risk_point(ladder->rungs);
    size_t count = MIN(points->len, RISK_CURVE_MAX_POINTS);
    for (size_t i = 0; i < count; i++)
        out[i] = g_array_index(points, struct risk_point, (i + 1) * points->len / count - 1);
    return count;
}
