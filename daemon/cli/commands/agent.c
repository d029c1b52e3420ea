#include "daemon/analysis/benchmark_samples.h"
#include "daemon/analysis/decide/agents.h"
#include "daemon/analysis/decide/names.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"

enum { DETAIL_COLUMN = 16 };

static const char *detail_or_dash(const json_t *agent, const char *key)
{
    const char *text = json_text_at(json_object_get(agent, "details"), key);
    return text ? text : "-";
}

static void print_list(const json_t *agents)
{
    static const char *const headings[] = {"Agent", "Provider", "Released", ">Benchmarks", NULL};
    const json_t *agent;
    size_t i;

    if (json_array_size(agents) == 0) {
        print_message("no runs are stored yet; add some with 'relix ingest'");
        return;
    }
    struct table *table = table_new(headings);
    json_array_foreach (agents, i, agent) {
        bool simulated = agent_is_simulated(json_object_get(agent, "details"));
        table_add(table, "%s%s", json_text_at(agent, "agent"), simulated ? " (simulated)" : "");
        table_add(table, "%s", detail_or_dash(agent, "provider"));
        table_add(table, "%s", detail_or_dash(agent, "released"));
        table_add(table, "%zu", json_array_size(json_object_get(agent, "results")));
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

static void print_agent(const json_t *agent)
{
    json_t *details = json_object_get(agent, "details");
    g_autofree char *aliases = names_join(json_object_get(agent, "aliases"), SIZE_MAX);
    const json_t *result;
    size_t i;

    print_text(STYLE_BOLD, 0, "%s", json_text_at(agent, "agent"));
    print_details(2, details, NULL, json_object_get(agent, "overrides"));
    if (*aliases)
        print_item(2, "aliases", DETAIL_COLUMN, aliases);
    json_array_foreach (json_object_get(agent, "results"), i, result) {
        print_item(2, "benchmark", DETAIL_COLUMN, json_text_at(result, "benchmark"));
        print_details(4, json_object_get(result, "details"), details, NULL);
    }
}

static enum exit_status list(struct invocation *call, struct error *err)
{
    if (!session_connect(call, err))
        return EXIT_TROUBLE;
    return decision_print(call, agents_describe(call->db, NULL, err), print_list);
}

static enum exit_status show(struct invocation *call, struct error *err)
{
    if (!call->db && !session_connect(call, err))
        return EXIT_TROUBLE;
    json_auto_t *found = agents_describe(call->db, call->operands[1], err);
    return decision_print(call, json_incref(json_array_get(found, 0)), print_agent);
}

static enum exit_status set(struct invocation *call, struct error *err)
{
    json_auto_t *changes = agents_parse_changes(call->operands + 2, err);
    if (!changes || !session_connect(call, err) || !db_begin(call->db, err) ||
        !db_end(call->db, agents_set(call->db, call->operands[1], changes, err), err))
        return EXIT_TROUBLE;
    return call->quiet && !call->json ? EXIT_DONE : show(call, err);
}

static const struct {
    const char *name, *usage;
    size_t least_operands, most_operands;
    enum exit_status (*run)(struct invocation *call, struct error *err);
} actions[] = {
    {"list", "list", 0, 1, list},
    {"show", "show NAME", 2, 2, show},
    {"set", "set NAME KEY=VALUE...", 3, SIZE_MAX, set},
};

static enum exit_status run(struct invocation *call, struct error *err)
{
    const char *typed = call->operand_count > 0 ? call->operands[0] : "list";
    json_auto_t *known = json_array();

    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        json_array_append_new(known, json_string(actions[i].name));
        if (!g_str_equal(typed, actions[i].name))
            continue;
        if (call->operand_count >= actions[i].least_operands &&
            call->operand_count <= actions[i].most_operands)
            return actions[i].run(call, err);
        error_set(err, ERR_USAGE, "expected: relix agent %s", actions[i].usage);
        return EXIT_TROUBLE;
    }
    names_unknown("action", typed, known, err);
    return EXIT_TROUBLE;
}

const struct command command_agent = {
    .name = "agent",
    .operands = "list | show NAME | set NAME KEY=VALUE...",
    .summary = "list agents, or say who made one and when",
    .description = "The keys are released, provider, model, scaffold and version. What is set here "
                   "outranks the logs, on every benchmark; an empty value goes back to them. "
                   "Release dates place agents in the tracker's trend over time.",
    .example = "relix agent set candidate released=2025-03-14 provider='Example Labs'",
    .most_operands = SIZE_MAX,
    .run = run,
};
