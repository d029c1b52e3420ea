#include "metrics/exposure/by_date.h"

#include <math.h>
#include <string.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/bootstrap/rate.h"

#define LEAST_SHARED_TASKS 0.9 /* of the agent's dated tasks, that a control must have run */

enum { BEFORE, AFTER, NO_LEVEL = -1 };

struct control {
    struct dated_agent agent;
    double *accuracies; /* by place among the dated tasks; NAN where it has no run */
};

struct timeline {
    const struct method *method;
    struct bootstrap *bootstrap;
    GHashTable *places; /* each dated task's name to its place, plus 1 */
    GPtrArray *days;    /* by place */
    GArray *controls;
    GPtrArray *owned;
};

struct timeline *timeline_new(const struct method *method, struct bootstrap *bootstrap)
{
    struct timeline *timeline = g_new(struct timeline, 1);
    *timeline = (struct timeline){method,
                                  bootstrap,
                                  g_hash_table_new(g_str_hash, g_str_equal),
                                  g_ptr_array_new(),
                                  g_array_new(false, false, sizeof(struct control)),
                                  g_ptr_array_new_with_free_func(g_free)};
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    g_hash_table_unref(timeline->places);
    g_ptr_array_unref(timeline->days);
    g_array_unref(timeline->controls);
    g_ptr_array_unref(timeline->owned);
    g_free(timeline);
}

static void *owned(struct timeline *timeline, void *memory)
{
    g_ptr_array_add(timeline->owned, memory);
    return memory;
}

void timeline_add_task(struct timeline *timeline, const char *task, const char *released)
{
    g_ptr_array_add(timeline->days, (char *)released);
    g_hash_table_insert(timeline->places, (char *)task, GUINT_TO_POINTER(timeline->days->len));
}

/* -1 for a task that has no date. */
static int place_of(const struct timeline *timeline, const struct selection *selection, size_t task)
{
    return GPOINTER_TO_INT(
               g_hash_table_lookup(timeline->places, selection->tasks[task].task->name)) -
           1;
}

void timeline_add_agent(struct timeline *timeline, struct dated_agent agent)
{
    if (!agent.cutoff)
        return;
    struct selection selection = selection_whole(agent.sample, timeline->method);
    struct control control = {agent, owned(timeline, g_new(double, timeline->days->len))};

    for (size_t place = 0; place < timeline->days->len; place++)
        control.accuracies[place] = NAN;
    for (size_t t = 0; t < selection.count; t++) {
        struct outcomes runs = selection_outcomes(&selection, t, CONDITION_BASELINE);
        int place = place_of(timeline, &selection, t);
        if (place >= 0 && runs.counted > 0)
            control.accuracies[place] = (double)runs.successes / (double)runs.counted;
    }
    selection_release(&selection);
    g_array_append_val(timeline->controls, control);
}

/* One of the agent's tasks that has a date and a run. */
struct dated_task {
    size_t index; /* in the selection */
    int place, period;
    int level; /* the number of its tag in the sample */
    struct outcomes runs;
    double value; /* to be averaged; NAN leaves the task out */
};

struct study {
    struct timeline *timeline;
    struct selection selection;
    struct dated_task *tasks, *end;
    const char *first_day, *last_day;
};

static int level_of(const struct sample *sample, const struct sample_task *task, const char *tag)
{
    uint64_t tags = 0;

    for (uint32_t r = task->first[CONDITION_BASELINE]; r < task->first[CONDITION_BASELINE + 1]; r++)
        tags |= sample->runs[r].tags;
    for (size_t level = 0; level < sample->tags.count; level++) {
        if (tags >> level & 1 && strcmp(sample->tags.names[level], tag) == 0)
            return (int)level;
    }
    return NO_LEVEL;
}

static void list_tasks(struct study *study, struct date_exposure *out)
{
    const struct selection *selection = &study->selection;

    for (size_t t = 0; t < selection->count; t++) {
        struct outcomes runs = selection_outcomes(selection, t, CONDITION_BASELINE);
        int place = place_of(study->timeline, selection, t);
        out->undated_tasks += runs.counted > 0 && place < 0;
        if (runs.counted == 0 || place < 0)
            continue;
        const char *day = study->timeline->days->pdata[place];
        *study->end++ =
            (struct dated_task){t,
                                place,
                                g_strcmp0(day, out->cutoff) < 0 ? BEFORE : AFTER,
                                level_of(selection->sample, selection->tasks[t].task, out->tag),
                                runs,
                                (double)runs.successes / (double)runs.counted};
        study->first_day =
            !study->first_day || strcmp(day, study->first_day) < 0 ? day : study->first_day;
        study->last_day = g_strcmp0(day, study->last_day) > 0 ? day : study->last_day;
    }
}

