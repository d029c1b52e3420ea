#include "daemon/publish/pages/pages.h"

#include "daemon/base/texts.h"
#include "daemon/publish/charts/agents.h"
#include "daemon/publish/data/csv.h"
#include "daemon/publish/data/describe_preferences.h"
#include "daemon/publish/data/documents.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/diagnosis.h"
#include "daemon/publish/views/figure.h"
#include "daemon/publish/views/leaderboard.h"
#include "daemon/publish/views/preferences.h"
#include "daemon/publish/views/scorecard.h"
#include "daemon/publish/views/slices.h"

static json_t *heat_row(const struct result *result, const struct metric_set *shown)
{
    json_t *cells = json_array();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (shown->has[m])
            json_array_append_new(cells, figure_in(result->metrics, m));
    }
    return json_pack("{so so}", "result", result_caption(result), "cells", cells);
}

static json_t *heat_table(struct results results)
{
    json_t *topics = json_array(), *columns = json_array(), *rows = json_array();
    struct metric_set shown;

    for (int m = 0; m < METRIC_COUNT; m++) {
        shown.has[m] = metric_catalog[m].kind == KIND_CORE && results_count_measured(results, m);
        if (shown.has[m])
            json_array_append_new(columns, metric_view(m));
    }
    for (int t = 0; metric_topic_names[t]; t++) {
        int width = 0;
        for (int m = 0; m < METRIC_COUNT; m++)
            width += shown.has[m] && (int)metric_catalog[m].topic == t;
        if (width > 0)
            json_array_append_new(
                topics, json_pack("{ss si}", "name", metric_topic_names[t], "width", width));
    }
    for (size_t i = 0; i < results.count; i++)
        json_array_append_new(rows, heat_row(&results.items[i], &shown));
    return json_pack("{so so so so}", "topics", topics, "columns", columns, "rows", rows,
                     "unmeasured", scorecard_unmeasured_by_all(results));
}

static bool beats(const struct sure_leads *leads, const char *agent)
{
    return texts_contain(leads->over, agent) || texts_contain(leads->over_on_accuracy, agent);
}

static json_t *matrix_cell(const struct benchmark_pages *pages, size_t row, size_t column)
{
    if (row == column)
        return json_null();
    const struct result *a = &pages->benchmark->results.items[row];
    const struct result *b = &pages->benchmark->results.items[column];
    const struct sure_leads *leads = pages->comparisons.leads;
    g_autofree char *page = pair_page_address(a->agent, b->agent, row < column);
    return json_pack("{ss sb sb sb}", "page", page, "better", beats(&leads[row], b->agent), "worse",
                     beats(&leads[column], a->agent), "together",
                     result_place(a)->value > 0 && results_share_group(a, b));
}

static json_t *matrix_of(const struct benchmark_pages *pages)
{
    struct results results = pages->benchmark->results;
    size_t count = MIN(results.count, COMPARED_AGENTS);
    if (count < 2)
        return NULL;
    json_t *rows = json_array();
    for (size_t r = 0; r < count; r++) {
        json_t *cells = json_array();
        for (size_t c = 0; c < count; c++)
            json_array_append_new(cells, matrix_cell(pages, r, c));
        json_array_append_new(rows, json_pack("{so so}", "result",
                                              result_caption(&results.items[r]), "cells", cells));
    }
    return json_pack("{so sb sI}", "rows", rows, "by_accuracy", results_go_by_accuracy(results),
                     "left_out", (json_int_t)(results.count - count));
}

/* When a result last changed; NULL in a preview. */
static const char *last_change(const struct history *history)
{
    const char *latest = NULL;
    for (size_t i = 0; i < history->count; i++) {
        const char *at = history->results[i].points[history->results[i].count - 1].at;
        latest = g_strcmp0(at, latest) > 0 ? at : latest;
    }
    return latest;
}

static json_t *benchmark_view(const struct benchmark_pages *pages, GArray *const *tags)
{
    const struct benchmark *benchmark = pages->benchmark;
    struct results results = benchmark->results;
    return json_pack(
        "{ss so sb ss? so so* so so* so* so so* so}", "title", benchmark->name, "entry",
        benchmark_caption(benchmark), "simulated", results_count_simulated(results) > 0,
        "changed_at", last_change(&pages->history), "board", leaderboard_of(results, SIZE_MAX),
        "charts", charts_of_agents(results, &benchmark->trend.fit), "heat", heat_table(results),
        "repeats", charts_of_repeats(results), "matrix", matrix_of(pages), "slices",
        slices_across(results, tags), "preferences", preferences_view(&pages->preferences, results),
        "audit", audit_view(&pages->diagnosis));
}

static bool write_preferences(const struct renderer *renderer, const struct benchmark_pages *pages,
                              struct error *err)
{
    if (pages->preferences.votes == 0)
        return true;
    json_t *document = document_of_preferences();
    document_add_preferences(document, pages->benchmark->name, &pages->preferences);
    return render_json(renderer, document, err, "benchmarks/%s/preferences.json", pages->slug);
}

bool pages_write_benchmark(const struct renderer *renderer, const struct benchmark_pages *pages,
                           GArray *const *tags, struct error *err)
{
    const struct benchmark *benchmark = pages->benchmark;
    return render_json(renderer, document_of_comparisons(benchmark, &pages->comparisons), err,
                       "benchmarks/%s/comparisons.json", pages->slug) &&
           render_json(renderer, document_of_history(benchmark, &pages->history), err,
                       "benchmarks/%s/history.json", pages->slug) &&
           render_text(renderer, csv_of_history(&pages->history, benchmark->results), err,
                       "benchmarks/%s/history.csv", pages->slug) &&
           render_json(renderer, document_of_audit(benchmark, &pages->diagnosis), err,
                       "benchmarks/%s/audit.json", pages->slug) &&
           write_preferences(renderer, pages, err) &&
           render_page(renderer, "benchmark.html", benchmark_view(pages, tags), err,
                       "benchmarks/%s/index.html", pages->slug);
}
