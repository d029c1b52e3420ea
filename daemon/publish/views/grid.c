#include "daemon/publish/views/grid.h"

#include <glib.h>
#include <string.h>

#include "daemon/analysis/figures/diagnosis.h"
#include "daemon/analysis/show/published.h"
#include "daemon/base/texts.h"
#include "metrics/diagnose/task_audit.h"
#include "metrics/order.h"

enum { MOST_TASKS = 200, OPEN_TASKS = 1 };

enum habit { HABIT_FLAKY, HABIT_NEVER, HABIT_ALWAYS, HABIT_UNGRADED };
enum { HABIT_COUNT = HABIT_UNGRADED + 1 };
static const char *const habit_names[] = {"flaky", "never", "always", "ungraded"};

struct entry {
    const struct task_stats *task;
    enum habit habit;
    double lean; /* from an even split */
    size_t place;
};

static struct entry entry_of(const struct task_stats *task, size_t place)
{
    double runs = (double)task->runs[CONDITION_BASELINE];
    double successes = (double)task->successes[CONDITION_BASELINE];
    if (!(runs > 0))
        return (struct entry){task, HABIT_UNGRADED, 0, place};
    enum habit habit = successes == 0      ? HABIT_NEVER
                       : successes == runs ? HABIT_ALWAYS
                                           : HABIT_FLAKY;
    return (struct entry){task, habit, fabs(2 * successes - runs) / runs, place};
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->habit != b->habit)
        return a->habit < b->habit ? -1 : 1;
    if (a->lean != b->lean)
        return a->lean < b->lean ? -1 : 1;
    return COMPARE(a->place, b->place);
}

/* Tasks often share a pattern of outcomes, so `made` keeps each for the next. */
static json_t *strip_of(json_t *made, const char *outcomes)
{
    if (!outcomes || !*outcomes)
        return json_null();
    if (json_object_get(made, outcomes))
        return json_object_get(made, outcomes);
    size_t length = strlen(outcomes), passed = 0, counted = 0;
    json_t *runs = json_array();
    for (size_t i = 0; i < length; i++) {
        if (i < OVERVIEW_GRID_RUNS)
            json_array_append_new(runs, json_stringn(outcomes + i, 1));
        passed += outcomes[i] == OUTCOME_PASSED;
        counted += outcomes[i] != OUTCOME_EXCLUDED && outcomes[i] != OUTCOME_PENDING;
    }
    json_t *strip =
        json_pack("{so sI sI sI}", "runs", runs, "passed", (json_int_t)passed, "counted",
                  (json_int_t)counted, "more", (json_int_t)(length - json_array_size(runs)));
    json_object_set_new(made, outcomes, strip);
    return strip;
}

/* Returns the names of those that it marks. */
static json_t *find_conditions(const struct run_overview *overview, bool occurs[CONDITION_COUNT])
{
    json_t *names = json_array();
    for (int c = 0; c < CONDITION_COUNT; c++) {
        occurs[c] = false;
        for (size_t i = 0; i < overview->task_count && !occurs[c]; i++)
            occurs[c] = overview->outcomes[i].letters[c] != NULL;
        if (occurs[c])
            json_array_append_new(names, json_string(condition_names[c]));
    }
    return names;
}

static int compare_to_outcomes(const void *task, const void *outcomes)
{
    return strcmp(task, ((const struct task_outcomes *)outcomes)->task);
}

static const struct task_outcomes *outcomes_of(const struct run_overview *overview,
                                               const char *task)
{
    return bsearch(task, overview->outcomes, overview->task_count, sizeof *overview->outcomes,
                   compare_to_outcomes);
}

/* A copy of a strip with `links`, which has the letter of each run and the key of each that is
 * published; or the strip itself when none is. */
static json_t *with_links(json_t *strip, const struct shown_run *const *cells)
{
    const json_t *letters = json_object_get(strip, "runs");
    json_auto_t *links = json_array();
    bool has_link = false;

    for (size_t i = 0; i < json_array_size(letters); i++) {
        has_link |= cells[i] != NULL;
        json_array_append_new(
            links, json_pack("{sO sI ss* ss*}", "letter", json_array_get(letters, i), "number",
                             (json_int_t)i + 1, "key", cells[i] ? cells[i]->key.text : NULL,
                             "outcome", cells[i] ? cells[i]->outcome : NULL));
    }
    if (!has_link)
        return json_incref(strip);
    json_t *linked = json_copy(strip);
    json_object_set(linked, "links", links);
    return linked;
}

/* The name of the task's page of two runs; NULL when it has none. */
static json_t *pair_of(const struct published_task *task)
{
    return task && task->passing
               ? json_sprintf("%s--vs--%s", task->passing->key.text, task->failing->key.text)
               : NULL;
}

static const struct published_task *published_task(const struct result_detail *detail,
                                                   const char *task)
{
    for (size_t i = 0; detail->published && i < detail->published->task_count; i++) {
        if (strcmp(detail->published->tasks[i].outcomes->task, task) == 0)
            return &detail->published->tasks[i];
    }
    return NULL;
}

static json_t *row_of(const char *task, const struct result_detail *detail,
                      const bool occurs[CONDITION_COUNT], json_t *made)
{
    const struct task_outcomes *own = outcomes_of(&detail->overview, task);
    const struct published_task *published = published_task(detail, task);
    json_t *strips = json_array();

    for (int c = 0; c < CONDITION_COUNT; c++) {
        if (!occurs[c])
            continue;
        json_t *strip = strip_of(made, own ? own->letters[c] : NULL);
        json_array_append_new(strips, published ? with_links(strip, published->cells[c])
                                                : json_incref(strip));
    }
    return json_pack("{ss so so*}", "task", task, "strips", strips, "pair", pair_of(published));
}

