#include "daemon/cli/decision.h"
#include "daemon/cli/print/decide/answers.h"

static enum exit_status run(struct invocation *call, struct error *err)
{
    enum metric metric = METRIC_RELIABILITY;
    if (!decision_metric(call, &metric, err))
        return EXIT_TROUBLE;
    struct decision_input *input = decision_load(call, call->operands[0], call->operands[1], err);
    if (!input)
        return EXIT_TROUBLE;

    struct compare_answer *answer = decide_compare(input, metric, err);
    enum exit_status status = answer ? EXIT_DONE : EXIT_TROUBLE;
    if (answer)
        (call->json ? compare_print_json : compare_print_text)(answer);
    compare_answer_free(answer);
    decision_input_free(input);
    return status;
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"metric", "NAME", "the metric that gives the verdict (default: reliability)"},
    {0},
};

const struct command command_compare = {
    .name = "compare",
    .operands = "A B",
    .summary = "say whether agent B is better or worse than agent A",
    .description = "Gives B minus A for every metric, paired on the tasks that both ran. The "
                   "verdict is better or worse only if the whole 95% interval says so, and "
                   "otherwise inconclusive. The exit status is 0 for all three; to act on the "
                   "answer, use relix gate --no-worse-than.",
    .example = "relix compare production candidate --benchmark support --metric pass_hat_4",
    .options = options,
    .groups = OPTIONS_METHOD | OPTIONS_FILTER | OPTIONS_TASK_DATES,
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
