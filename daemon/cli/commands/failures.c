#include "daemon/cli/print/diagnose/failures.h"
#include "daemon/cli/decision.h"

enum { TEXT_CAUSES = 15 };

static enum exit_status run(struct invocation *call, struct error *err)
{
    g_autoptr(Arena) arena = arena_new();
    struct failures_request request = {.scope = &call->scope,
                                       .condition = call_text(call, "condition"),
                                       .most_causes = call->json ? SIZE_MAX : TEXT_CAUSES};
    struct failures_answer answer;

    if (request.condition && !g_strv_contains(condition_names, request.condition)) {
        error_set(err, ERR_USAGE, "--condition: expected baseline, fault, environment or prompt");
        return EXIT_TROUBLE;
    }
    if (!call_count(call, "limit", 1, 1000000, &request.most_causes, err) ||
        !decision_resolve(call, call->operands[0], call->operands[1], &request.named, arena, err) ||
        !db_begin_reading(call->db, err) ||
        !db_end(call->db, failures_find(call->db, &request, &answer, arena, err), err))
        return EXIT_TROUBLE;
    (call->json ? failures_print_json : failures_print_text)(&answer);
    return EXIT_DONE;
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"condition", "NAME", "only runs of this condition, such as baseline"},
    {"limit", "N", "list the N commonest causes (default: 15; with --json, all)"},
    {0},
};

const struct command command_failures = {
    .name = "failures",
    .operands = "AGENT [OTHER]",
    .summary = "group an agent's failing runs by cause",
    .description =
        "Finds tool errors, failed checks, time-outs, limits, crashes, loops, giving up "
        "and judges' findings, with no model. Each cause has its count, how much more "
        "common it is in failing than in passing runs of the same tasks, and example "
        "runs. With two agents or builds, it says which causes became commoner or rarer.",
    .example = "relix failures candidate@previous @latest --benchmark support",
    .options = options,
    .groups = OPTIONS_FILTER,
    .least_operands = 1,
    .most_operands = 2,
    .run = run,
};
