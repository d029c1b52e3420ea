#include "daemon/publish/pages/pages.h"

#include "daemon/base/texts.h"
#include "daemon/publish/charts/agents.h"
#include "daemon/publish/data/documents.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"
#include "daemon/publish/views/leaderboard.h"

static json_t *benchmark_section(const struct benchmark *benchmark, bool with_charts)
{
    struct results results = benchmark->results;
    return json_pack("{so sb so so*}", "entry", benchmark_caption(benchmark), "simulated",
                     results_count_simulated(results) > 0, "board", leaderboard_of(results),
                     "charts",
                     with_charts ? charts_of_agents(results, &benchmark->trend.fit) : NULL);
}

static bool spans_benchmarks(const struct result *mean)
{
    return texts_count(mean->benchmarks) > 1;
}

/* Unless some agent has several results, it would only repeat the benchmarks' tables. */
static bool adds_something(struct results overall)
{
    for (size_t i = 0; i < overall.count; i++) {
        if (spans_benchmarks(&overall.items[i]) || overall.items[i].left_out_count > 0)
            return true;
    }
    return false;
}

/* Charts of the means serve only when most agents can be compared on them. */
static json_t *overall_charts(const struct overall_figures *overall)
{
    const struct result *first = overall->results.items;
    bool has_common_ground = overall->results.count > 0 && spans_benchmarks(first) &&
                             first->rank.group_size > 1 &&
                             2 * first->rank.group_size >= overall->results.count;
    return has_common_ground ? charts_of_agents(overall->results, &overall->trend.fit) : NULL;
}

/* Takes over the charts. */
static json_t *overall_section(struct results overall, json_t *charts)
{
    g_autofree const char **adjustments = results_adjustments(overall);
    return json_pack("{sb so so so*}", "simulated", results_count_simulated(overall) > 0, "board",
                     leaderboard_of(overall), "adjustments", json_texts(adjustments), "charts",
                     charts);
}

static json_t *dimension_views(void)
{
    json_t *views = json_array();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].kind == KIND_DIMENSION)
            json_array_append_new(views, metric_view(m));
    }
    return views;
}

static json_t *front_view(const struct index *index, size_t agents)
{
    json_t *charts = overall_charts(&index->overall), *sections = json_array();
    struct results overall = index->overall.results;
    size_t runs = 0;

    for (size_t b = 0; b < index->benchmark_count; b++) {
        const struct benchmark *benchmark = &index->benchmarks[b];
        json_array_append_new(sections, benchmark_section(benchmark, !charts));
        for (size_t i = 0; i < benchmark->results.count; i++)
            runs += benchmark->results.items[i].runs.total;
    }
    return json_pack(
        "{ss sI sb sI sI so so* so sb so*}", "generated_at", index->generated_at, "snapshot",
        (json_int_t)index->snapshot, "simulated", index_has_simulated(index), "agents",
        (json_int_t)agents, "runs", (json_int_t)runs, "dimensions", dimension_views(), "overall",
        adds_something(overall) ? overall_section(overall, charts) : NULL, "benchmarks", sections,
        "has_several", index->benchmark_count > 1, "untimed", describe_untimed_benchmarks(index));
}

static json_t *agent_view(const GPtrArray *results)
{
    static const enum metric shown[] = {METRIC_RELIABILITY, METRIC_ACCURACY, METRIC_SEVERE_RATE};
    const struct result *first = results->pdata[0];
    json_t *rows = json_array();
    bool simulated = false;

    for (size_t i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        json_t *row = json_pack("{so}", "result", result_caption(result));
        for (size_t s = 0; s < G_N_ELEMENTS(shown); s++)
            json_object_set_new(row, metric_catalog[shown[s]].name,
                                figure_in(result->metrics, shown[s]));
        json_array_append_new(rows, row);
        simulated |= result->simulated;
    }
    return json_pack("{ss sb so so}", "title", first->agent, "simulated", simulated, "composition",
                     composition_of(&first->details), "rows", rows);
}

/* A list for each agent, of its results. */
static GPtrArray *group_by_agent(const struct index *index)
{
    GPtrArray *agents = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t b = 0; b < index->benchmark_count; b++) {
        for (size_t i = 0; i < index->benchmarks[b].results.count; i++) {
            const struct result *result = &index->benchmarks[b].results.items[i];
            GPtrArray *own = g_hash_table_lookup(by_name, result->agent);
            if (!own) {
                g_ptr_array_add(agents, own = g_ptr_array_new());
                g_hash_table_insert(by_name, (char *)result->agent, own);
            }
            g_ptr_array_add(own, (void *)result);
        }
    }
    return agents;
}

bool pages_write_front(const struct renderer *renderer, struct error *err)
{
    const struct index *index = renderer->index;
    g_autoptr(GPtrArray) agents = group_by_agent(index);

    for (size_t i = 0; i < agents->len; i++) {
        const GPtrArray *own = agents->pdata[i];
        g_autofree char *slug = slug_of(((const struct result *)own->pdata[0])->agent);
        if (!render_page(renderer, "agent.html", agent_view(own), err, "agents/%s.html", slug))
            return false;
    }
    json_t *data = json_pack("{ss so sb}", "title", "Data", "benchmarks", benchmark_captions(index),
                             "simulated", index_has_simulated(index));
    return render_page(renderer, "data.html", data, err, "data.html") &&
           pages_write_method(renderer, err) &&
           render_page(renderer, "front.html", front_view(index, agents->len), err, "index.html");
}
