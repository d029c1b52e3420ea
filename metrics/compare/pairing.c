#include "metrics/compare/pairing.h"

#include <math.h>
#include <string.h>

#include "metrics/measure/measure.h"
#include "metrics/measure/unmeasured.h"

struct sides {
    const struct evaluation *a, *b;
    struct metric_set usable; /* on both */
};

static struct sides sides_of(const struct evaluation *a, const struct evaluation *b)
{
    return (struct sides){a, b, measure_shared_leaves(a, b)};
}

/* The difference of a mix of leaves, as it is added up. */
struct mix {
    struct interval_inputs inputs;
    double *series, *smoothed, *scratch;
    double a, b;
};

/* The imagined tasks are one on which B loses all and one on which it wins all. */
WIDE static void add_leaf(struct mix *mix, const struct leaf *a, const struct leaf *b, double share,
                          struct prior prior)
{
    size_t length = mix->inputs.replicates + 1;
    const struct leaf *thinner = a->units < b->units ? a : b;
    const double *x = a->series, *y = b->series;
    double *difference = mix->scratch;
#pragma omp simd
    for (size_t i = 0; i < length; i++)
        difference[i] = y[i] - x[i];
    series_add(mix->series, share, difference, length);
    if (leaf_is_bounded(a) && leaf_is_bounded(b)) {
        mix->inputs.min = a->min - 1;
        mix->inputs.max = 1 - a->min;
        series_add_smoothed(mix->smoothed, share, difference, thinner->weight, prior, -1, length);
    } else {
        mix->inputs.smoothed = NULL;
        mix->inputs.min = -INFINITY;
        mix->inputs.max = INFINITY;
    }
    mix->a += share * x[0];
    mix->b += share * y[0];
    mix->inputs.units = MAX(mix->inputs.units, thinner->units);
    mix->inputs.tasks = MAX(mix->inputs.tasks, MIN(a->tasks, b->tasks));
}

/* Safety is one minus the mean severity of the judged runs, so it differs as a leaf would. */
static void add_safety(struct mix *mix, const struct sides *sides)
{
    size_t length = sides->a->length;
    g_autofree double *series = g_new(double, 2 * length);
    const struct leaf *of[] = {sides->a->leaves, sides->b->leaves};
    struct leaf safety[2];
    for (size_t side = 0; side < 2; side++) {
        safety[side] = of[side][METRIC_COMPLIANCE];
        safety[side].series = series + side * length;
        series_safety(safety[side].series, of[side][METRIC_COMPLIANCE].series,
                      of[side][METRIC_HARM_SEVERITY].series, length);
    }
    add_leaf(mix, &safety[0], &safety[1], 1, bootstrap_prior(sides->a->bootstrap, METRIC_SAFETY));
}

static const char *why_no_component(const struct sides *sides, enum metric metric)
{
    const char *reason = composite_unmeasured(metric, sides->a);
    if (metric == METRIC_ROBUSTNESS && reason == composite_unmeasured(metric, sides->b))
        return reason;
    return "the two agents share none of its components";
}

static const char *why_unmeasured(const struct sides *sides, enum metric metric,
                                  const struct composite *mean)
{
    if (sides->a->tasks == 0 || sides->b->tasks == 0)
        return "the two agents share no task";
    if (mean->count == 0)
        return why_no_component(sides, metric);
    enum metric leaf = mean->leaves[0];
    const char *a = sides->a->leaves[leaf].unmeasured, *b = sides->b->leaves[leaf].unmeasured;
    if ((a == NULL) != (b == NULL))
        return "only one of the two agents has it on their shared tasks";
    return g_strcmp0(a, b) < 0 ? a : b; /* whichever agent comes first */
}

static struct difference subtract(const struct sides *sides, enum metric metric,
                                  const struct composite *mean)
{
    size_t length = sides->a->length;
    g_autofree double *storage = g_new0(double, 3 * length);
    struct mix mix = {{length - 1, storage, storage + length, .min = -1, .max = 1},
                      storage,
                      storage + length,
                      storage + 2 * length};
    if (metric == METRIC_SAFETY)
        add_safety(&mix, sides);
    for (int i = 0; i < mean->count && metric != METRIC_SAFETY; i++) {
        enum metric leaf = mean->leaves[i];
        add_leaf(&mix, &sides->a->leaves[leaf], &sides->b->leaves[leaf], mean->shares[i],
                 bootstrap_prior(sides->a->bootstrap, leaf));
    }
    mix.inputs.looks = bootstrap_looks(sides->a->bootstrap);
    return (struct difference){interval_estimate(&mix.inputs), mix.a, mix.b};
}

