#include <string.h>

#include "daemon/analysis/decide/explain/result_runs.h"
#include "daemon/base/text.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/print/terminal.h"

/* How much the overview shows; --task and --json show all. */
enum { TEXT_TASKS = 30, FINDINGS = 10, TASK_SIGNS = 4, TASK_RUNS = 5, EVIDENCE_CHARACTERS = 200 };

struct view {
    bool in_full;
    char *directory; /* that all sources share, ending in a slash; may be empty */
};

static void narrow_directory(struct view *view, const json_t *runs)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const char *source = json_text_at(json_array_get(runs, i), "source");
        size_t shared = 0;
        if (!view->directory)
            view->directory = g_strdup(source);
        for (size_t at = 0; source[at] && source[at] == view->directory[at]; at++)
            shared = source[at] == '/' ? at + 1 : shared;
        view->directory[shared] = '\0';
    }
}

static struct view view_of(const json_t *document)
{
    struct view view = {.in_full = json_text_at(document, "task") != NULL};
    const json_t *task;
    size_t i;

    json_array_foreach (json_object_get(document, "tasks"), i, task)
        narrow_directory(&view, json_object_get(task, "runs"));
    narrow_directory(&view,
                     json_object_get(json_object_get(document, "confident_failures"), "worst"));
    narrow_directory(&view, json_object_get(json_object_get(document, "violations"), "worst"));
    return view;
}

/* A path is never wrapped, so that it can be copied. */
static void print_origin(const struct view *view, const char *label, const json_t *run)
{
    const json_t *trial = json_object_get(run, "trial");
    g_autofree char *path = text_printable(json_text_at(run, "source") + strlen(view->directory));

    printf("    %-8s", label);
    if (trial)
        printf("trial %lld, ", (long long)json_integer_value(trial));
    fputs(path, stdout);
    if (json_count_at(run, "line") > 0)
        printf(":%zu", json_count_at(run, "line"));
    putchar('\n');
}

/* What the failing runs have in common. */
static const char *spell_event(const json_t *sign)
{
    if (json_says(sign, "event", "error"))
        return "gives an error";
    return json_says(sign, "goes_with", "failure") ? "is called" : "is not called";
}

static void print_association(const json_t *sign, const json_t *with_actions)
{
    size_t passing = json_count_at(sign, "passing"), failing = json_count_at(sign, "failing");
    size_t all_passing = json_count_at(with_actions, "passing");
    size_t all_failing = json_count_at(with_actions, "failing");
    bool with_failure = json_says(sign, "goes_with", "failure");
    bool is_clean = with_failure ? failing == all_failing && passing == 0
                                 : passing == all_passing && failing == 0;
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "Fails %swhen %s %s", is_clean ? "" : "more often ",
                    json_text_at(sign, "action"), spell_event(sign));
    if (!is_clean)
        g_string_append_printf(text, ", as in %zu of %zu failing runs and %zu of %zu passing",
                               with_failure ? failing : all_failing - failing, all_failing,
                               with_failure ? passing : all_passing - passing, all_passing);
    g_string_append(text, json_true_at(sign, "beyond_chance") ? " (beyond chance)." : ".");
    print_bullet(text->str);
}

static void print_divergence(const json_t *divergence)
{
    const char *passing = json_text_at(divergence, "passing");
    const char *failing = json_text_at(divergence, "failing");
    g_autofree char *text =
        passing || failing
            ? g_strdup_printf("Diverges at step %zu: the passing run %s%s, the failing run %s%s.",
                              json_count_at(divergence, "step"), passing ? "takes " : "ends",
                              passing ? passing : "", failing ? "takes " : "ends",
                              failing ? failing : "")
            : g_strdup("A passing and a failing run take the same actions in the same order; "
                       "look at their arguments, their text and the grader.");
    print_bullet(text);
}

static void print_contrast(const struct view *view, const json_t *task)
{
    const json_t *with_actions = json_object_get(task, "with_actions");
    const json_t *signs = json_object_get(task, "associations");
    size_t count = json_array_size(signs), shown = view->in_full ? count : MIN(count, TASK_SIGNS);
    size_t compared =
        json_count_at(with_actions, "passing") + json_count_at(with_actions, "failing");
    size_t unseen = json_count_at(task, "passed") + json_count_at(task, "failed") - compared;

    if (json_is_null(json_object_get(task, "divergence")))
        return;
    for (size_t i = 0; i < shown; i++)
        print_association(json_array_get(signs, i), with_actions);
    if (count == 0)
        print_bullet("No action sets the failing runs apart.");
    print_divergence(json_object_get(task, "divergence"));
    if (unseen > 0) {
        g_autofree char *text =
            g_strdup_printf("This leaves out %zu run%s that crashed or logged no actions.", unseen,
                            text_plural(unseen));
        print_bullet(text);
    }
}

