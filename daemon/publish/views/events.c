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

    for (const struct metric_move *move = event->moves; move < event->moves + event->move_count;
         move++)
        json_array_append_new(moves,
                              json_pack("{so ss ss}", "metric", metric_view(move->metric), "before",
                                        value_text(move->metric, move->before).text, "after",
                                        value_text(move->metric, move->after).text));
    return json_pack(
        "{so ss ss sb ss* so}", "result", result_name(result), "at", event->created_at, "word",
        has_verdict ? verdict_names[event->verdict] : event_kind_names[event->kind], "is_critical",
        event->kind == EVENT_CRITICAL, "build", event->build, "moves", moves);
}

/* Changes are chosen first, and new agents last. */
static int precedence_of(const struct event *event)
{
    return event->move_count > 0 ? 0 : event->kind != EVENT_NEW ? 1 : 2;
}

json_t *events_view(const struct index *index, struct events events)
{
    g_autofree const struct result **chosen = g_new0(const struct result *, events.count + 1);
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    json_t *views = json_array();

    for (int precedence = 0; precedence < 3; precedence++) {
        for (size_t i = 0; i < events.count && g_hash_table_size(results) < MOST_EVENTS; i++) {
            const struct event *event = &events.items[i];
            bool is_due = precedence_of(event) == precedence && !event->withdrawn_at;
            const struct result *result = is_due ? result_of(index, event) : NULL;
            if (result && g_hash_table_add(results, (void *)result))
                chosen[i] = result;
        }
    }
    for (size_t i = 0; i < events.count; i++) {
        if (chosen[i])
            json_array_append_new(views, event_view(&events.items[i], chosen[i]));
    }
    return views;
}
