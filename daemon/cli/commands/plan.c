#include "daemon/cli/decision.h"
#include "daemon/cli/print/decide/answers.h"

#define DEFAULT_HALF_WIDTH "0.05"

static bool read_request(const struct invocation *call, struct plan_request *request,
                         struct error *err)
{
    bool detect = call_has(call, "detect");
    const char *option = detect ? "detect" : "half-width";
    const char *target = call_text(call, option);

    *request = (struct plan_request){detect ? PLAN_DETECT : PLAN_HALF_WIDTH, 0, METRIC_ACCURACY};
    if (detect && call_has(call, "half-width"))
        return error_set(err, ERR_USAGE, "choose one of --half-width and --detect");
    if (!detect && call_has(call, "against"))
        return error_set(err, ERR_USAGE, "--against needs --detect, the difference to look for");
    if (!decision_metric(call, &request->metric, err))
        return false;
    if (!target && !isfinite(metric_catalog[request->metric].max))
        return error_set(err, ERR_USAGE, "give --half-width or --detect, on the scale of %s",
                         metric_catalog[request->metric].name);
    if (!requirement_parse_distance(target ? target : DEFAULT_HALF_WIDTH, request->metric,
                                    &request->target, err))
        return error_wrap(err, "--%s", option);
    return request->target > 0 || error_set(err, ERR_USAGE, "--%s must be above 0", option);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    struct plan_request request;
    if (!read_request(call, &request, err))
        return EXIT_TROUBLE;
    struct decision_input *input =
        decision_load(call, call->operands[0], call_text(call, "against"), err);
    if (!input)
        return EXIT_TROUBLE;

    struct plan_answer *answer = decide_plan(input, request, err);
    enum exit_status status = answer ? EXIT_DONE : EXIT_TROUBLE;
    if (answer)
        (call->json ? plan_print_json : plan_print_text)(answer);
    plan_answer_free(answer);
    decision_input_free(input);
    return status;
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"half-width", "W", "aim for a 95% interval of ±W (default: " DEFAULT_HALF_WIDTH ")"},
    {"detect", "D", "aim for a comparison that detects a difference of D, 80% of the time"},
    {"against", "AGENT", "the other agent of that comparison, if it has runs already"},
    {"metric", "NAME", "the metric to plan for (default: accuracy)"},
    {0},
};

const struct command command_plan = {
    .name = "plan",
    .operands = "AGENT",
    .summary = "work out how many more runs a question needs",
    .description =
        "Says whether a narrower interval needs more repeats or more tasks, how many, and what "
        "they would cost. It works that out from the variance between tasks and within them.",
    .example = "relix plan candidate --benchmark support --half-width 0.05",
    .options = options,
    .groups = OPTIONS_METHOD | OPTIONS_FILTER | OPTIONS_TASK_DATES,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
