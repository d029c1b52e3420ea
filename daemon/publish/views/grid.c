#include "daemon/publish/views/grid.h"

#include <glib.h>
#include <string.h>

#include "metrics/run.h"

enum { MOST_TASKS = 200, MOST_RUNS = 20, OPEN_TASKS = 3 };

enum habit { HABIT_FLAKY, HABIT_NEVER, HABIT_ALWAYS, HABIT_UNGRADED };
enum { HABIT_COUNT = HABIT_UNGRADED + 1 };
static const char *const habit_names[] = {"flaky", "never", "always", "ungraded"};

struct entry {
    json_t *task;
    enum habit habit;
    double lean; /* from an even split */
    size_t place;
};

static struct entry entry_of(json_t *task, size_t place)
{
    double runs = json_number_at(task, "runs"), successes = json_number_at(task, "successes");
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
    return (a->place > b->place) - (a->place < b->place);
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
        if (i < MOST_RUNS)
            json_array_append_new(runs, json_stringn(outcomes + i, 1));
        passed += outcomes[i] == 'P';
        counted += outcomes[i] != 'X';
    }
    json_t *strip =
        json_pack("{so sI sI sI}", "runs", runs, "passed", (json_int_t)passed, "counted",
                  (json_int_t)counted, "more", (json_int_t)(length - json_array_size(runs)));
    json_object_set_new(made, outcomes, strip);
    return strip;
}

static json_t *conditions_in(json_t *outcomes)
{
    json_t *conditions = json_array(), *by_condition;
    const char *task;
    for (const char *const *name = condition_names; *name; name++) {
        json_object_foreach (outcomes, task, by_condition) {
            if (json_object_get(by_condition, *name)) {
                json_array_append_new(conditions, json_string(*name));
                break;
            }
        }
    }
    return conditions;
}

static json_t *row_of(json_t *task, const json_t *outcomes, const json_t *conditions, json_t *made)
{
    const json_t *own = json_object_get(outcomes, json_text_at(task, "task"));
    json_t *strips = json_array(), *condition;
    size_t i;
    json_array_foreach (conditions, i, condition)
        json_array_append(strips, strip_of(made, json_text_at(own, json_string_value(condition))));
    return json_pack("{sO so}", "task", task, "strips", strips);
}

json_t *grid_of(const json_t *tasks, const json_t *evidence)
{
    size_t count = json_array_size(tasks), counts[HABIT_COUNT] = {0};
    if (count == 0)
        return NULL;
    g_autofree struct entry *entries = g_new(struct entry, count);
    for (size_t i = 0; i < count; i++) {
        entries[i] = entry_of(json_array_get(tasks, i), i);
        counts[entries[i].habit]++;
    }
    qsort(entries, count, sizeof *entries, compare_entries);

    json_t *outcomes = json_object_get(evidence, "outcomes");
    json_t *conditions = conditions_in(outcomes), *rows = json_array();
    json_auto_t *made = json_object();
    size_t shown = MIN(count, MOST_TASKS);
    for (size_t i = 0; i < shown; i++)
        json_array_append_new(rows, row_of(entries[i].task, outcomes, conditions, made));
    json_t *grid =
        json_pack("{so so sI sI sb}", "conditions", conditions, "rows", rows, "shown",
                  (json_int_t)shown, "left_out", (json_int_t)(count - shown), "is_single",
                  json_array_size(conditions) == 1 && counts[HABIT_UNGRADED] < count);
    for (int h = 0; h < HABIT_COUNT; h++)
        json_object_set_new(grid, habit_names[h], json_integer((json_int_t)counts[h]));
    return grid;
}

static bool takes(const json_t *trajectories, const char *action)
{
    for (size_t i = 0; i < json_array_size(trajectories); i++) {
        if (json_array_has_text(json_object_get(json_array_get(trajectories, i), "actions"),
                                action))
            return true;
    }
    return false;
}

/* Repeats of one action become one step. */
static json_t *steps_of(const json_t *actions, const json_t *others)
{
    json_t *steps = json_array();
    for (size_t i = 0, end; i < json_array_size(actions); i = end) {
        json_t *action = json_array_get(actions, i);
        for (end = i + 1; json_equal(action, json_array_get(actions, end));)
            end++;
        bool stands_out = json_array_size(others) > 0 && !takes(others, json_string_value(action));
        json_array_append_new(steps, json_pack("{sO sI sb}", "name", action, "times",
                                               (json_int_t)(end - i > 1 ? end - i : 0),
                                               "stands_out", stands_out));
    }
    return steps;
}

static json_t *side_of(const json_t *own, const json_t *others)
{
    json_t *side = json_array(), *trajectory;
    size_t i;
    json_array_foreach (own, i, trajectory) {
        const json_t *actions = json_object_get(trajectory, "actions");
        json_array_append_new(
            side,
            json_pack("{sO so sf}", "runs", json_object_get(trajectory, "runs"), "steps",
                      steps_of(actions, others), "more",
                      json_number_at(trajectory, "length") - (double)json_array_size(actions)));
    }
    return side;
}

/* NULL for a task that the method excludes. */
static json_t *stats_of(const json_t *tasks, const json_t *name)
{
    size_t i;
    json_t *task;
    json_array_foreach (tasks, i, task) {
        if (json_equal(json_object_get(task, "task"), name))
            return task;
    }
    return NULL;
}

json_t *grid_flaky_tasks(const json_t *tasks, const json_t *evidence)
{
    json_t *views = json_array(), *flaky;
    size_t i;
    json_array_foreach (json_object_get(evidence, "flaky"), i, flaky) {
        const json_t *passing = json_object_get(flaky, "passing");
        const json_t *failing = json_object_get(flaky, "failing");
        json_t *stats = stats_of(tasks, json_object_get(flaky, "task"));
        if (!stats || json_array_size(passing) + json_array_size(failing) == 0)
            continue;
        json_array_append_new(views, json_pack("{sO so so sb}", "task", stats, "passing",
                                               side_of(passing, failing), "failing",
                                               side_of(failing, passing), "is_open",
                                               json_array_size(views) < OPEN_TASKS));
    }
    return views;
}
