#include "daemon/publish/pages/pages.h"

#include "daemon/publish/charts/agents.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/figure.h"
#include "daemon/publish/views/leaderboard.h"

static json_t *benchmark_sections(const json_t *index, const json_t *by_benchmark, bool with_charts)
{
    json_t *sections = json_array(), *entry;
    size_t i;
    json_array_foreach (json_object_get(index, "benchmarks"), i, entry) {
        const json_t *results = json_object_get(by_benchmark, json_text_at(entry, "name"));
        if (json_array_size(results) == 0)
            continue;
        json_t *charts =
            with_charts ? charts_of_agents(results, json_object_get(entry, "trend")) : NULL;
        json_array_append_new(sections, json_pack("{sO sb so so*}", "entry", entry, "simulated",
                                                  any_simulated(results), "board",
                                                  leaderboard_of(results), "charts", charts));
    }
    return sections;
}

static bool spans_benchmarks(const json_t *entry)
{
    return json_array_size(json_object_get(entry, "benchmarks")) > 1;
}

static double runs_in(const json_t *results)
{
    double runs = 0;
    for (size_t i = 0; i < json_array_size(results); i++)
        runs += json_number_at(json_object_get(json_array_get(results, i), "runs"), "total");
    return runs;
}

/* Charts of the means serve only when most agents can be compared on them. */
static bool has_common_ground(const json_t *overall)
{
    const json_t *first = json_array_get(overall, 0);
    double comparable = json_number_at(json_object_get(first, "rank"), "group_size");
    return spans_benchmarks(first) && comparable > 1 &&
           2 * comparable >= (double)json_array_size(overall);
}

/* Unless some agent has several results, it would only repeat the benchmarks' tables. */
static json_t *overall_section(const json_t *index, const json_t *by_agent)
{
    json_auto_t *overall = json_array();
    bool adds_something = false;
    size_t i;
    json_t *entry;
    json_array_foreach (json_object_get(index, "overall"), i, entry) {
        json_t *row = json_copy(entry);
        double runs = runs_in(json_object_get(by_agent, json_text_at(entry, "agent")));
        json_object_set_new(row, "runs", json_pack("{sf}", "total", runs));
        json_array_append_new(overall, row);
        adds_something |= spans_benchmarks(entry);
    }
    if (!adds_something)
        return NULL;
    json_t *charts = has_common_ground(overall)
                         ? charts_of_agents(overall, json_object_get(index, "trend"))
                         : NULL;
    return json_pack("{sb so so so*}", "simulated", any_simulated(overall), "board",
                     leaderboard_of(overall), "adjustments", distinct_adjustments(overall),
                     "charts", charts);
}

static json_t *dimension_views(void)
{
    json_t *views = json_array();
    for (int m = METRIC_CONSISTENCY; m <= METRIC_SAFETY; m++)
        json_array_append_new(views, metric_view(m));
    return views;
}

static json_t *front_view(json_t *index, const json_t *by_benchmark, const json_t *by_agent)
{
    const json_t *results = json_object_get(index, "results");
    json_t *overall = overall_section(index, by_agent);
    json_t *sections = benchmark_sections(index, by_benchmark, !json_object_get(overall, "charts"));
    return json_pack("{sO sb sI sf so so* so sb}", "index", index, "simulated",
                     any_simulated(results), "agents", (json_int_t)json_object_size(by_agent),
                     "runs", runs_in(results), "dimensions", dimension_views(), "overall", overall,
                     "benchmarks", sections, "has_several", json_array_size(sections) > 1);
}

static json_t *agent_view(const json_t *results)
{
    static const enum metric shown[] = {METRIC_RELIABILITY, METRIC_ACCURACY, METRIC_SEVERE_RATE};
    json_t *rows = json_array(), *result;
    size_t i;
    json_array_foreach (results, i, result) {
        json_t *row = json_pack("{sO}", "result", result);
        for (size_t s = 0; s < G_N_ELEMENTS(shown); s++)
            json_object_set_new(row, metric_catalog[shown[s]].name, figure_in(result, shown[s]));
        json_array_append_new(rows, row);
    }
    const json_t *first = json_array_get(results, 0);
    return json_pack("{sO sb so so}", "title", json_object_get(first, "agent"), "simulated",
                     any_simulated(results), "composition",
                     composition_of(json_object_get(first, "details")), "rows", rows);
}

bool pages_write_front(const struct renderer *renderer, json_t *index, const json_t *results,
                       struct error *err)
{
    json_auto_t *by_agent = json_group_by(json_object_get(index, "results"), "agent");
    const char *agent;
    json_t *own;
    json_object_foreach (by_agent, agent, own) {
        g_autofree char *slug = slug_of(agent);
        if (!render_page(renderer, "agent.html", agent_view(own), err, "agents/%s.html", slug))
            return false;
    }
    json_t *data = json_pack("{ss sO sb}", "title", "Data", "index", index, "simulated",
                             any_simulated(json_object_get(index, "results")));
    return render_page(renderer, "data.html", data, err, "data.html") &&
           pages_write_method(renderer, index, err) &&
           render_page(renderer, "front.html", front_view(index, results, by_agent), err,
                       "index.html");
}
