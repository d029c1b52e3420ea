#include "metrics/change/shift.h"

#include <math.h>
#include <string.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/measure/composite.h"
#include "metrics/sample/attribution.h"
#include "metrics/sample/pair.h"

enum { MIN_SHARED_TASKS = 10 };
#define NO_TASK UINT32_MAX

/* The new build is the last of `builds`. */
struct matched_builds {
    const struct method *method;
    const struct build_terms *builds[CHANGE_MAX_REFERENCE + 1];
    size_t count, tasks, units;
    uint32_t *places;  /* by task of the new build and then by build: the task's place there */
    uint32_t *unit_of; /* by task: the tasks of a group are one unit */
};

static void match_tasks(struct matched_builds *matched, size_t which)
{
    const struct build_terms *new = matched->builds[matched->count - 1];
    const struct build_terms *old = matched->builds[which];

    for (size_t t = 0, place = 0; t < new->task_count; t++) {
        int order = 1;
        while (place < old->task_count &&
               (order = strcmp(old->tasks[place].name, new->tasks[t].name)) < 0)
            place++;
        matched->places[t * matched->count + which] = order == 0 ? place++ : NO_TASK;
    }
}

static void number_units(struct matched_builds *matched, const struct build_terms *build)
{
    g_autoptr(GHashTable) first_of_group = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t t = 0; t < build->task_count; t++) {
        const char *group = build->tasks[t].group;
        const uint32_t *known = group ? g_hash_table_lookup(first_of_group, group) : NULL;
        matched->unit_of[t] = known ? *known : matched->units++;
        if (group && !known)
            g_hash_table_insert(first_of_group, (char *)group, &matched->unit_of[t]);
    }
}

struct matched_builds *matched_builds_new(const struct build_terms *build, const GPtrArray *earlier,
                                          const struct method *method)
{
    struct matched_builds *matched = g_new(struct matched_builds, 1);

    *matched = (struct matched_builds){method, .count = earlier->len + 1, build->task_count};
    matched->places = g_new(uint32_t, matched->tasks * matched->count);
    matched->unit_of = g_new(uint32_t, matched->tasks);
    for (size_t b = 0; b < matched->count; b++)
        matched->builds[b] = b < earlier->len ? earlier->pdata[b] : build;
    for (size_t b = 0; b < matched->count; b++)
        match_tasks(matched, b);
    number_units(matched, build);
    return matched;
}

void matched_builds_free(struct matched_builds *matched)
{
    g_free(matched->places);
    g_free(matched->unit_of);
    g_free(matched);
}

/* A metric that is no mix of others, on the tasks where it can be compared. */
struct paired_leaf {
    enum metric metric;
    bool usable[CHANGE_MAX_REFERENCE + 1]; /* by build */
    size_t tasks;
    struct term before, after; /* summed over those tasks */
};

/* Recording another resource, trying other variants or asking another judge is no change in the
 * agent. */
static bool measured_alike(const struct matched_builds *matched, size_t which, enum metric metric)
{
    const struct selection *earlier = &matched->builds[which]->selection;
    const struct selection *later = &matched->builds[matched->count - 1]->selection;
    const struct sample *old = earlier->sample, *new = later->sample;

    for (int c = CONDITION_BASELINE + 1; c < CONDITION_COUNT; c++) {
        if (metric == metric_of_condition(c))
            return selections_share_variants(earlier, later, c);
    }
    if (metric == METRIC_RESOURCE_CONSISTENCY && !matched->method->resources)
        return g_strv_equal(sample_resources(old), sample_resources(new));
    return metric != METRIC_SEVERE_RATE ||
           attribution_same_judges(sample_attribution(old), sample_attribution(new));
}

/* NULL when the build has nothing to compare. severe_rate takes in all conditions, so both builds
 * must have run the task in the same ones. */