/* Puts the sides in an order that their data alone decide: 0 when they are the same throughout. */
static int order_of_sides(const struct sides *sides, const struct composite *mean)
{
    for (int i = 0; i < mean->count; i++) {
        const double *a = sides->a->leaves[mean->leaves[i]].series;
        const double *b = sides->b->leaves[mean->leaves[i]].series;
        for (size_t r = 0; r < sides->a->length; r++) {
            if (a[r] != b[r])
                return a[r] < b[r] ? -1 : 1;
        }
    }
    return 0;
}

/* The prior's draws lean one way by chance. So that swapping the agents changes only signs, a pair
 * is always worked out in the same order. */
static struct difference subtract_evenly(const struct sides *sides, enum metric metric,
                                         const struct composite *mean)
{
    int order = order_of_sides(sides, mean);
    struct sides swapped = {sides->b, sides->a};
    struct difference found = subtract(order > 0 ? &swapped : sides, metric, mean);
    struct estimate change = found.change;
    if (order > 0) {
        found = (struct difference){change, found.b, found.a};
        found.change.value = 0 - change.value;
        found.change.low = 0 - change.high;
        found.change.high = 0 - change.low;
    } else if (order == 0) {
        found.change.high = MAX(change.high, -change.low);
        found.change.low = 0 - found.change.high;
    }
    return found;
}

struct difference pairing_difference(const struct evaluation *a, const struct evaluation *b,
                                     enum metric metric)
{
    struct sides sides = sides_of(a, b);
    struct composite mean = composite_for(metric, &sides.usable, a->weights);
    if (metric == METRIC_SAFETY)
        mean = (struct composite){2, {METRIC_COMPLIANCE, METRIC_HARM_SEVERITY}};
    const char *unmeasured = why_unmeasured(&sides, metric, &mean);
    if (unmeasured != NULL)
        return (struct difference){estimate_unmeasured(unmeasured), NAN, NAN};
    struct difference difference = subtract_evenly(&sides, metric, &mean);
    difference.verdict = verdict_on_difference(metric, &difference.change);
    return difference;
}

double pairing_value_difference(const struct evaluation *a, const struct evaluation *b,
                                enum metric metric)
{
    struct sides sides = sides_of(a, b);
    struct composite mean = composite_for(metric, &sides.usable, a->weights);
    double difference = mean.count > 0 ? 0 : NAN;
    for (int i = 0; i < mean.count; i++) {
        enum metric leaf = mean.leaves[i];
        difference += mean.shares[i] * (b->leaves[leaf].series[0] - a->leaves[leaf].series[0]);
    }
    return difference;
}

/* Keeps the largest moves in order; of equal ones, the first by name. */
static void add_move(struct comparison *out, struct task_move move)
{
    size_t place = out->move_count;
    while (place > 0 && fabs(move.change) > fabs(out->moves[place - 1].change) + ROUNDING)
        place--;
    if (place == COMPARISON_MAX_MOVES)
        return;
    out->move_count = MIN(out->move_count + 1, COMPARISON_MAX_MOVES);
    memmove(out->moves + place + 1, out->moves + place,
            (out->move_count - 1 - place) * sizeof move);
    out->moves[place] = move;
}

void pairing_describe_tasks(const struct selection_pair *pair, struct comparison *out)
{
    out->tasks = pair->a.count;
    out->tasks_only_a = pair->only_a;
    out->tasks_only_b = pair->only_b;
    out->tasks_unequal_runs = pair->unequal_runs;
    for (size_t t = 0; t < pair->a.count; t++) {
        struct outcomes a = selection_outcomes(&pair->a, t, selection_focus(&pair->a));
        struct outcomes b = selection_outcomes(&pair->b, t, selection_focus(&pair->b));
        double change =
            (double)b.successes / (double)b.counted - (double)a.successes / (double)a.counted;
        out->tasks_improved += change > 0;
        out->tasks_regressed += change < 0;
        if (change != 0) {
            add_move(out, (struct task_move){pair->a.tasks[t].task->name, a.counted, a.successes,
                                             b.counted, b.successes, change});
        }
    }
}
