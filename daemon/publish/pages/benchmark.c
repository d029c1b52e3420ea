#include "daemon/publish/pages/pages.h"

#include "daemon/analysis/compute/standings.h"
#include "daemon/publish/charts/agents.h"
#include "daemon/publish/data/csv.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/figure.h"
#include "daemon/publish/views/leaderboard.h"
#include "daemon/publish/views/scorecard.h"
#include "daemon/publish/views/slices.h"

static void add_heat_column(json_t *heat, const json_t *results, enum metric metric)
{
    const char *topic = metric_topic_names[metric_catalog[metric].topic];
    json_t *topics = json_array_at(heat, "topics");
    json_t *last = json_array_get(topics, json_array_size(topics) - 1);
    if (json_says(last, "name", topic))
        json_object_set_new(last, "width", json_real(json_number_at(last, "width") + 1));
    else
        json_array_append_new(topics, json_pack("{ss sf}", "name", topic, "width", 1.0));
    json_array_append_new(json_array_at(heat, "columns"), metric_view(metric));

    size_t i;
    json_t *result;
    json_array_foreach (results, i, result)
        json_array_append_new(
            json_array_at(json_array_get(json_object_get(heat, "rows"), i), "cells"),
            figure_in(result, metric));
}

static json_t *heat_table(const json_t *results)
{
    json_t *heat = json_object(), *result;
    size_t i;
    json_array_foreach (results, i, result)
        json_array_append_new(json_array_at(heat, "rows"), json_pack("{sO}", "result", result));
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].kind != KIND_CORE)
            continue;
        if (any_has(results, m))
            add_heat_column(heat, results, m);
        else
            json_object_set_new(json_object_at(heat, "unmeasured"), metric_catalog[m].name,
                                json_string(""));
    }
    json_object_set_new(heat, "unmeasured", scorecard_unmeasured(heat));
    return heat;
}

static bool beats(const struct benchmark *benchmark, const char *a, const char *b)
{
    const json_t *winners = json_object_get(benchmark->comparisons, "surely_better");
    return json_array_has_text(json_object_get(winners, a), b);
}

static json_t *matrix_cell(const struct benchmark *benchmark, const json_t *published,
                           const json_t *row, const json_t *column)
{
    if (row == column)
        return json_null();
    const char *a = json_text_at(row, "agent"), *b = json_text_at(column, "agent");
    g_autofree char *slug = slug_of_pair(a, b);
    bool together = json_number_at(json_object_get(row, "rank"), "group") ==
                    json_number_at(json_object_get(column, "rank"), "group");
    return json_pack("{ss* sb sb sb}", "slug", json_object_get(published, slug) ? slug : NULL,
                     "better", beats(benchmark, a, b), "worse", beats(benchmark, b, a), "together",
                     together);
}

static json_t *matrix_of(const struct benchmark *benchmark)
{
    json_auto_t *published = json_object();
    size_t p;
    json_t *pair;
    json_array_foreach (json_object_get(benchmark->comparisons, "pairs"), p, pair) {
        g_autofree char *slug = slug_of_pair(json_text_at(pair, "a"), json_text_at(pair, "b"));
        json_object_set_new(published, slug, json_true());
    }
    size_t all = json_array_size(benchmark->results), count = MIN(all, STANDINGS_COMPARED);
    if (count < 2)
        return NULL;
    json_t *rows = json_array();
    for (size_t r = 0; r < count; r++) {
        json_t *result = json_array_get(benchmark->results, r), *cells = json_array();
        for (size_t c = 0; c < count; c++)
            json_array_append_new(cells, matrix_cell(benchmark, published, result,
                                                     json_array_get(benchmark->results, c)));
        json_array_append_new(rows, json_pack("{sO so so}", "result", result, "letter",
                                              json_sprintf("%c", (int)('A' + r)), "cells", cells));
    }
    return json_pack("{so sI}", "rows", rows, "left_out", (json_int_t)(all - count));
}

/* When a result last changed; NULL in a preview. */
static const char *last_change(const struct benchmark *benchmark)
{
    const char *latest = NULL, *agent;
    json_t *points;
    json_object_foreach (benchmark->history, agent, points) {
        const char *at = json_text_at(json_array_get(points, json_array_size(points) - 1), "at");
        latest = g_strcmp0(at, latest) > 0 ? at : latest;
    }
    return latest;
}

static json_t *benchmark_view(const struct benchmark *benchmark, const json_t *slices)
{
    const json_t *results = benchmark->results;
    return json_pack("{ss sO sb ss? so so* so so* so* so}", "title", benchmark->name, "entry",
                     benchmark->entry, "simulated", any_simulated(results), "changed_at",
                     last_change(benchmark), "board", leaderboard_of(results), "charts",
                     charts_of_agents(results, json_object_get(benchmark->entry, "trend")), "heat",
                     heat_table(results), "repeats", charts_of_repeats(results), "matrix",
                     matrix_of(benchmark), "slices", slices_across(results, slices));
}

/* What each of a benchmark's documents starts with. */
static json_t *document_of(const struct benchmark *benchmark)
{
    json_t *simulated = json_array(), *result;
    size_t i;
    json_array_foreach (benchmark->results, i, result) {
        if (json_true_at(result, "simulated"))
            json_array_append(simulated, json_object_get(result, "agent"));
    }
    return json_pack("{si ss so sO?}", "schema_version", 1, "benchmark", benchmark->name,
                     "simulated_agents", simulated, "adjustments",
                     json_object_get(benchmark->entry, "adjustments"));
}

bool pages_write_benchmark(const struct renderer *renderer, const struct benchmark *benchmark,
                           const json_t *slices, struct error *err)
{
    const char *slug = benchmark->slug;
    json_auto_t *comparisons = document_of(benchmark);
    json_auto_t *history = document_of(benchmark);
    json_object_update(comparisons, benchmark->comparisons);
    json_object_set(history, "history", benchmark->history);
    return render_json(renderer, json_incref(comparisons), err, "benchmarks/%s/comparisons.json",
                       slug) &&
           render_json(renderer, json_incref(history), err, "benchmarks/%s/history.json", slug) &&
           render_text(renderer, csv_of_history(benchmark->history, benchmark->results), err,
                       "benchmarks/%s/history.csv", slug) &&
           render_page(renderer, "benchmark.html", benchmark_view(benchmark, slices), err,
                       "benchmarks/%s/index.html", slug);
}
