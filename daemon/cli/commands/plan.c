#include "daemon/base/text.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/print/terminal.h"

#define DEFAULT_HALF_WIDTH "0.05"

/* A half-width or a difference, to two digits. */
static struct number_text reach_text(const json_t *document, const char *key)
{
    double reach = json_number_at(document, key);
    int decimals = isnormal(reach) ? CLAMP(1 - (int)floor(log10(reach)), 0, 8) : 2;
    struct number_text figure;

    g_snprintf(figure.text, sizeof figure.text, "%s%s",
               json_says(document, "goal", "detect") ? "" : "±",
               number_text(reach, decimals, false).text);
    return figure;
}

static struct number_text repeats_text(const json_t *object)
{
    double repeats = json_number_at(object, "repeats");
    return number_text(repeats, repeats == floor(repeats) ? 0 : 1, false);
}

static struct number_text each_text(const json_t *document)
{
    struct number_text figure;
    g_snprintf(figure.text, sizeof figure.text, "%s run%s each", repeats_text(document).text,
               text_plural(json_number_at(document, "repeats")));
    return figure;
}

static struct number_text cost_text(double usd)
{
    struct number_text figure = {"unknown"};
    if (!isnan(usd))
        g_snprintf(figure.text, sizeof figure.text, "$%s",
                   number_text(usd, usd < 100 ? 2 : 0, false).text);
    return figure;
}

static struct number_text time_text(double seconds)
{
    bool in_hours = seconds >= 3600;
    struct number_text figure = {"unknown"};
    if (!isnan(seconds))
        g_snprintf(figure.text, sizeof figure.text, "%s %s",
                   number_text(seconds / (in_hours ? 3600 : 60), 1, false).text,
                   in_hours ? "h" : "min");
    return figure;
}

static void print_advice(const json_t *document)
{
    const char *advice = json_text_at(document, "advice");
    const json_t *option = json_object_get(document, advice);
    const char *metric = json_text_at(document, "metric");
    double target = json_number_at(document, "target");
    g_autofree char *goal = json_says(document, "goal", "detect")
                                ? g_strdup_printf("detect a difference of %g in %s", target, metric)
                                : g_strdup_printf("know %s to ±%g", metric, target);

    if (g_str_equal(advice, "enough"))
        print_text(STYLE_GOOD, 0, "ENOUGH: today's runs are enough to %s.", goal);
    else if (!json_is_object(option))
        print_text(STYLE_BAD, 0, "OUT OF REACH: no practical number of runs is enough to %s.",
                   goal);
    else if (g_str_equal(advice, "more_tasks"))
        print_text(STYLE_WARNING, 0, "MORE TASKS: it takes about %zu tasks, not %zu, to %s.",
                   json_count_at(option, "tasks"), json_count_at(document, "tasks"), goal);
    else
        print_text(STYLE_WARNING, 0, "MORE REPEATS: it takes about %s runs a task, not %s, to %s.",
                   repeats_text(option).text, repeats_text(document).text, goal);
}

static void print_today(const json_t *document)
{
    const json_t *estimate = json_object_get(document, "estimate");
    const char *metric = json_text_at(document, "metric");
    double value = json_number_at(estimate, "value");
    int decimals = number_decimals(metric, value);
    size_t tasks = json_count_at(document, "tasks");

    if (json_says(document, "goal", "detect"))
        print_text(STYLE_PLAIN, 0,
                   "Today, with %zu task%s at %s, relix compare detects a true "
                   "difference of %s or more %.0f%% of the time.",
                   tasks, text_plural(tasks), each_text(document).text,
                   reach_text(document, "now").text, 100 * PLAN_POWER);
    else
        print_text(STYLE_PLAIN, 0,
                   "Today, with %zu task%s at %s, %s is %s, to about %s (95%% interval "
                   "%s).",
                   tasks, text_plural(tasks), each_text(document).text, metric,
                   number_text(value, decimals, false).text, reach_text(document, "now").text,
                   interval_text(estimate, decimals, false).text);
}

static void print_variance(const json_t *document)
{
    const json_t *variance = json_object_get(document, "variance");
    double between = json_number_at(variance, "between");
    double within = json_number_at(variance, "within") / json_number_at(document, "repeats");

    if (between == 0 && within > 0)
        print_text(STYLE_PLAIN, 0,
                   "So far the tasks differ no more than luck explains, so a repeat helps as much "
                   "as a new task. More runs may show otherwise.");
    else if (between > 0)
        print_text(STYLE_PLAIN, 0,
                   "Of the variance, %.0f%% lies between tasks and %.0f%% between runs of one "
                   "task. Repeats shrink only the second part: unlimited repeats would give no "
                   "better than %s.",
                   100 * between / (between + within), 100 * within / (between + within),
                   reach_text(document, "floor").text);
    else if (isnan(between))
        print_text(STYLE_PLAIN, 0,
                   "What more repeats would gain is not worked out: that takes two runs of a task, "
                   "and a metric that is a mean over runs, such as accuracy.");
}

static void add_option(struct table *table, const char *label, const json_t *option)
{
    if (!json_is_object(option))
        return;
    table_add(table, "%s", label);
    table_add(table, "%zu", json_count_at(option, "tasks"));
    table_add(table, "%s", repeats_text(option).text);
    table_add(table, "%zu", json_count_at(option, "new_runs"));
    table_add(table, "%s", cost_text(json_number_at(option, "cost_usd")).text);
    table_add(table, "%s", time_text(json_number_at(option, "seconds")).text);
}

static void print_options(const json_t *document)
{
    static const char *const headings[] = {
        "Way", ">Tasks", ">Runs a task", ">New runs", ">Cost", ">Run time", NULL};
    if (!json_is_object(json_object_get(document, json_text_at(document, "advice"))))
        return;

    struct table *table = table_new(headings);
    add_option(table, "More tasks", json_object_get(document, "more_tasks"));
    add_option(table, "More repeats", json_object_get(document, "more_repeats"));
    putchar('\n');
    table_print(table, 0);
    if (json_says(document, "goal", "detect"))
        print_text(STYLE_PLAIN, 0, "New runs are for each agent; cost and time are for both.");
}

static void print_plan(const json_t *document)
{
    print_advice(document);
    putchar('\n');
    print_text(STYLE_PLAIN, 0, "On %s:", json_text_at(document, "benchmark"));
    decision_print_context(document);
    putchar('\n');
    print_today(document);
    print_variance(document);
    print_options(document);
    decision_print_notes(document);
}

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
        decision_open(call, call->operands[0], call_text(call, "against"), err);
    if (!input)
        return EXIT_TROUBLE;

    json_t *document = decide_plan(input, request, err);
    decision_close(input);
    return decision_print(call, document, print_plan);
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
    .description = "From the variance between tasks and within them, says whether more repeats or "
                   "more tasks are needed, how many, and what they would cost.",
    .example = "relix plan candidate --benchmark support --half-width 0.05",
    .options = options,
    .groups = OPTIONS_METHOD | OPTIONS_FILTER,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