json_t *grid_paged_rows(const struct result_detail *detail)
{
    static const bool all[CONDITION_COUNT] = {true, true, true, true};
    json_auto_t *made = json_object();
    json_t *rows = json_array();

    for (const char *const *task = detail->diagnosis->paged_tasks; *task; task++)
        json_array_append_new(rows, outcomes_of(&detail->overview, *task)
                                        ? row_of(*task, detail, all, made)
                                        : json_null());
    return rows;
}

/* A new array of all the tasks, in the grid's order. */
static struct entry *sort_tasks(const struct assessment *breakdown)
{
    struct entry *entries = g_new(struct entry, breakdown->task_stats_count + 1);

    for (size_t i = 0; i < breakdown->task_stats_count; i++)
        entries[i] = entry_of(&breakdown->task_stats[i], i);
    qsort(entries, breakdown->task_stats_count, sizeof *entries, compare_entries);
    return entries;
}

struct published_runs *grid_tasks_to_publish(const struct result_detail *detail,
                                             struct arena *arena)
{
    g_autofree struct entry *entries = sort_tasks(&detail->breakdown);
    size_t shown = MIN(detail->breakdown.task_stats_count, MOST_TASKS);
    struct published_runs *published = ARENA_ARRAY(arena, struct published_runs, 1);

    published->tasks = ARENA_ARRAY(arena, struct published_task, shown);
    for (size_t i = 0; i < shown; i++) {
        const struct task_outcomes *own = outcomes_of(&detail->overview, entries[i].task->name);
        if (own)
            published->tasks[published->task_count++].outcomes = own;
    }
    return published;
}

json_t *grid_of(const struct result_detail *detail)
{
    size_t count = detail->breakdown.task_stats_count, counts[HABIT_COUNT] = {0};
    if (count == 0)
        return NULL;
    g_autofree struct entry *entries = sort_tasks(&detail->breakdown);
    for (size_t i = 0; i < count; i++)
        counts[entries[i].habit]++;

    bool occurs[CONDITION_COUNT];
    json_t *conditions = find_conditions(&detail->overview, occurs), *rows = json_array();
    json_auto_t *made = json_object();
    size_t shown = MIN(count, MOST_TASKS);
    g_autoptr(GHashTable) paged = task_set_new(detail->diagnosis->paged_tasks);
    for (size_t i = 0; i < shown; i++) {
        const char *task = entries[i].task->name;
        json_t *row = row_of(task, detail, occurs, made);
        json_object_set_new(row, "has_page", json_boolean(g_hash_table_contains(paged, task)));
        json_array_append_new(rows, row);
    }
    json_t *grid =
        json_pack("{so so sI sI sb}", "conditions", conditions, "rows", rows, "shown",
                  (json_int_t)shown, "left_out", (json_int_t)(count - shown), "is_single",
                  json_array_size(conditions) == 1 && counts[HABIT_UNGRADED] < count);
    json_object_set_new(grid, "has_links",
                        json_boolean(detail->published && detail->published->run_count > 0));
    for (int h = 0; h < HABIT_COUNT; h++)
        json_object_set_new(grid, habit_names[h], json_integer((json_int_t)counts[h]));
    return grid;
}

/* Repeats of one action become one step. */
static json_t *steps_of(const char *const *actions, const char *const *own_actions)
{
    json_t *steps = json_array();
    for (size_t i = 0, end; actions[i]; i = end) {
        for (end = i + 1; g_strcmp0(actions[i], actions[end]) == 0;)
            end++;
        json_array_append_new(steps,
                              json_pack("{ss sI sb}", "name", actions[i], "times",
                                        (json_int_t)(end - i > 1 ? end - i : 0), "stands_out",
                                        texts_contain(own_actions, actions[i])));
    }
    return steps;
}

static json_t *side_of(struct common_trajectories own)
{
    json_t *side = json_array();
    for (size_t i = 0; i < own.count; i++) {
        const struct common_trajectory *t = &own.items[i];
        json_array_append_new(side, json_pack("{sI so sI}", "runs", (json_int_t)t->runs, "steps",
                                              steps_of(t->actions, own.own_actions), "more",
                                              (json_int_t)(t->length - texts_count(t->actions))));
    }
    return side;
}

/* NULL for a task that the method excludes. */
static const struct task_stats *stats_of(const struct assessment *breakdown, const char *name)
{
    for (size_t i = 0; i < breakdown->task_stats_count; i++) {
        if (strcmp(breakdown->task_stats[i].name, name) == 0)
            return &breakdown->task_stats[i];
    }
    return NULL;
}

json_t *grid_flaky_tasks(const struct result_detail *detail)
{
    json_t *views = json_array();
    for (size_t i = 0; i < detail->overview.flaky_count; i++) {
        const struct flaky_task *flaky = &detail->overview.flaky[i];
        const struct task_stats *stats = stats_of(&detail->breakdown, flaky->task);
        if (!stats || flaky->passing.count + flaky->failing.count == 0)
            continue;
        json_array_append_new(views,
                              json_pack("{ss so* sI sI so so sb}", "task", flaky->task, "pair",
                                        pair_of(published_task(detail, flaky->task)), "runs",
                                        (json_int_t)stats->runs[CONDITION_BASELINE], "successes",
                                        (json_int_t)stats->successes[CONDITION_BASELINE], "passing",
                                        side_of(flaky->passing), "failing", side_of(flaky->failing),
                                        "is_open", json_array_size(views) < OPEN_TASKS));
    }
    return views;
}
