#include "daemon/analysis/decide/names.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/terminal.h"

enum { DETAIL_COLUMN = 16 };

static const char *detail_or_dash(const struct agent_info *agent, const char *key)
{
    const char *text = json_text_at(agent->details, key);
    return text ? text : "-";
}

void agents_print_text(const GPtrArray *agents)
{
    static const char *const headings[] = {"Agent", "Provider", "Released", ">Benchmarks", NULL};

    if (agents->len == 0) {
        print_message("no runs are stored yet; add some with 'relix ingest'");
        return;
    }
    struct table *table = table_new(headings);
    for (size_t i = 0; i < agents->len; i++) {
        const struct agent_info *agent = agents->pdata[i];
        table_add(table, "%s%s", agent->name, agent->simulated ? " (simulated)" : "");
        table_add(table, "%s", detail_or_dash(agent, "provider"));
        table_add(table, "%s", detail_or_dash(agent, "released"));
        table_add(table, "%u", agent->results->len);
    }
    table_print(table, 0);
}

static void print_details(int indent, json_t *details, const json_t *except,
                          const json_t *overrides)
{
    const char *key;
    json_t *value;

    json_object_foreach (details, key, value) {
        if (json_object_get(except, key))
            continue;
        g_autofree char *spelled = json_to_plain_text(value);
        g_autofree char *text = g_strconcat(
            spelled, json_object_get(overrides, key) ? " (from relix agent set)" : "", NULL);
        print_item(indent, key, DETAIL_COLUMN, text);
    }
}

void agent_print_text(const struct agent_info *agent)
{
    g_autofree char *aliases = names_join(agent->aliases, SIZE_MAX);

    print_text(STYLE_BOLD, 0, "%s", agent->name);
    print_details(2, agent->details, NULL, agent->overrides);
    if (*aliases)
        print_item(2, "aliases", DETAIL_COLUMN, aliases);
    for (size_t i = 0; i < agent->results->len; i++) {
        const struct agent_result *result = &g_array_index(agent->results, struct agent_result, i);
        print_item(2, "benchmark", DETAIL_COLUMN, result->benchmark);
        print_details(4, result->details, agent->details, NULL);
    }
}

static json_t *describe_agent(const struct agent_info *agent)
{
    json_t *results = json_array();
    for (size_t i = 0; i < agent->results->len; i++) {
        const struct agent_result *result = &g_array_index(agent->results, struct agent_result, i);
        json_array_append_new(results, json_pack("{ss sO}", "benchmark", result->benchmark,
                                                 "details", result->details));
    }
    return json_pack("{ss sO sO so so}", "agent", agent->name, "details", agent->details,
                     "overrides", agent->overrides, "aliases", describe_texts(agent->aliases),
                     "results", results);
}

void agent_print_json(const struct agent_info *agent)
{
    json_auto_t *document = describe_agent(agent);
    print_json(document);
}

void agents_print_json(const GPtrArray *agents)
{
    json_auto_t *document = json_array();
    for (size_t i = 0; i < agents->len; i++)
        json_array_append_new(document, describe_agent(agents->pdata[i]));
    print_json(document);
}
