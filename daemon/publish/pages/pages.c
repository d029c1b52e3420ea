#include "daemon/publish/pages/pages.h"

json_t *benchmark_result(const struct benchmark *benchmark, const char *agent)
{
    size_t i;
    json_t *result;
    json_array_foreach (benchmark->results, i, result) {
        if (json_says(result, "agent", agent))
            return result;
    }
    return NULL;
}

bool any_simulated(const json_t *results)
{
    for (size_t i = 0; i < json_array_size(results); i++) {
        if (json_true_at(json_array_get(results, i), "simulated"))
            return true;
    }
    return false;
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

json_t *composition_of(const json_t *details)
{
    static const char *const known[][2] = {
        {"model", "Model"},          {"provider", "Provider"},       {"scaffold", "Scaffold"},
        {"version", "Version"},      {"released", "Released"},       {"settings", "Settings"},
        {"subagents", "Sub-agents"}, {"mcp_servers", "MCP servers"}, {"memory", "Memory"}};
    json_t *rows = json_array(), *value;
    json_auto_t *rest = json_copy((json_t *)details);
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
