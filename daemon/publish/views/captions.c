#include "daemon/publish/views/captions.h"

#include "daemon/publish/data/describe.h"
#include "daemon/publish/views/figure.h"

/* NULL without a rank. */
static json_t *rank_caption(const struct rank *rank)
{
    if (rank->value == 0)
        return NULL;
    json_t *range = rank->low != rank->high ? json_sprintf("%zu\u2013%zu", rank->low, rank->high)
                                            : json_string(rank->group_size > 1 ? "sure" : "alone");
    return json_pack("{sI sI so}", "value", (json_int_t)rank->value, "group_size",
                     (json_int_t)rank->group_size, "range", range);
}

json_t *result_name(const struct result *result)
{
    return json_pack("{ss ss* sb}", "agent", result->agent, "benchmark", result->benchmark,
                     "simulated", result->simulated);
}

json_t *result_caption(const struct result *result)
{
    json_t *caption = result_name(result);
    json_object_update_new(
        caption, json_pack("{sb sb so* so* ss so sI so so}", "has_index",
                           result_has(result, METRIC_RELIABILITY), "partial", result->partial,
                           "rank", rank_caption(&result->rank), "place",
                           rank_caption(result_place(result)), "unranked", result->rank.unranked,
                           "why_unranked", linked_sentence(result->rank.unranked), "tasks",
                           (json_int_t)result->tasks, "runs", describe_counts(&result->runs),
                           "adjustments", json_texts(result->adjustments)));
    return caption;
}

json_t *benchmark_caption(const struct benchmark *benchmark)
{
    return json_pack("{ss so so sb so}", "name", benchmark->name, "adjustments",
                     json_texts(benchmark->adjustments), "resources",
                     json_texts(benchmark->resources), "resources_pinned",
                     benchmark->resources_pinned, "excluded_tasks",
                     json_texts(benchmark->excluded_tasks));
}

json_t *benchmark_captions(const struct index *index)
{
    json_t *captions = json_array();
    for (size_t b = 0; b < index->benchmark_count; b++)
        json_array_append_new(captions, benchmark_caption(&index->benchmarks[b]));
    return captions;
}

/* An object's members go on lines of their own. */
static void add_detail(json_t *rows, const char *label, json_t *value)
{
    json_t *members = json_array(), *member;
    const char *key;
    json_object_foreach (value, key, member)
        json_array_append_new(members, json_pack("{ss sO}", "key", key, "value", member));
    json_array_append_new(
        rows, json_pack("{ss sO so}", "key", label, "value", value, "members", members));
}

json_t *composition_of(const struct agent_details *details)
{
    static const char *const known[][2] = {{"model", "Model"},
                                           {"provider", "Provider"},
                                           {"scaffold", "Scaffold"},
                                           {"version", "Version"},
                                           {"versions", "Versions, pooled"},
                                           {"released", "Released"},
                                           {"cutoff", "Training cut-off"},
                                           {"settings", "Settings"},
                                           {"subagents", "Sub-agents"},
                                           {"mcp_servers", "MCP servers"},
                                           {"memory", "Memory"}};
    json_t *rows = json_array(), *value;
    json_auto_t *rest = json_copy((json_t *)details->all);
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if ((value = json_object_get(rest, known[i][0])))
            add_detail(rows, known[i][1], value);
        json_object_del(rest, known[i][0]);
    }
    json_object_del(rest, "simulated");
    const char *key;
    json_object_foreach (rest, key, value)
        add_detail(rows, key, value);
    return rows;
}
