#include "daemon/analysis/compute/overall_figures.h"

#include "daemon/analysis/describe.h"
#include "daemon/analysis/releases.h"
#include "metrics/compare/overall.h"

struct overall_figures {
    GArray *entries;
    json_t *results; /* {AGENT: [result]}; it keeps the entries' names alive */
};

static void clear_entry(void *item)
{
    profile_free((struct profile *)((struct overall_entry *)item)->profile);
}

struct overall_figures *overall_figures_new(void)
{
    struct overall_figures *figures = g_new(struct overall_figures, 1);
    *figures = (struct overall_figures){g_array_new(FALSE, FALSE, sizeof(struct overall_entry)),
                                        json_object()};
    g_array_set_clear_func(figures->entries, clear_entry);
    return figures;
}

void overall_figures_free(struct overall_figures *figures)
{
    g_array_unref(figures->entries);
    json_decref(figures->results);
    g_free(figures);
}

void overall_figures_add(struct overall_figures *figures, json_t *result, struct profile *profile)
{
    struct overall_entry entry = {json_text_at(result, "agent"), json_text_at(result, "benchmark"),
                                  profile};
    g_array_append_val(figures->entries, entry);
    json_array_append(json_array_at(figures->results, entry.agent), result);
}

/* Only what holds on all its benchmarks. */
static json_t *common_details(const json_t *results)
{
    json_t *common = json_copy(json_object_get(json_array_get(results, 0), "details")), *value;
    const char *key;
    void *next;

    for (size_t i = 1; i < json_array_size(results); i++) {
        const json_t *details = json_object_get(json_array_get(results, i), "details");
        json_object_foreach_safe (common, next, key, value) {
            if (!json_equal(value, json_object_get(details, key)))
                json_object_del(common, key);
        }
    }
    return common;
}

static void inherit_labels(json_t *entry, const json_t *results)
{
    json_t *adjustments = json_array(), *result, *note;
    bool simulated = false;
    size_t i, j;

    json_array_foreach (results, i, result) {
        simulated |= json_true_at(result, "simulated");
        json_array_foreach (json_object_get(result, "adjustments"), j, note)
            json_array_append_new(
                adjustments,
                json_sprintf("%s: %s", json_text_at(result, "benchmark"), json_string_value(note)));
    }
    json_object_update_new(entry, json_pack("{so, sb, so}", "details", common_details(results),
                                            "simulated", simulated, "adjustments", adjustments));
}

static json_t *describe_agent(const struct overall_figures *figures, const struct overall *overall,
                              size_t place)
{
    const struct overall_agent *agent = &overall->agents[place];
    struct metric_set shown = profile_metrics();
    json_t *entry = json_pack("{ss}", "agent", agent->agent);

    for (size_t i = 0; i < agent->benchmark_count; i++)
        json_array_append_new(json_array_at(entry, "benchmarks"),
                              json_string(agent->benchmarks[i]));
    inherit_labels(entry, json_object_get(figures->results, agent->agent));
    describe_rank(entry, &overall->ranking->ranks[place]);
    json_object_update_new(entry, json_pack("{sI, so, sb}", "tasks", (json_int_t)agent->tasks,
                                            "components", describe_metric_set(&agent->components),
                                            "partial", agent->partial));
    describe_metrics(entry, agent->metrics, &shown);
    return entry;
}

json_t *overall_figures_describe(const struct overall_figures *figures)
{
    struct overall *overall =
        overall_new((const struct overall_entry *)figures->entries->data, figures->entries->len);
    g_autofree const struct profile **profiles = g_new(const struct profile *, overall->count + 1);
    json_t *entries = json_array();

    for (size_t i = 0; i < overall->count; i++) {
        size_t place = overall->ranking->order[i];
        json_array_append_new(entries, describe_agent(figures, overall, place));
        profiles[i] = overall->agents[place].profile;
    }
    json_t *trend = releases_trend(entries, profiles);
    overall_free(overall);
    return json_pack("{so, so}", "overall", entries, "trend", trend);
}
