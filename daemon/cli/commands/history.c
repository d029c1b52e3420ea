#include "daemon/cli/decision.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/session.h"

enum { TEXT_BUILDS = 30 };

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    size_t limit = call->json ? SIZE_MAX : TEXT_BUILDS;
    struct history_answer answer;
    struct named_runs named;

    if (!call_count(call, "limit", 1, 1000000, &limit, err) ||
        !decision_resolve(call, call->operands[0], NULL, &named, arena, err) ||
        !session_refresh(call, err) || !db_begin_reading(call->db, err) ||
        !db_end(call->db,
                decide_history(call->db, named.benchmark, named.agents[0], &answer, arena, err),
                err))
        return EXIT_TROUBLE;
    (call->json ? history_print_json : history_print_text)(&answer, limit);
    return EXIT_DONE;
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"limit", "N", "show the latest N builds (default: 30; with --json, all)"},
    {0},
};

const struct command command_history = {
    .name = "history",
    .operands = "AGENT",
    .summary = "list an agent's builds, and mark those in which it changed",
    .description =
        "A build is the agent's runs of one batch. Runs without a batch are grouped by version, or "
        "else by day. The command compares each build with those before it, task by task, on "
        "accuracy, reliability, severe_rate, valid_rate and cost_per_run. Other commands take one "
        "build as AGENT@NAME, AGENT@latest or AGENT@previous.",
    .example = "relix history candidate --benchmark support",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
