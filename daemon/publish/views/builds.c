#include "daemon/publish/views/builds.h"

#include "daemon/analysis/builds/event_text.h"
#include "daemon/publish/charts/builds.h"
#include "daemon/publish/views/figure.h"

enum { MOST_ROWS = 8, MOST_CHANGES = 5, MOST_CHARTED = 200 };

static json_t *row_of(const struct build *build)
{
    enum verdict verdict = build->change.verdict;
    return json_pack("{ss ss sI sI sb sb ss* so so* ss* sI}", "name", build->name, "ended_at",
                     build->ended_at, "tasks", (json_int_t)build->tasks, "runs",
                     (json_int_t)build->runs, "incomplete", build->progress != BUILD_COMPLETE,
                     "partial", build->partial, "unranked", build->unranked, "accuracy",
                     figure_in(build->metrics, METRIC_ACCURACY), "reliability",
                     build->unranked ? NULL : figure_in(build->metrics, METRIC_RELIABILITY),
                     "change", verdict == VERDICT_INCONCLUSIVE ? NULL : verdict_names[verdict],
                     "critical_runs", (json_int_t)build->change.critical_runs);
}

static json_t *change_of(const struct build *build)
{
    const struct build_change *change = &build->change;
    g_autoptr(Arena) arena = arena_new();
    json_t *moves = json_array(), *tasks = json_array();

    for (size_t i = 0; i < change->move_count; i++)
        json_array_append_new(moves, linked_text(metric_move_text(&change->moves[i], arena)));
    for (size_t i = 0; i < change->task_count; i++) {
        const struct task_change *task = &change->tasks[i];
        json_array_append_new(tasks, json_pack("{ss so so so}", "task", task->task, "metric",
                                               metric_view(task->metric), "before",
                                               json_number_or_null(task->before), "after",
                                               json_number_or_null(task->after)));
    }
    return json_pack("{ss ss ss sI so so}", "name", build->name, "ended_at", build->ended_at,
                     "change", verdict_names[change->verdict], "compared",
                     (json_int_t)change->compared_builds, "moves", moves, "tasks", tasks);
}

/* The last build's change; with none, `earlier` is the latest one before it. */
static json_t *last_of(struct builds builds)
{
    const struct build *last = &builds.items[builds.count - 1], *changed = last;
    while (changed > builds.items && changed->change.verdict == VERDICT_INCONCLUSIVE)
        changed--;
    json_t *change = changed->change.verdict == VERDICT_INCONCLUSIVE ? NULL : change_of(changed);
    return json_pack("{ss sb sb sI so*}", "name", last->name, "incomplete",
                     last->progress != BUILD_COMPLETE, "compared", last->change.compared_builds > 0,
                     "critical_runs", (json_int_t)last->change.critical_runs,
                     changed == last ? "change" : "earlier", change);
}

json_t *builds_view(struct builds builds)
{
    if (builds.count < 2)
        return NULL;
    size_t charted = MIN(builds.count, MOST_CHARTED);
    json_t *rows = json_array(), *changes = json_array();

    for (size_t i = builds.count; i-- > 0;) {
        const struct build *build = &builds.items[i];
        if (json_array_size(rows) < MOST_ROWS)
            json_array_append_new(rows, row_of(build));
        if (build->change.verdict != VERDICT_INCONCLUSIVE &&
            json_array_size(changes) < MOST_CHANGES)
            json_array_append_new(changes, change_of(build));
    }
    return json_pack(
        "{sI so so* so so}", "count", (json_int_t)builds.count, "last", last_of(builds), "chart",
        chart_of_builds((struct builds){builds.items + builds.count - charted, charted}), "rows",
        rows, "changes", changes);
}
