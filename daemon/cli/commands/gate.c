#include "daemon/cli/decision.h"
#include "daemon/cli/print/decide/answers.h"

static void print(const struct invocation *call, const struct gate_answer *answer)
{
    if (call->json)
        gate_print_json(answer);
    else if (call_has(call, "markdown"))
        gate_print_markdown(answer);
    else if (call_has(call, "junit"))
        gate_print_junit(answer);
    else
        gate_print_text(answer);
}

static enum exit_status judge(struct invocation *call, const struct policy *policy,
                              struct error *err)
{
    static const enum exit_status statuses[] = {
        [GATE_PASS] = EXIT_DONE,
        [GATE_INSUFFICIENT] = EXIT_INSUFFICIENT,
        [GATE_FAIL] = EXIT_REJECTED,
    };
    struct decision_input *input = decision_open(call, call->operands[0], policy->other, err);
    if (!input)
        return EXIT_TROUBLE;

    struct gate_answer *answer = decide_gate(input, policy, err);
    enum exit_status status = EXIT_TROUBLE;
    if (db_end(call->db, answer != NULL, err) && answer) {
        print(call, answer);
        status = statuses[answer->verdict];
    }
    gate_answer_free(answer);
    decision_input_free(input);
    return status;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    const struct policy_flags flags = {
        .name = call_text(call, "policy"),
        .require = call_list(call, "require"),
        .metrics = call_list(call, "metric"),
        .no_worse_than = call_text(call, "no-worse-than"),
        .margin = call_text(call, "margin"),
        .looks = call_text(call, "looks"),
    };
    if (call->json + call_has(call, "markdown") + call_has(call, "junit") > 1) {
        error_set(err, ERR_USAGE, "choose one of --json, --markdown and --junit");
        return EXIT_TROUBLE;
    }
    struct policy *policy = policy_new(call->config, &flags, err);
    enum exit_status status = policy ? judge(call, policy, err) : EXIT_TROUBLE;
    policy_free(policy);
    return status;
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"require", "CHECK", "'METRIC>=X', 'METRIC<=X' or 'METRIC[SLICE]>=X', in quotes",
     .repeats = true},
    {"no-worse-than", "AGENT", "check against another agent, on the tasks that both ran"},
    {"metric", "NAME", "what --no-worse-than compares (default: reliability)", .repeats = true},
    {"margin", "M", "how much worse still passes, in the metric's unit (default: 0)"},
    {"looks", "N", "widen the intervals so that you may ask N times as runs arrive (default: 1)"},
    {"policy", "NAME", "add the checks of [policy NAME] in the config file"},
    {"markdown", NULL, "print Markdown, for a CI summary or a pull request"},
    {"junit", NULL, "print JUnit XML, with a test case for each check"},
    {0},
};

const struct command command_gate = {
    .name = "gate",
    .operands = "AGENT",
    .summary = "decide whether an agent meets the bar for a release",
    .description = "A check passes only if its whole 95% interval clears the bar, and fails only "
                   "if the whole interval misses it. Otherwise, or when too few runs stand behind "
                   "it, it is insufficient. The exit status is 0 if all checks pass, 1 if any "
                   "fails, and otherwise 3. A slice is TAG=VALUE, condition=NAME or variant=NAME. "
                   "AGENT@latest, AGENT@previous and AGENT@NAME are single builds.",
    .example = "relix gate candidate --require 'pass_hat_4>=0.6' --require 'severe_rate<=2%'",
    .options = options,
    .groups = OPTIONS_METHOD | OPTIONS_FILTER | OPTIONS_TASK_DATES,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
