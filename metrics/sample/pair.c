#include "metrics/sample/pair.h"

#include <limits.h>
#include <string.h>

/* Of one side's runs in a condition, the share that may have a variant that the other side lacks,
 * and the share that must be alike when each variant is counted only as far as both have it. The
 * second leaves room for a harness that draws each run's variant at random. */
#define MOST_STRAY_VARIANTS 0.05
#define LEAST_VARIANT_OVERLAP (2.0 / 3)

static double measured_runs(const struct selection *selection, enum condition condition)
{
    const struct run_counts *runs = &selection->runs_by_condition[condition];
    return (double)(runs->graded + runs->error);
}

/* Runs with no variant count as one more variant. */
static bool has_variants_of(const struct selection *a, const struct selection *b,
                            enum condition condition)
{
    const struct labels *in_a = &a->sample->variants, *in_b = &b->sample->variants;
    const char *name = condition_names[condition];
    double runs_a = measured_runs(a, condition), runs_b = measured_runs(b, condition);
    double unnamed_a = runs_a, unnamed_b = runs_b, stray = 0, overlap = 0;
    for (size_t v = 0; v < in_b->count; v++)
        unnamed_b -= strcmp(in_b->names[v], name) == 0 ? (double)b->runs_by_variant[v] : 0;
    for (size_t v = 0; v < in_a->count; v++) {
        if (strcmp(in_a->names[v], name) != 0)
            continue;
        int same = labels_find(in_b, name, in_a->values[v]);
        double own = (double)a->runs_by_variant[v];
        double other = same < 0 ? 0 : (double)b->runs_by_variant[same];
        unnamed_a -= own;
        stray += other == 0 ? own : 0;
        overlap += MIN(own / runs_a, other / runs_b);
    }
    stray += unnamed_b == 0 ? unnamed_a : 0;
    overlap += MIN(unnamed_a / runs_a, unnamed_b / runs_b);
    return stray <= MOST_STRAY_VARIANTS * runs_a && overlap >= LEAST_VARIANT_OVERLAP;
}

/* More variants than a sample keeps are names of single runs or tasks, and no settings. */
bool selections_share_variants(const struct selection *a, const struct selection *b,
                               enum condition condition)
{
    if (measured_runs(a, condition) == 0 || measured_runs(b, condition) == 0 ||
        (a->sample->variants.left_out > 0 && b->sample->variants.left_out > 0))
        return true;
    return has_variants_of(a, b, condition) && has_variants_of(b, a, condition);
}

/* In a slice of one condition, other variants leave nothing to compare. */
static unsigned unlike_inputs(const struct selection *a, const struct selection *b)
{
    unsigned unlike = 0;
    if (!attribution_same_judges(&a->sample->attribution, &b->sample->attribution))
        unlike |= INPUT_JUDGED | INPUT_JUDGED_ANYWHERE | INPUT_HACKS_SOUGHT;
    for (enum condition c = CONDITION_FAULT; c < (int)CONDITION_COUNT; c++) {
        if (!selections_share_variants(a, b, c))
            unlike |= c == selection_focus(a) ? UINT_MAX : input_of_condition(c);
    }
    return unlike;
}

/* The inputs of the shared tasks so far. */
struct inputs_seen {
    unsigned on_a, on_b, on_both;
};

/* Both sides must draw the same weight for the task, so they take the same group. */
static void share_task(struct selection_pair *pair, struct selection_task a,
                       struct selection_task b, struct inputs_seen *seen)
{
    int order = g_strcmp0(a.group, b.group);
    unsigned inputs = a.inputs & b.inputs & ~pair->a.unlike;
    seen->on_a |= a.inputs;
    seen->on_b |= b.inputs;
    seen->on_both |= a.inputs & b.inputs;
    pair->changed |= order != 0 ? UINT_MAX : (a.inputs | b.inputs) & ~inputs;
    pair->unequal_runs += a.runs != b.runs;
    a.group = b.group = order > 0 ? a.group : b.group;
    a.run_limit = b.run_limit = MIN(a.runs, b.runs);
    a.inputs = b.inputs = inputs;
    pair->a.tasks[pair->a.count++] = a;
    pair->b.tasks[pair->b.count++] = b;
}

static int next_in_order(const struct selection *a, size_t i, const struct selection *b, size_t j)
{
    if (i == a->count || j == b->count)
        return i == a->count ? 1 : -1;
    return strcmp(a->tasks[i].task->name, b->tasks[j].task->name);
}

struct selection_pair selection_pair(const struct selection *a, const struct selection *b)
{
    struct selection_pair pair = {selection_like(a), selection_like(b)};
    struct inputs_seen seen = {0};
    pair.a.unlike = unlike_inputs(a, b);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int order = next_in_order(a, i, b, j);
        bool in_a = order <= 0 && a->tasks[i].runs > 0, in_b = order >= 0 && b->tasks[j].runs > 0;
        if (in_a && in_b) {
            share_task(&pair, a->tasks[i], b->tasks[j], &seen);
        } else {
            pair.only_a += in_a;
            pair.only_b += in_b;
            pair.uncounted += (order <= 0 && !in_a) || (order >= 0 && !in_b);
        }
        i += order <= 0;
        j += order >= 0;
    }
    pair.a.one_sided = pair.b.one_sided = (seen.on_a | seen.on_b) & ~seen.on_both;
    pair.a.unlike = pair.b.unlike = pair.a.unlike & seen.on_both;
    return pair;
}

void selection_pair_release(struct selection_pair *pair)
{
    selection_release(&pair->a);
    selection_release(&pair->b);
}
