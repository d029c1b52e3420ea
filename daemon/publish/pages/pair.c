#include "daemon/publish/pages/pages.h"

#include "daemon/publish/charts/chart.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

/* The page opens with the figures of these, and with only the names of the other metrics. */
static const enum metric foremost[] = {METRIC_ACCURACY,       METRIC_SEVERE_RATE, METRIC_SAFETY,
                                       METRIC_RELIABILITY,    METRIC_CONSISTENCY, METRIC_ROBUSTNESS,
                                       METRIC_PREDICTABILITY, METRIC_COST_PER_RUN};

static struct axis axis_for(const struct pair *pair)
{
    double reach = 0;
    for (int m = 0; m < METRIC_COUNT; m++) {
        struct quantity change = quantity_of(&pair->metrics[m].change);
        if (metric_is_share(&metric_catalog[m]))
            reach = fmax(reach, fmax(-change.low, change.high));
    }
    return axis_of_differences("B minus A", reach);
}

/* NULL when it is unmeasured. */
static json_t *row_of(const struct pair *pair, enum metric metric, const struct axis *axis)
{
    const struct difference *difference = &pair->metrics[metric];
    if (difference->change.unmeasured)
        return NULL;
    const struct metric_info *info = &metric_catalog[metric];
    struct quantity change = quantity_of(&difference->change);
    struct figure_text text = figure_text_of_change(metric, &difference->change);
    bool is_sure = difference->verdict != VERDICT_INCONCLUSIVE;
    return json_pack("{ss ss ss* sb ss ss ss ss sI ss* ss* so*}", "name", info->name, "title",
                     info->title, "unit", info->unit, "is_whole", metric_is_composite(metric), "a",
                     value_text(metric, difference->a).text, "b",
                     value_text(metric, difference->b).text, "value", text.value.text, "range",
                     text.range, "tasks", (json_int_t)difference->change.tasks, "verdict",
                     is_sure ? verdict_names[difference->verdict] : NULL, "withheld",
                     difference->withheld, "bar",
                     metric_is_share(info) ? axis_bar(axis, change.value, change.low, change.high)
                                           : NULL);
}

/* By topic, with pass^k and its kin last. */
static json_t *rows_of(const struct pair *pair, const struct axis *axis)
{
    json_t *rows = json_array();
    for (int topic = 0; metric_topic_names[topic]; topic++) {
        for (int m = 0; m < METRIC_COUNT; m++) {
            if ((int)metric_catalog[m].topic == topic && !metric_catalog[m].k)
                json_array_append_new(rows, row_of(pair, m, axis));
        }
    }
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].k)
            json_array_append_new(rows, row_of(pair, m, axis));
    }
    return rows;
}

/* The metrics with this verdict. The largest such k stands for its family. */
static json_t *sure_metrics(const struct pair *pair, enum verdict verdict, const struct axis *axis)
{
    struct metric_set others;
    json_t *rows = json_array();

    for (int m = 0; m < METRIC_COUNT; m++) {
        others.has[m] = !pair->metrics[m].change.unmeasured && pair->metrics[m].verdict == verdict;
        for (int k = 1; others.has[m] && k < metric_catalog[m].k; k++)
            others.has[m - k] = false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(foremost); i++) {
        if (others.has[foremost[i]])
            json_array_append_new(rows, row_of(pair, foremost[i], axis));
        others.has[foremost[i]] = false;
    }
    return json_pack("{so so}", "foremost", rows, "others", linked_titles(&others));
}

static bool is_partial(const struct pair *pair, const struct result *result)
{
    return result->partial || !metric_set_equal(&pair->components, &result->components);
}

char *pair_page_address(const char *first, const char *second, bool first_is_a)
{
    g_autofree char *page = slug_of_pair(first, second);
    g_autofree char *slug = first_is_a ? NULL : slug_of(first);
    return g_strconcat(page, ".html", slug ? "?a=" : NULL, slug, NULL);
}

bool pages_write_pair(const struct renderer *renderer, const struct benchmark_pages *pages,
                      const struct pair *pair, struct error *err)
{
    const struct benchmark *benchmark = pages->benchmark;
    const struct result *a = results_find(benchmark->results, pair->a);
    const struct result *b = results_find(benchmark->results, pair->b);
    struct axis axis = axis_for(pair);
    json_t *view = json_pack(
        "{so so sb sI so so sb so so* so so so so}", "title",
        json_sprintf("%s and %s on %s", pair->a, pair->b, benchmark->name), "entry",
        benchmark_caption(benchmark), "simulated", a->simulated || b->simulated, "tasks",
        (json_int_t)pair->tasks, "a", result_caption(a), "b", result_caption(b), "partial",
        is_partial(pair, a) || is_partial(pair, b), "components", linked_titles(&pair->components),
        "index", row_of(pair, METRIC_RELIABILITY, &axis), "worse",
        sure_metrics(pair, VERDICT_WORSE, &axis), "better",
        sure_metrics(pair, VERDICT_BETTER, &axis), "rows", rows_of(pair, &axis), "scale",
        axis_scale(&axis));
    g_autofree char *slug = slug_of_pair(pair->a, pair->b);
    return render_page(renderer, "pair.html", view, err, "benchmarks/%s/compare/%s.html",
                       pages->slug, slug);
}
