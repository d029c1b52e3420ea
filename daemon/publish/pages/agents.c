#include "daemon/publish/pages/pages.h"

#include "daemon/publish/slug.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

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

/* Those with the most results come first. */
static int by_results(const void *one, const void *other)
{
    const GPtrArray *a = *(GPtrArray *const *)one, *b = *(GPtrArray *const *)other;
    const struct result *x = a->pdata[0], *y = b->pdata[0];
    return (a->len < b->len) - (a->len > b->len) ?: g_strcmp0(x->agent, y->agent);
}

GPtrArray *results_by_agent(const struct index *index)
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
    g_ptr_array_sort(agents, by_results);
    return agents;
}

static json_t *list_row(const GPtrArray *results)
{
    const struct result *first = results->pdata[0];
    size_t runs = 0, ranked = 0;
    bool simulated = false;

    for (size_t i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        runs += result->runs.total;
        ranked += result_place(result)->value > 0;
        simulated |= result->simulated;
    }
    return json_pack("{ss sb sI sI sI}", "agent", first->agent, "simulated", simulated,
                     "benchmarks", (json_int_t)results->len, "ranked", (json_int_t)ranked, "runs",
                     (json_int_t)runs);
}

bool pages_write_agents(const struct renderer *renderer, const GPtrArray *agents, struct error *err)
{
    json_auto_t *rows = json_array();

    for (size_t i = 0; i < agents->len; i++) {
        const GPtrArray *own = agents->pdata[i];
        g_autofree char *slug = slug_of(((const struct result *)own->pdata[0])->agent);
        if (!render_page(renderer, "agent.html", agent_view(own), err, "agents/%s.html", slug))
            return false;
        json_array_append_new(rows, list_row(own));
    }
    json_t *view = json_pack("{ss sb sO}", "title", "Agents", "simulated",
                             index_has_simulated(renderer->index), "rows", rows);
    return render_page(renderer, "agents.html", view, err, "agents/index.html");
}