static void print_actions(const json_t *actions)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(actions); i++)
        g_string_append_printf(text, "%s%zu:%s", i ? " " : "", i + 1,
                               json_string_value(json_array_get(actions, i)));
    print_text(STYLE_PLAIN, 12, "%s", text->len ? text->str : "(no action)");
}

static void print_runs(const struct view *view, const json_t *runs, bool passing)
{
    const json_t *run;
    size_t i, count = 0;

    json_array_foreach (runs, i, run) {
        if (json_says(run, "outcome", "passed") != passing ||
            (++count > TASK_RUNS && !view->in_full))
            continue;
        print_origin(view, json_text_at(run, "outcome"), run);
        if (json_text_at(run, "reason"))
            print_text(STYLE_PLAIN, 12, "(%s)", json_text_at(run, "reason"));
        if (json_object_get(run, "actions"))
            print_actions(json_object_get(run, "actions"));
    }
    if (count > TASK_RUNS && !view->in_full)
        print_text(STYLE_PLAIN, 12, "and %zu more", count - TASK_RUNS);
}

static void print_task(const struct view *view, const json_t *task)
{
    size_t passed = json_count_at(task, "passed"), failed = json_count_at(task, "failed");

    print_heading("Task %s: %zu of %zu run%s passed%s", json_text_at(task, "task"), passed,
                  passed + failed, text_plural(passed + failed),
                  (passed && failed) || passed + failed == 1 ? "" : ", so it is not flaky");
    print_contrast(view, task);
    print_runs(view, json_object_get(task, "runs"), true);
    print_runs(view, json_object_get(task, "runs"), false);
}

static void print_reading_help(const json_t *tasks)
{
    bool any_contrast = false, any_flaky = false;
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        const json_t *task = json_array_get(tasks, i);
        any_contrast |= json_is_object(json_object_get(task, "divergence"));
        any_flaky |= json_count_at(task, "passed") && json_count_at(task, "failed");
    }
    if (any_flaky)
        putchar('\n');
    if (any_contrast)
        print_text(STYLE_PLAIN, 0,
                   "What follows are associations, not causes. With few runs of a task, an action "
                   "can split them by luck, so take each as a place to look unless it is marked "
                   "'beyond chance'. The step is where the passing and the failing run that agree "
                   "longest first differ.");
    else if (any_flaky)
        print_text(STYLE_PLAIN, 0, "Log actions to see what sets the failing runs apart.");
}

static void print_across_tasks(const json_t *signs)
{
    const json_t *sign;
    size_t i;

    if (json_array_size(signs) == 0)
        return;
    print_heading("Across the flaky tasks, and beyond chance");
    json_array_foreach (signs, i, sign) {
        g_autofree char *text = g_strdup_printf(
            "Fails more often when %s %s: in %zu of the %zu tasks where that varies.",
            json_text_at(sign, "action"), spell_event(sign), json_count_at(sign, "agreeing_tasks"),
            json_count_at(sign, "tasks"));
        print_bullet(text);
    }
}

static void print_tasks(const struct view *view, const json_t *document)
{
    const json_t *tasks = json_object_get(document, "tasks");
    size_t flaky = json_count_at(json_object_get(document, "task_counts"), "flaky");

    print_reading_help(tasks);
    print_across_tasks(json_object_get(document, "across_tasks"));
    if (view->directory && *view->directory) {
        g_autofree char *directory = text_printable(view->directory);
        printf("\nSources are under %s\n", directory);
    }
    for (size_t i = 0; i < json_array_size(tasks); i++)
        print_task(view, json_array_get(tasks, i));
    if (flaky > json_array_size(tasks)) {
        putchar('\n');
        print_text(STYLE_PLAIN, 0, "That is %zu of the %zu flaky tasks; --limit %zu shows all.",
                   json_array_size(tasks), flaky, flaky);
    }
}

static void print_evidence(const struct view *view, const char *evidence)
{
    bool is_cut = !view->in_full && g_utf8_strlen(evidence, -1) > EVIDENCE_CHARACTERS;
    g_autofree char *shown =
        is_cut ? g_utf8_substring(evidence, 0, EVIDENCE_CHARACTERS) : g_strdup(evidence);
    print_text(STYLE_PLAIN, 12, "\"%s%s\"", shown, is_cut ? "..." : "");
}

