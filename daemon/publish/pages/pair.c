#include "daemon/publish/pages/pages.h"

#include "daemon/publish/charts/chart.h"
#include "daemon/publish/data/describe.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

static struct axis axis_for(const struct pair *pair)
{
    double reach = 0;
    for (int m = 0; m < METRIC_COUNT; m++) {
        struct quantity change = quantity_of(&pair->metrics[m].change);
        reach = fmax(reach, fmax(-change.low, change.high));
    }
    return axis_of_differences("B minus A", reach);
}

static json_t *row_of(const struct pair *pair, enum metric metric, const struct axis *axis)
{
    const struct difference *difference = &pair->metrics[metric];
    if (difference->change.unmeasured)
        return NULL;
    const struct metric_info *info = &metric_catalog[metric];
    struct quantity change = quantity_of(&difference->change);
    return json_pack("{ss ss sb so sb sb so}", "name", info->name, "title", info->title, "is_part",
                     info->kind == KIND_CORE, "change", describe_difference(difference), "better",
                     difference->verdict == VERDICT_BETTER, "worse",
                     difference->verdict == VERDICT_WORSE, "bar",
                     axis_bar(axis, change.value, change.low, change.high));
}

/* The index and accuracy, then each dimension with its metrics. */
static json_t *rows_of(const struct pair *pair, const struct axis *axis)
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

static bool is_partial(const struct pair *pair, const struct result *result)
{
    return result->partial || !metric_set_equal(&pair->components, &result->components);
}

bool pages_write_pair(const struct renderer *renderer, const struct benchmark_pages *pages,
                      const struct pair *pair, struct error *err)
{
    const struct benchmark *benchmark = pages->benchmark;
    const struct result *a = results_find(benchmark->results, pair->a);
    const struct result *b = results_find(benchmark->results, pair->b);
    struct axis axis = axis_for(pair);
    json_t *view = json_pack(
        "{so so sb sI ss? so so sb so so* so so}", "title",
        json_sprintf("%s and %s on %s", pair->a, pair->b, benchmark->name), "entry",
        benchmark_caption(benchmark), "simulated", a->simulated || b->simulated, "tasks",
        (json_int_t)pair->tasks, "withheld", pair->withheld, "a", result_caption(a), "b",
        result_caption(b), "partial", is_partial(pair, a) || is_partial(pair, b), "components",
        linked_titles(&pair->components), "index", row_of(pair, METRIC_RELIABILITY, &axis), "rows",
        rows_of(pair, &axis), "scale", axis_scale(&axis));
    g_autofree char *slug = slug_of_pair(pair->a, pair->b);
    return render_page(renderer, "pair.html", view, err, "benchmarks/%s/compare/%s.html",
                       pages->slug, slug);
}