/* The means of some tasks' values in the two periods. */
struct contrast {
    struct rate means[2];
    struct periods periods;
};

/* Of the tasks of some levels, where bit i stands for level i, or with no bit of all tasks. */
static struct contrast add_contrast(const struct study *study, struct weighted_sums *weighted,
                                    uint64_t levels)
{
    size_t count = study->selection.count;
    struct contrast contrast = {0};

    for (int period = BEFORE; period <= AFTER; period++) {
        struct period *counts =
            period == BEFORE ? &contrast.periods.before : &contrast.periods.after;
        g_autofree double *values = g_new0(double, count + 1), *ones = g_new0(double, count + 1);
        for (const struct dated_task *task = study->tasks; task < study->end; task++) {
            if (task->period != period || isnan(task->value) ||
                (levels && (task->level == NO_LEVEL || !(levels >> task->level & 1))))
                continue;
            values[task->index] = task->value;
            ones[task->index] = 1;
            counts->runs += task->runs.counted;
            counts->successes += task->runs.successes;
        }
        contrast.means[period] = rate_add(weighted, values, ones, sizeof(double));
    }
    return contrast;
}

/* Large where both periods have many tasks, and 0 where one has none. */
static double weight_of(const struct contrast *contrast)
{
    double before = (double)contrast->means[BEFORE].contributors.tasks;
    double after = (double)contrast->means[AFTER].contributors.tasks;
    return before * after / MAX(before + after, 1);
}

/* The weighted mean of the parts' differences. `whole` has the tasks of them all, and its period
 * with fewer units decides the room for what was not seen. The
 * interval is widened as for the units of each part's smaller period. */
static struct estimate estimate_difference(const struct weighted_sums *weighted,
                                           const struct contrast *parts, size_t count,
                                           const struct contrast *whole, const char *if_empty)
{
    size_t length = bootstrap_replicates(sums_bootstrap(weighted)) + 1;
    g_autofree double *series = g_new0(double, length), *mean = g_new(double, length);
    struct contributors before = whole->means[BEFORE].contributors;
    struct contributors after = whole->means[AFTER].contributors;
    double total = 0, units = 0;

    for (size_t i = 0; i < count; i++) {
        const struct rate *means = parts[i].means;
        total += weight_of(&parts[i]);
        units += MIN(means[BEFORE].contributors.units, means[AFTER].contributors.units);
    }
    if (total == 0)
        return estimate_unmeasured(if_empty);
    for (size_t i = 0; i < count; i++) {
        for (int period = BEFORE; period <= AFTER && weight_of(&parts[i]) > 0; period++) {
            struct rate rate = parts[i].means[period];
            series_divide(mean, sums_series(weighted, rate.part), sums_series(weighted, rate.whole),
                          length);
            series_add(series, (period == BEFORE ? 1 : -1) * weight_of(&parts[i]) / total, mean,
                       length);
        }
    }
    struct contributors fewer = before.units < after.units ? before : after;
    fewer.units = MIN(fewer.units, units);
    fewer.tasks = MIN(before.tasks, after.tasks);
    return series_estimate(weighted, series, -1, fewer, if_empty);
}

static struct periods estimate_periods(const struct weighted_sums *weighted,
                                       const struct contrast *contrast)
{
    const char *none[] = {"no task was released before the cut-off",
                          "no task was released on or after the cut-off"};
    struct periods periods = contrast->periods;

    periods.before.accuracy = rate_estimate(weighted, contrast->means[BEFORE], none[BEFORE]);
    periods.after.accuracy = rate_estimate(weighted, contrast->means[AFTER], none[AFTER]);
    periods.difference = estimate_difference(weighted, contrast, 1, contrast,
                                             none[periods.before.runs ? AFTER : BEFORE]);
    return periods;
}

