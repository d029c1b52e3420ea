#include "daemon/analysis/decide/names.h"
#include "daemon/base/text.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/print/terminal.h"

static int decimals_of(const char *metric, const json_t *difference)
{
    return number_decimals(
        metric, fmax(fabs(json_number_at(difference, "a")), fabs(json_number_at(difference, "b"))));
}

static void print_verdict(const json_t *document)
{
    const char *a = json_text_at(document, "a"), *b = json_text_at(document, "b");
    const char *metric = json_text_at(document, "metric");
    const char *withheld = json_text_at(document, "withheld");
    const json_t *difference = json_object_get(json_object_get(document, "metrics"), metric);
    const char *partial = json_true_at(difference, "partial") ? " (partial)" : "";
    int decimals = decimals_of(metric, difference);
    size_t tasks = json_count_at(difference, "tasks");

    if (withheld)
        print_text(STYLE_WARNING, 0, "INCONCLUSIVE: the verdict on %s is withheld: %s.", metric,
                   withheld);
    else if (json_says(document, "verdict", "inconclusive"))
        print_text(STYLE_WARNING, 0,
                   "INCONCLUSIVE: the runs do not show %s to be better or worse than %s on %s%s.",
                   b, a, metric, partial);
    else if (json_says(document, "verdict", "better"))
        print_text(STYLE_GOOD, 0, "BETTER: %s is better than %s on %s%s.", b, a, metric, partial);
    else
        print_text(STYLE_BAD, 0, "WORSE: %s is worse than %s on %s%s.", b, a, metric, partial);
    if (!withheld)
        print_text(STYLE_PLAIN, 0, "The difference is %s (95%% interval %s) on %zu shared task%s.",
                   number_text(json_number_at(difference, "difference"), decimals, true).text,
                   interval_text(difference, decimals, true).text, tasks, text_plural(tasks));
}

static bool has_same_values(const json_t *metrics, enum metric one, enum metric other)
{
    const json_t *x = json_object_get(metrics, metric_catalog[one].name);
    const json_t *y = json_object_get(metrics, metric_catalog[other].name);
    return fabs(json_number_at(x, "a") - json_number_at(y, "a")) < 1e-9 &&
           fabs(json_number_at(x, "b") - json_number_at(y, "b")) < 1e-9;
}

/* Without crashes or partial scores, several metrics are one figure under other names. */
static bool repeats_another(const json_t *metrics, enum metric m)
{
    if (m == METRIC_PASS_HAT_1 || m == METRIC_PASS_AT_1 || m == METRIC_ACCURACY_GRADED)
        return has_same_values(metrics, m, METRIC_ACCURACY);
    if (m == METRIC_MEAN_SCORE)
        return has_same_values(metrics, m, METRIC_ACCURACY_GRADED);
    if (m >= METRIC_WORST_AT_1 && m < METRIC_WORST_AT_1 + METRIC_MAX_K)
        return has_same_values(metrics, METRIC_MEAN_SCORE, METRIC_ACCURACY_GRADED);
    return false;
}

static void add_row(struct table *table, const char *metric, const json_t *difference)
{
    int decimals = decimals_of(metric, difference);

    table_add(table, "%s%s", metric, json_true_at(difference, "partial") ? " (partial)" : "");
    table_add(table, "%s", number_text(json_number_at(difference, "a"), decimals, false).text);
    table_add(table, "%s", number_text(json_number_at(difference, "b"), decimals, false).text);
    table_add(table, "%s",
              number_text(json_number_at(difference, "difference"), decimals, true).text);
    table_add(table, "%s", interval_text(difference, decimals, true).text);
    table_add(table, "%zu", json_count_at(difference, "tasks"));
    if (json_object_get(difference, "withheld"))
        table_add(table, "withheld");
    else
        table_add(table, "%s",
                  json_says(difference, "verdict", "inconclusive")
                      ? ""
                      : json_text_at(difference, "verdict"));
}

/* Metrics that share a reason share a line. */
static void print_withheld(json_t *reasons)
{
    const char *reason;
    json_t *metrics;

    json_object_foreach (reasons, reason, metrics) {
        g_autofree char *list = names_join(metrics, 4);
        print_text(STYLE_PLAIN, 0, "Withheld for %s: %s.", list, reason);
    }
}

static void print_metrics(const json_t *document)
{
    static const char *const headings[] = {"Metric",        ">A",     ">B",   ">B - A",
                                           ">95% interval", ">Tasks", "B is", NULL};
    const json_t *metrics = json_object_get(document, "metrics");
    json_auto_t *reasons = json_object();

    if (json_object_size(metrics) == 0)
        return;
    struct table *table = table_new(headings);
    for (int m = 0; m < METRIC_COUNT; m++) {
        const char *name = metric_catalog[m].name;
        const json_t *difference = json_object_get(metrics, name);
        if (!difference || (repeats_another(metrics, m) && !json_says(document, "metric", name)))
            continue;
        add_row(table, name, difference);
        if (json_text_at(difference, "withheld"))
            json_array_append_new(json_array_at(reasons, json_text_at(difference, "withheld")),
                                  json_string(name));
    }
    putchar('\n');
    table_print(table, 0);
    putchar('\n');
    print_text(STYLE_PLAIN, 0,
               "A blank in the last column means inconclusive, which is not the same as equal. "
               "Among so many metrics, a lone verdict can be chance.");
    print_withheld(reasons);
}

static void print_moves(const json_t *document)
{
    static const char *const headings[] = {"Task", ">A passed", ">B passed", ">Change", NULL};
    const json_t *moves = json_object_get(document, "moves"), *move;
    size_t i;

    if (json_array_size(moves) == 0)
        return;
    struct table *table = table_new(headings);
    json_array_foreach (moves, i, move) {
        const json_t *a = json_object_get(move, "a"), *b = json_object_get(move, "b");
        table_add(table, "%s", json_text_at(move, "task"));
        table_add(table, "%zu of %zu", json_count_at(a, "successes"), json_count_at(a, "runs"));
        table_add(table, "%zu of %zu", json_count_at(b, "successes"), json_count_at(b, "runs"));
        table_add(table, "%+.2f", json_number_at(move, "change"));
    }
    print_heading("Tasks that moved most (B passed more often on %zu, less often on %zu)",
                  json_count_at(document, "tasks_improved"),
                  json_count_at(document, "tasks_regressed"));
    table_print(table, 2);
}

static void print_comparison(const json_t *document)
{
    print_verdict(document);
    putchar('\n');
    print_text(STYLE_PLAIN, 0, "On %s, A is %s and B is %s.", json_text_at(document, "benchmark"),
               json_text_at(document, "a"), json_text_at(document, "b"));
    decision_print_context(document);
    decision_print_notes(document);
    print_metrics(document);
    print_moves(document);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    enum metric metric = METRIC_RELIABILITY;
    if (!decision_metric(call, &metric, err))
        return EXIT_TROUBLE;
    struct decision_input *input = decision_open(call, call->operands[0], call->operands[1], err);
    if (!input)
        return EXIT_TROUBLE;

    json_t *document = decide_compare(input, metric, err);
    decision_close(input);
    return decision_print(call, document, print_comparison);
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
    .groups = OPTIONS_METHOD | OPTIONS_FILTER,
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
