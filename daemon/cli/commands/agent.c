#include "daemon/analysis/decide/names.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/session.h"

static enum exit_status list(struct invocation *call, struct error *err)
{
    if (!session_connect(call, err))
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) agents = agents_load(call->db, NULL, err);
    if (!agents)
        return EXIT_TROUBLE;
    (call->json ? agents_print_json : agents_print_text)(agents);
    return EXIT_DONE;
}

static enum exit_status show(struct invocation *call, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    struct agent_name name;

    if (!session_connect(call, err) ||
        !names_find_agent(call->db, NULL, call->operands[1], &name, arena, err))
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) found =
        agents_load(call->db, name.selector ? call->operands[1] : name.agent, err);
    if (!found)
        return EXIT_TROUBLE;
    (call->json ? agent_print_json : agent_print_text)(found->pdata[0]);
    return EXIT_DONE;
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
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_ptr_array_add(known, (char *)actions[i].name);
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
    .description =
        "The keys are released, cutoff, provider, model, scaffold and version. A value that you "
        "set here outranks the logs, on every benchmark. Set an empty value to use the logs' "
        "again. Release dates place agents in the tracker's trend over time. The cutoff is the "
        "last day of the agent's training data; see 'relix exposure'.",
    .example = "relix agent set candidate released=2025-03-14 provider='Example Labs'",
    .most_operands = SIZE_MAX,
    .run = run,
};
