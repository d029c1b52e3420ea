#include "daemon/cli/decision.h"
#include "daemon/cli/print/decide/answers.h"

/* How much the overview shows; --task and --json show all. */
enum { TEXT_TASKS = 30, TEXT_LOST_TASKS = 5, FINDINGS = 10 };

static enum exit_status run(struct invocation *call, struct error *err)
{
    struct explain_request request = {call_text(call, "task"), call->json ? SIZE_MAX : TEXT_TASKS,
                                      call->json ? SIZE_MAX : TEXT_LOST_TASKS, FINDINGS};
    if (!call_count(call, "limit", 1, 1000000, &request.most_tasks, err))
        return EXIT_TROUBLE;
    if (call_has(call, "limit"))
        request.most_findings = request.most_lost_tasks = request.most_tasks;
    struct decision_input *input = decision_open(call, call->operands[0], NULL, err);
    if (!input)
        return EXIT_TROUBLE;

    struct explain_answer *answer = decide_explain(input, &request, err);
    bool answered = db_end(call->db, answer != NULL, err);
    if (answered)
        (call->json ? explain_print_json : explain_print_text)(answer);
    explain_answer_free(answer);
    decision_input_free(input);
    return answered ? EXIT_DONE : EXIT_TROUBLE;
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"task", "NAME", "this task alone, with the actions of each run"},
    {"limit", "N", "list at most N tasks or runs under each heading"},
    {0},
};

const struct command command_explain = {
    .name = "explain",
    .operands = "AGENT",
    .summary = "show where an agent is flaky, brittle, overconfident or unsafe",
    .description = "Lists the tasks that pass in some runs and fail in others, with the actions "
                   "that set the two apart and the key of each run. It then lists the tasks that "
                   "always fail, those that do worse under a condition, confident failures and the "
                   "worst violations. An action that goes with failure need not be its cause.",
    .example = "relix explain candidate --benchmark support --task refund-17",
    .options = options,
    .groups = OPTIONS_FILTER,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