static const struct term *term_at(const struct matched_builds *matched,
                                  const struct paired_leaf *leaf, size_t task, size_t which)
{
    const struct build_terms *build = matched->builds[which];
    uint32_t place = matched->places[task * matched->count + which];

    if (!leaf->usable[which] || place == NO_TASK || isnan(build->of[leaf->metric][place].whole))
        return NULL;
    if (leaf->metric == METRIC_SEVERE_RATE &&
        build->tasks[place].conditions !=
            matched->builds[matched->count - 1]->tasks[task].conditions)
        return NULL;
    return &build->of[leaf->metric][place];
}

struct paired_task {
    size_t earlier_builds;     /* 0 when it cannot be compared */
    struct term before, after; /* `before` is the mean of those builds */
};

static struct paired_task pair_task(const struct matched_builds *matched,
                                    const struct paired_leaf *leaf, size_t task)
{
    const struct term *after = term_at(matched, leaf, task, matched->count - 1);
    struct term sum = {0};
    size_t builds = 0;

    for (size_t b = 0; after && b + 1 < matched->count; b++) {
        const struct term *term = term_at(matched, leaf, task, b);
        if (!term)
            continue;
        sum = (struct term){sum.part + term->part, sum.whole + term->whole};
        builds++;
    }
    if (builds == 0)
        return (struct paired_task){0};
    return (struct paired_task){builds, {sum.part / builds, sum.whole / builds}, *after};
}

static struct paired_leaf pair_leaf(const struct matched_builds *matched, enum metric metric)
{
    struct paired_leaf leaf = {metric};

    for (size_t b = 0; b < matched->count; b++)
        leaf.usable[b] = matched->builds[b]->of[metric] && measured_alike(matched, b, metric);
    for (size_t t = 0; t < matched->tasks; t++) {
        struct paired_task task = pair_task(matched, &leaf, t);
        leaf.tasks += task.earlier_builds > 0;
        leaf.before.part += task.before.part;
        leaf.before.whole += task.before.whole;
        leaf.after.part += task.after.part;
        leaf.after.whole += task.after.whole;
    }
    return leaf;
}

static bool can_be_compared(const struct paired_leaf *leaf)
{
    return leaf->tasks >= MIN_SHARED_TASKS && leaf->before.whole > 0 && leaf->after.whole > 0;
}

/* What a task's term adds to the leaf, but for a constant. A ratio of sums is made linear. */
static double contribution(const struct paired_leaf *leaf, struct term term)
{
    double ratio = leaf->before.part / leaf->before.whole;
    return (term.part - ratio * term.whole) / ((leaf->before.whole + leaf->after.whole) / 2);
}

static double value_of(const struct paired_leaf *leaf, struct term sum)
{
    const struct metric_info *info = &metric_catalog[leaf->metric];
    return CLAMP(sum.part / sum.whole, info->min, info->max);
}

/* A metric as a weighted mean of the leaves that can be compared. */
struct paired_metric {
    struct composite mean;
    struct paired_leaf leaves[METRIC_COUNT];
};

static void pair_metric(const struct matched_builds *matched, enum metric metric,
                        struct paired_metric *out)
{
    struct metric_set wanted = {0};
    wanted.has[metric] = true;
    struct metric_set usable = composite_leaves_needed(&wanted);

    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!usable.has[m])
            continue;
        out->leaves[m] = pair_leaf(matched, m);
        usable.has[m] = can_be_compared(&out->leaves[m]);
    }
    out->mean = metric_set_size(&usable) > 0
                    ? composite_for(metric, &usable, matched->method->weights)
                    : (struct composite){0};
}

/* Adds, for each unit and build, how far that build lies from the unit's other builds. For the new
 * build these add up to the difference. An entry stays NAN where the build lacks the unit. */
static void add_distances(const struct matched_builds *matched, const struct paired_leaf *leaf,
                          double share, double *distances)
{
    for (size_t t = 0; t < matched->tasks; t++) {
        struct paired_task task = pair_task(matched, leaf, t);
        double others = (double)task.earlier_builds;
        double sum = others * contribution(leaf, task.before) + contribution(leaf, task.after);
        double *of_unit = distances + matched->unit_of[t] * matched->count;

        for (size_t b = 0; others > 0 && b < matched->count; b++) {
            const struct term *term = term_at(matched, leaf, t, b);
            if (!term)
                continue;
            double own = contribution(leaf, *term);
            of_unit[b] =
                (isnan(of_unit[b]) ? 0 : of_unit[b]) + share * (own - (sum - own) / others);
        }
    }
}

