/* The layouts of builds and events. */
#include "daemon/analysis/figures/builds.h"
#include "daemon/analysis/stored/layouts.h"

static void layout_metric(struct codec *row, enum metric *metric)
{
    const char *name = metric_catalog[*metric].name;
    codec_text(row, &name);
    if (codec_is_reading(row) && name)
        metric_find(name, metric);
}

/* An array of rows that the struct holds in place, with room for `most`. */
static void layout_rows_in_place(struct codec *row, codec_layout *layout, void *items,
                                 size_t item_size, size_t *count, size_t most)
{
    struct codec array = codec_open_rows(row);
    if (codec_is_reading(row))
        *count = MIN(array.count, most);
    for (size_t i = 0; i < *count; i++)
        codec_row(&array, layout, (char *)items + i * item_size);
    codec_close(&array);
}
#define ROWS_IN_PLACE(row, layout, items, count) \
    layout_rows_in_place(row, layout, items, sizeof *(items), count, G_N_ELEMENTS(items))

static void layout_move(struct codec *row, void *item)
{
    struct metric_move *move = item;
    layout_metric(row, &move->metric);
    codec_enum(row, &move->verdict, verdict_names);
    codec_bool(row, &move->gradual);
    codec_real(row, &move->before);
    codec_real(row, &move->after);
    codec_real(row, &move->low);
    codec_real(row, &move->high);
    codec_count(row, &move->tasks);
}

static void layout_task_change(struct codec *row, void *item)
{
    struct task_change *task = item;
    codec_text(row, &task->task);
    layout_metric(row, &task->metric);
    codec_real(row, &task->before);
    codec_real(row, &task->after);
}

static void layout_drift(struct codec *row, void *item)
{
    struct drift *drift = item;
    codec_real(row, &drift->worse);
    codec_real(row, &drift->better);
}

static void layout_change(struct codec *row, struct build_change *change)
{
    codec_enum(row, &change->verdict, verdict_names);
    codec_count(row, &change->compared_builds);
    codec_count(row, &change->critical_runs);
    ROWS_IN_PLACE(row, layout_move, change->moves, &change->move_count);
    ROWS_IN_PLACE(row, layout_task_change, change->tasks, &change->task_count);
    codec_count(row, &change->state.reference_builds);
    ROWS_IN_PLACE(row, layout_drift, change->state.drifts, &(size_t){WATCHED_COUNT});
}

void layout_build(struct codec *row, void *item)
{
    static const char *const progress_names[] = {[BUILD_STARTED] = "started",
                                                 [BUILD_HALF_DONE] = "half done",
                                                 [BUILD_COMPLETE] = "complete",
                                                 NULL};
    struct build *build = item;
    struct metric_set watched = metric_set_watched();

    codec_text(row, &build->name);
    codec_enum(row, &build->kind, build_kind_names);
    codec_text(row, &build->started_at);
    codec_text(row, &build->ended_at);
    codec_count(row, &build->runs);
    codec_text(row, &build->key);
    codec_count(row, &build->tasks);
    layout_metric_set(row, &build->components);
    codec_bool(row, &build->partial);
    codec_text(row, &build->unranked);
    layout_figures(row, build->metrics, &watched);
    codec_enum(row, &build->progress, progress_names);
    layout_change(row, &build->change);
}

void layout_builds(struct codec *row, void *item)
{
    struct builds *builds = item;
    CODEC_ROWS(row, layout_build, builds->items, builds->count);
}

void layout_event(struct codec *row, void *item)
{
    struct event *event = item;
    codec_integer(row, &event->number);
    codec_text(row, &event->id);
    codec_text(row, &event->created_at);
    codec_text(row, &event->withdrawn_at);
    codec_enum(row, &event->kind, event_kind_names);
    codec_enum(row, &event->verdict, verdict_names);
    codec_text(row, &event->benchmark);
    codec_text(row, &event->agent);
    codec_text(row, &event->build);
    codec_text(row, &event->title);
    codec_text(row, &event->summary);
    ROWS_IN_PLACE(row, layout_move, event->moves, &event->move_count);
}

void layout_events(struct codec *row, void *item)
{
    struct events *events = item;
    CODEC_ROWS(row, layout_event, events->items, events->count);
}
