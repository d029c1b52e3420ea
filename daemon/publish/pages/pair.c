#include "daemon/publish/pages/pages.h"

#include "daemon/publish/charts/axis.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/figure.h"

static struct axis axis_for(const json_t *pair)
{
    double reach = 0;
    const char *name;
    json_t *change;
    json_object_foreach (json_object_get(pair, "metrics"), name, change)
        reach = fmax(reach, fmax(-json_number_at(change, "low"), json_number_at(change, "high")));
    return axis_of_differences("B minus A", reach);
}

static json_t *row_of(const json_t *pair, enum metric metric, const struct axis *axis)
{
    json_t *change = estimate_in(pair, metric);
    if (!change)
        return NULL;
    const struct metric_info *info = &metric_catalog[metric];
    json_t *bar = axis_bar(axis, json_number_at(change, "difference"),
                           json_number_at(change, "low"), json_number_at(change, "high"));
    return json_pack("{ss ss sb sO sb sb so}", "name", info->name, "title", info->title, "is_part",
                     info->kind == KIND_CORE, "change", change, "better",
                     json_says(change, "verdict", "better"), "worse",
                     json_says(change, "verdict", "worse"), "bar", bar);
}

/* The index and accuracy, then each dimension with its metrics. */
static json_t *rows_of(const json_t *pair, const struct axis *axis)
{
    json_t *rows = json_array();
    json_array_append_new(rows, row_of(pair, METRIC_RELIABILITY, axis));
    json_array_append_new(rows, row_of(pair, METRIC_ACCURACY, axis));
    for (enum metric_topic topic = TOPIC_CONSISTENCY; topic <= TOPIC_SAFETY; topic++) {
        for (int m = 0; m < METRIC_COUNT; m++) {
            if (metric_catalog[m].topic == topic)
                json_array_append_new(rows, row_of(pair, m, axis));
        }
    }
    return rows;
}

static bool is_partial(const json_t *pair, const json_t *result)
{
    return json_true_at(result, "partial") ||
           !json_equal(json_object_get(pair, "components"), json_object_get(result, "components"));
}

bool pages_write_pair(const struct renderer *renderer, const struct benchmark *benchmark,
                      json_t *pair, struct error *err)
{
    const char *a_name = json_text_at(pair, "a"), *b_name = json_text_at(pair, "b");
    json_t *a = benchmark_result(benchmark, a_name), *b = benchmark_result(benchmark, b_name);
    json_auto_t *both = json_pack("[O? O?]", a, b);
    struct axis axis = axis_for(pair);
    json_t *view =
        json_pack("{so sO sb sO sO? sO? sb so so* so so}", "title",
                  json_sprintf("%s and %s on %s", a_name, b_name, benchmark->name), "entry",
                  benchmark->entry, "simulated", any_simulated(both), "pair", pair, "a", a, "b", b,
                  "partial", is_partial(pair, a) || is_partial(pair, b), "components",
                  metric_titles(json_object_get(pair, "components")), "index",
                  row_of(pair, METRIC_RELIABILITY, &axis), "rows", rows_of(pair, &axis), "scale",
                  axis_scale(&axis));
    g_autofree char *slug = slug_of_pair(a_name, b_name);
    return render_page(renderer, "pair.html", view, err, "benchmarks/%s/compare/%s.html",
                       benchmark->slug, slug);
}