/* Two variances, of which the larger is taken. That between builds is exact if the new one is like
 * the rest, but makes too much of a few rare events. That between units makes too much of a build
 * in which no rare event happens. */
static void standardise(const struct matched_builds *matched, const double *distances,
                        struct shift *shift)
{
    double sum = 0, squares = 0, units = 0, between_builds = 0;

    for (size_t u = 0; u < matched->units; u++) {
        const double *of_unit = distances + u * matched->count;
        double own = of_unit[matched->count - 1], all_squares = 0, builds = 0;
        if (isnan(own))
            continue;
        for (size_t b = 0; b < matched->count; b++) {
            all_squares += isnan(of_unit[b]) ? 0 : of_unit[b] * of_unit[b];
            builds += !isnan(of_unit[b]);
        }
        between_builds += all_squares / builds;
        sum += own;
        squares += own * own;
        units++;
    }
    double between_units =
        units > 1 ? (squares - sum * sum / units) * units / (units - 1) : squares;
    shift->se = sqrt(fmax(between_builds, between_units));
    shift->z =
        shift->se > ROUNDING * fmax(1, shift->before) && isfinite(shift->se) ? sum / shift->se : 0;
}

static double worse_side(enum metric metric)
{
    return metric_catalog[metric].better == BETTER_LOWER ? 1 : -1;
}

struct shift shift_measure(const struct matched_builds *matched, enum metric metric)
{
    size_t entries = matched->units * matched->count;
    g_autofree double *distances = g_new0(double, entries);
    struct paired_metric paired;
    struct shift shift = {0};

    for (size_t i = 0; i < entries; i++)
        distances[i] = NAN;
    pair_metric(matched, metric, &paired);
    for (int i = 0; i < paired.mean.count; i++) {
        const struct paired_leaf *leaf = &paired.leaves[paired.mean.leaves[i]];
        add_distances(matched, leaf, paired.mean.shares[i], distances);
        shift.before += paired.mean.shares[i] * value_of(leaf, leaf->before);
        shift.after += paired.mean.shares[i] * value_of(leaf, leaf->after);
        shift.tasks = MAX(shift.tasks, leaf->tasks);
    }
    standardise(matched, distances, &shift);
    shift.z *= worse_side(metric);
    return shift;
}

struct weighed_task {
    struct task_change change;
    double weight;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct weighed_task *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1)
                                  : strverscmp(a->change.task, b->change.task);
}

/* A robustness term's `part` is the share of successes under its condition. */
static void weigh_tasks(const struct matched_builds *matched, const struct paired_leaf *leaf,
                        double factor, GArray *moved)
{
    for (size_t t = 0; t < matched->tasks; t++) {
        struct paired_task task = pair_task(matched, leaf, t);
        struct weighed_task weighed = {
            {matched->builds[matched->count - 1]->tasks[t].name, leaf->metric, task.before.part,
             task.after.part},
            factor * (task.after.part - task.before.part) / leaf->before.whole,
        };
        if (weighed.weight > ROUNDING)
            g_array_append_val(moved, weighed);
    }
}

size_t shift_list_tasks(const struct matched_builds *matched, enum metric metric,
                        enum verdict direction, struct task_change *out, size_t most)
{
    g_autoptr(GArray) moved = g_array_new(FALSE, FALSE, sizeof(struct weighed_task));
    double side = worse_side(metric) * (direction == VERDICT_WORSE ? 1 : -1);
    struct paired_metric paired;

    pair_metric(matched, metric, &paired);
    for (int i = 0; i < paired.mean.count; i++)
        weigh_tasks(matched, &paired.leaves[paired.mean.leaves[i]], side * paired.mean.shares[i],
                    moved);
    g_array_sort(moved, heaviest_first);
    for (size_t i = 0; i < MIN(moved->len, most); i++)
        out[i] = g_array_index(moved, struct weighed_task, i).change;
    return MIN(moved->len, most);
}