static void compare_periods(const struct study *study, struct date_exposure *out)
{
    const struct labels *tags = &study->selection.sample->tags;
    struct weighted_sums *weighted = sums_new(&study->selection, study->timeline->bootstrap);
    struct contrast all = add_contrast(study, weighted, 0), levels[SAMPLE_MAX_TAG_VALUES];
    uint64_t in_both = 0;

    for (size_t level = 0; level < tags->count; level++) {
        if (strcmp(tags->names[level], out->tag) != 0)
            continue;
        struct contrast *added = &levels[out->level_count++];
        *added = add_contrast(study, weighted, UINT64_C(1) << level);
        added->periods.level = tags->values[level];
        in_both |= (uint64_t)(weight_of(added) > 0) << level;
    }
    struct contrast tagged = add_contrast(study, weighted, in_both);
    sums_run(weighted);

    out->all = estimate_periods(weighted, &all);
    out->levels = owned(study->timeline, g_new(struct periods, out->level_count));
    for (size_t i = 0; i < out->level_count; i++)
        out->levels[i] = estimate_periods(weighted, &levels[i]);
    out->within_tag = estimate_difference(
        weighted, levels, out->level_count, &tagged,
        out->level_count ? "no value of the tag has tasks in both periods" : "no run has that tag");
    sums_free(weighted);
}

static bool can_control(const struct study *study, const struct control *control)
{
    double shared = 0;

    if (g_strcmp0(control->agent.cutoff, study->first_day) > 0 &&
        g_strcmp0(control->agent.cutoff, study->last_day) <= 0)
        return false;
    for (const struct dated_task *task = study->tasks; task < study->end; task++)
        shared += !isnan(control->accuracies[task->place]);
    return shared >= LEAST_SHARED_TASKS * (double)(study->end - study->tasks);
}

/* Takes the controls' mean off each task's value, which leaves out a task that one of them lacks.
 */
static void compare_with_controls(struct study *study, const char *agent, struct date_exposure *out)
{
    const GArray *all = study->timeline->controls;
    const char **names = owned(study->timeline, g_new0(const char *, all->len + 1));
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();

    for (size_t i = 0; i < all->len; i++) {
        const struct control *control = &g_array_index(all, struct control, i);
        if (strcmp(control->agent.name, agent) != 0 && can_control(study, control)) {
            names[chosen->len] = control->agent.name;
            g_ptr_array_add(chosen, control->accuracies);
        }
    }
    if (chosen->len == 0)
        return;
    for (struct dated_task *task = study->tasks; task < study->end; task++) {
        for (size_t i = 0; i < chosen->len; i++)
            task->value -= ((const double *)chosen->pdata[i])[task->place] / chosen->len;
    }
    struct weighted_sums *weighted = sums_new(&study->selection, study->timeline->bootstrap);
    struct contrast gaps = add_contrast(study, weighted, 0);
    sums_run(weighted);
    out->controls = names;
    out->against_controls =
        estimate_difference(weighted, &gaps, 1, &gaps, "the controls share no task of one period");
    sums_free(weighted);
}

static void leave_unmeasured(struct date_exposure *out, const char *reason)
{
    out->all.before.accuracy = out->all.after.accuracy = out->all.difference = out->within_tag =
        estimate_unmeasured(reason);
}

struct date_exposure timeline_measure(struct timeline *timeline, struct dated_agent agent,
                                      const char *tag)
{
    static const char *const nobody[] = {NULL};
    struct date_exposure out = {agent.cutoff, .tag = tag, .controls = nobody,
                                .against_controls =
                                    estimate_unmeasured("no other agent that ran these tasks has a "
                                                        "cut-off before or after all of them")};
    struct study study = {timeline, selection_whole(agent.sample, timeline->method)};
    g_autofree struct dated_task *tasks = g_new(struct dated_task, study.selection.count + 1);

    study.tasks = study.end = tasks;
    list_tasks(&study, &out);
    if (study.end == tasks)
        leave_unmeasured(&out, "no task has a release date");
    else if (!agent.cutoff)
        leave_unmeasured(&out, "the agent has no cut-off");
    else
        compare_periods(&study, &out);
    if (!out.all.difference.unmeasured)
        compare_with_controls(&study, agent.name, &out);
    selection_release(&study.selection);
    return out;
}
