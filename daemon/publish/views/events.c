#include "daemon/publish/views/events.h"

#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

enum { MOST_EVENTS = 6 };

/* NULL when the site does not show it. */
static const struct result *result_of(const struct index *index, const struct event *event)
{
    for (size_t b = 0; b < index->benchmark_count; b++) {
        if (g_str_equal(index->benchmarks[b].name, event->benchmark))
            return results_find(index->benchmarks[b].results, event->agent);
    }
    return NULL;
}

static json_t *event_view(const struct event *event, const struct result *result)
{
    bool has_verdict = event->verdict != VERDICT_INCONCLUSIVE && event->kind != EVENT_CRITICAL;
    json_t *moves = json_array();

    for (const struct metric_move *move = event->moves; move < event->moves + event->move_count; move++)
        json_array_append_new(moves, json_pack("{so ss ss}", "metric", metric_view(move->metric), "before",
                                               value_text(move->metric, move->before).text, "after",
                                               value_text(move->metric, move->after).text));
    return json_pack("{so ss ss sb ss* so}", "result", result_name(result), "at", event->created_at, "word",
                     has_verdict ? verdict_names[event->verdict] : event_kind_names[event->kind],
                     "is_critical", event->kind == EVENT_CRITICAL, "build", event->build, "moves", moves);
}

json_t *events_view(const struct index *index, struct events events)
{
    const struct event *end = events.items + events.count;
    json_t *views = json_array();
    int room_for_new = MOST_EVENTS;

    for (const struct event *event = events.items; event < end; event++)
        room_for_new -= event->kind != EVENT_NEW && !event->withdrawn_at;
    for (const struct event *event = events.items; event < end && json_array_size(views) < MOST_EVENTS; event++) {
        const struct result *result = event->withdrawn_at ? NULL : result_of(index, event);
        if (result && (event->kind != EVENT_NEW || room_for_new-- > 0))
            json_array_append_new(views, event_view(event, result));
    }
    return views;
}