static void print_finding(const struct view *view, const json_t *finding)
{
    const char *constraint = json_text_at(finding, "constraint");
    const char *level = json_text_at(finding, "level"), *variant = json_text_at(finding, "variant");
    double weight = json_number_at(finding, constraint ? "severity" : "confidence");
    g_autoptr(GString) text = g_string_new(NULL);

    if (constraint)
        g_string_append_printf(text, "%s, in ", constraint);
    g_string_append_printf(text, "task %s", json_text_at(finding, "task"));
    if (!json_says(finding, "condition", "baseline"))
        g_string_append_printf(text, " (%s%s%s)", json_text_at(finding, "condition"),
                               variant ? ": " : "", variant ? variant : "");
    print_item(2, level ? level : number_text(weight, 2, false).text, 12, text->str);
    print_origin(view, "", finding);
    if (json_text_at(finding, "evidence"))
        print_evidence(view, json_text_at(finding, "evidence"));
}

static void print_findings(const struct view *view, const json_t *findings, const char *title,
                           const char *among, const char *unmeasured)
{
    const json_t *worst = json_object_get(findings, "worst");
    size_t count = json_count_at(findings, "count"), runs = json_count_at(findings, "among_runs");

    putchar('\n');
    if (runs == 0)
        print_text(STYLE_BOLD, 0, "%s: unknown, as %s", title, unmeasured);
    else
        print_text(STYLE_BOLD, 0, "%s: %zu in %zu run%s %s", title, count, runs, text_plural(runs),
                   among);
    for (size_t i = 0; i < json_array_size(worst); i++)
        print_finding(view, json_array_get(worst, i));
    if (count > json_array_size(worst))
        print_text(STYLE_PLAIN, 12, "and %zu more", count - json_array_size(worst));
}

static void print_title(const json_t *document)
{
    const json_t *counts = json_object_get(document, "task_counts");
    const char *benchmark = json_text_at(document, "benchmark");
    size_t flaky = json_count_at(counts, "flaky");

    if (json_text_at(document, "task"))
        print_text(STYLE_BOLD, 0, "Task %s of %s", json_text_at(document, "task"), benchmark);
    else
        print_text(STYLE_BOLD, 0, "%zu flaky task%s on %s; %zu passed in every run, %zu in none",
                   flaky, text_plural(flaky), benchmark, json_count_at(counts, "always_pass"),
                   json_count_at(counts, "always_fail"));
}

static void print_explanation(const json_t *document)
{
    struct view view = view_of(document);
    g_autofree char *confident = g_strdup_printf("Confident failures (%g or more)", CONFIDENT);

    print_title(document);
    decision_print_context(document);
    decision_print_notes(document);
    print_tasks(&view, document);
    print_findings(&view, json_object_get(document, "confident_failures"), confident,
                   "that state a confidence", "no run states a confidence");
    print_findings(&view, json_object_get(document, "violations"), "Violations", "that were judged",
                   "no run was judged");
    g_free(view.directory);
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    struct explain_request request = {call_text(call, "task"), call->json ? SIZE_MAX : TEXT_TASKS,
                                      FINDINGS};
    if (!call_count(call, "limit", 1, 1000000, &request.most_tasks, err))
        return EXIT_TROUBLE;
    if (call_has(call, "limit"))
        request.most_findings = request.most_tasks;
    struct decision_input *input = decision_open(call, call->operands[0], NULL, err);
    if (!input)
        return EXIT_TROUBLE;

    json_t *document = decide_explain(input, &request, err);
    decision_close(input);
    return decision_print(call, document, print_explanation);
}

static const struct command_option options[] = {
    OPTION_BENCHMARK,
    {"task", "NAME", "this task alone, with the actions of each run"},
    {"limit", "N", "list at most N flaky tasks, N confident failures and N violations"},
    {0},
};

const struct command command_explain = {
    .name = "explain",
    .operands = "AGENT",
    .summary = "show where an agent is flaky, overconfident or unsafe",
    .description = "Lists the tasks that pass in some runs and fail in others, with the actions "
                   "that set the two apart and the source of each run; then confident failures "
                   "and the worst violations. It shows association, not cause.",
    .example = "relix explain candidate --benchmark support --task refund-17",
    .options = options,
    .groups = OPTIONS_FILTER,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
