#include "daemon/publish/pages/feed.h"

#include "daemon/base/digest.h"
#include "daemon/publish/views/figure.h"

enum { MOST_ENTRIES = 100 };

static json_t *event_at(const struct result *result, const struct history_point *point,
                        enum metric metric)
{
    struct metric_set full = metric_set_components();
    bool partial = metric_set_equal(&point->components, &result->components)
                       ? result->partial
                       : metric_set_size(&point->components) < metric_set_size(&full);
    json_t *figure = figure_in(point->metrics, metric);
    json_object_del(figure, "bar");
    return json_pack("{sI ss ss sb ss sI so ss so sb}", "snapshot", (json_int_t)point->snapshot,
                     "agent", result->agent, "benchmark", result->benchmark, "simulated",
                     result->simulated, "at", point->at, "tasks", (json_int_t)point->tasks,
                     "adjustments", json_texts(point->adjustments), "metric",
                     metric_catalog[metric].name, "figure", figure, "partial",
                     partial && metric == METRIC_RELIABILITY);
}

static void add_change(json_t *events, const struct result *result,
                       const struct history_point *from, const struct history_point *to,
                       enum metric metric)
{
    json_t *event = event_at(result, to, metric);
    json_object_set_new(event, "before", event_at(result, from, metric));
    json_object_set_new(event, "rose",
                        json_boolean(to->metrics[metric].value > from->metrics[metric].value));
    json_array_append_new(events, event);
}

/* A change is significant when the new interval clears that of any point since the last change.
 * Looking only at the point before would miss a slow drift. */
static void add_changes(json_t *events, const struct result *result, struct result_history history,
                        enum metric metric)
{
    const struct history_point *highest = NULL,
                               *lowest = NULL; /* by their lower and their upper ends */
    for (size_t i = 0; i < history.count; i++) {
        const struct history_point *point = &history.points[i], *from = NULL;
        if (point->metrics[metric].unmeasured)
            continue;
        double low = point->metrics[metric].low, high = point->metrics[metric].high;
        bool continues = highest && history_points_are_comparable(highest, point, metric);
        if (continues && high < highest->metrics[metric].low)
            from = highest;
        else if (continues && low > lowest->metrics[metric].high)
            from = lowest;
        if (from)
            add_change(events, result, from, point, metric);
        if (!continues || from || low >= highest->metrics[metric].low)
            highest = point;
        if (!continues || from || high <= lowest->metrics[metric].high)
            lowest = point;
    }
}

static int compare_newest_first(const void *left, const void *right)
{
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    double later = json_number_at(b, "snapshot") - json_number_at(a, "snapshot");
    return (later > 0) - (later < 0);
}

static json_t *latest_of(const json_t *events)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(events); i++)
        g_ptr_array_add(sorted, json_array_get(events, i));
    g_ptr_array_sort(sorted, compare_newest_first);
    json_t *latest = json_array();
    for (size_t i = 0; i < MIN(sorted->len, MOST_ENTRIES); i++)
        json_array_append(latest, sorted->pdata[i]);
    return latest;
}

void feed_gather(const struct benchmark_pages *pages, json_t *events)
{
    static const enum metric watched[] = {METRIC_RELIABILITY, METRIC_ACCURACY, METRIC_SAFETY};
    json_auto_t *all = json_array();
    for (size_t i = 0; i < pages->benchmark->results.count; i++) {
        const struct result *result = &pages->benchmark->results.items[i];
        struct result_history history = history_of_agent(&pages->history, result->agent);
        const struct history_point *first = history.points;
        if (history.count == 0)
            continue;
        bool has_index = !first->metrics[METRIC_RELIABILITY].unmeasured;
        json_array_append_new(
            all, event_at(result, first, has_index ? METRIC_RELIABILITY : METRIC_ACCURACY));
        for (size_t w = 0; w < G_N_ELEMENTS(watched); w++)
            add_changes(all, result, history, watched[w]);
    }
    json_auto_t *latest = latest_of(all);
    json_array_extend(events, latest);
}

/* A UUID of version 8, which leaves its bits to the maker. Takes over `identity`. */
static json_t *uuid_of(json_t *identity)
{
    g_autofree char *d = digest_json(identity);
    json_decref(identity);
    return json_sprintf("%.8s-%.4s-8%.3s-8%.3s-%.12s", d, d + 8, d + 13, d + 17, d + 20);
}

/* An agent is new once, even when thinning the history moves its first point. */
static json_t *entry_of(const json_t *event, const char *site)
{
    json_t *identity = json_pack("[s O O]", site, json_object_get(event, "benchmark"),
                                 json_object_get(event, "agent"));
    if (json_object_get(event, "before")) {
        json_array_append(identity, json_object_get(event, "metric"));
        json_array_append(identity, json_object_get(event, "at"));
        json_array_append(identity, json_object_get(event, "snapshot"));
    }
    return json_pack("{so sO}", "id", uuid_of(identity), "event", event);
}

bool feed_write(const struct renderer *renderer, const json_t *events, struct error *err)
{
    const char *site = renderer->url ?: renderer->title;
    json_auto_t *latest = latest_of(events);
    json_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(latest); i++)
        json_array_append_new(entries, entry_of(json_array_get(latest, i), site));
    const char *updated = json_text_at(json_array_get(latest, 0), "at");
    json_t *view = json_pack("{so ss? so}", "id", uuid_of(json_string(site)), "updated",
                             updated ? updated : renderer->index->generated_at, "entries", entries);
    return render_page(renderer, "feed.xml", view, err, "feed.xml");
}
