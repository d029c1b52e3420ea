#include "daemon/publish/data/describe_builds.h"

#include "daemon/publish/data/describe.h"

static const char *change_name(enum verdict verdict)
{
    return verdict == VERDICT_INCONCLUSIVE ? NULL : verdict_names[verdict];
}

static json_t *describe_moves(const struct metric_move *moves, size_t count)
{
    json_t *described = json_array();
    for (const struct metric_move *move = moves; move < moves + count; move++)
        json_array_append_new(
            described,
            json_pack("{ss ss sb so so so so sI}", "metric", metric_catalog[move->metric].name,
                      "change", verdict_names[move->verdict], "gradual", move->gradual, "before",
                      json_number_or_null(move->before), "after", json_number_or_null(move->after),
                      "low", json_number_or_null(move->low), "high",
                      json_number_or_null(move->high), "tasks", (json_int_t)move->tasks));
    return described;
}

static json_t *describe_moved_tasks(const struct build_change *change)
{
    json_t *described = json_array();
    for (size_t i = 0; i < change->task_count; i++) {
        const struct task_change *task = &change->tasks[i];
        json_array_append_new(described, json_pack("{ss ss so so}", "task", task->task, "metric",
                                                   metric_catalog[task->metric].name, "before",
                                                   json_number_or_null(task->before), "after",
                                                   json_number_or_null(task->after)));
    }
    return described;
}

static json_t *describe_watched(const struct build *build)
{
    json_t *metrics = json_object();
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        const struct estimate *figure = &build->metrics[watched_metrics[i]];
        if (!figure->unmeasured)
            json_object_set_new(metrics, metric_catalog[watched_metrics[i]].name,
                                describe_estimate(figure));
    }
    return metrics;
}

static json_t *describe_build(const struct build *build)
{
    const struct build_change *change = &build->change;
    return json_pack(
        "{ss ss ss ss sI sI sb so so sb ss? ss? sI so so sI}", "build", build->name, "kind",
        build_kind_names[build->kind], "started_at", build->started_at, "ended_at", build->ended_at,
        "runs", (json_int_t)build->runs, "tasks", (json_int_t)build->tasks, "complete",
        build->progress == BUILD_COMPLETE, "metrics", describe_watched(build), "components",
        describe_metric_set(&build->components), "partial", build->partial, "unranked",
        build->unranked, "change", change_name(change->verdict), "compared_builds",
        (json_int_t)change->compared_builds, "moves",
        describe_moves(change->moves, change->move_count), "moved_tasks",
        describe_moved_tasks(change), "critical_runs", (json_int_t)change->critical_runs);
}

json_t *describe_builds(struct builds builds)
{
    json_t *described = json_array();
    for (size_t i = 0; i < builds.count; i++)
        json_array_append_new(described, describe_build(&builds.items[i]));
    return described;
}

json_t *describe_event(const struct event *event)
{
    return json_pack("{ss ss ss ss? ss ss ss? ss ss so}", "id", event->id, "created_at",
                     event->created_at, "kind", event_kind_names[event->kind], "change",
                     change_name(event->verdict), "agent", event->agent, "benchmark",
                     event->benchmark, "build", event->build, "title", event->title, "summary",
                     event->summary, "moves", describe_moves(event->moves, event->move_count));
}
