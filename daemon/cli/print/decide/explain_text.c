#include <string.h>

#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/terminal.h"

/* How much the overview shows; --task shows all. */
enum { TASK_SIGNS = 4, TASK_RUNS = 5, EVIDENCE_CHARACTERS = 200 };

struct view {
    bool in_full;
    char *directory; /* that all sources share, ending in a slash; may be empty */
};

static char *shared_directory(const GPtrArray *runs)
{
    char *directory = g_strdup(runs->len > 0 ? ((struct run_note *)runs->pdata[0])->source : "");

    for (size_t i = 0; i < runs->len; i++) {
        const char *source = ((struct run_note *)runs->pdata[i])->source;
        size_t shared = 0;
        for (size_t at = 0; source[at] && source[at] == directory[at]; at++)
            shared = source[at] == '/' ? at + 1 : shared;
        directory[shared] = '\0';
    }
    return directory;
}

/* A path is never wrapped, so that it can be copied. */
static void print_origin(const struct view *view, const char *label, const struct run_note *run)
{
    g_autofree char *path = text_printable(run->source + strlen(view->directory));

    printf("    %-8s", label);
    if (run->trial != RUN_NO_TRIAL)
        printf("trial %lld, ", (long long)run->trial);
    fputs(path, stdout);
    if (run->origin.line > 0)
        printf(":%lld", (long long)run->origin.line);
    putchar('\n');
}

/* What the failing runs have in common. */
static const char *spell_sign(bool is_error, bool with_failure)
{
    return is_error ? "gives an error" : with_failure ? "is called" : "is not called";
}

static void print_association(const struct sign *sign, const struct contrast *all)
{
    bool with_failure = sign->gap > 0;
    size_t failing = with_failure ? sign->failing : all->failing - sign->failing;
    size_t passing = with_failure ? sign->passing : all->passing - sign->passing;
    bool is_clean = failing == all->failing && passing == 0;
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "Fails %swhen %s %s", is_clean ? "" : "more often ", sign->action,
                    spell_sign(sign->is_error, with_failure));
    if (!is_clean)
        g_string_append_printf(text, ", as in %zu of %zu failing runs and %zu of %zu passing",
                               failing, all->failing, passing, all->passing);
    g_string_append(text, sign->beyond_chance ? " (beyond chance)." : ".");
    print_bullet(text->str);
}

static void print_divergence(const struct contrast *contrast)
{
    const char *passing = trace_action(contrast->closest_passing, contrast->shared_steps);
    const char *failing = trace_action(contrast->closest_failing, contrast->shared_steps);
    g_autofree char *text =
        passing || failing
            ? g_strdup_printf("Diverges at step %zu: the passing run %s%s, the failing run %s%s.",
                              contrast->shared_steps + 1, passing ? "takes " : "ends",
                              passing ? passing : "", failing ? "takes " : "ends",
                              failing ? failing : "")
            : g_strdup("A passing and a failing run take the same actions in the same order; "
                       "look at their arguments, their text and the grader.");
    print_bullet(text);
}

static void print_contrast(const struct view *view, const struct explained_task *explained)
{
    const struct contrast *contrast = &explained->contrast;
    size_t count = contrast->signs->len, shown = view->in_full ? count : MIN(count, TASK_SIGNS);
    size_t unseen = explained->task->runs->len - contrast->passing - contrast->failing;

    if (!contrast->closest_passing)
        return;
    for (size_t i = 0; i < shown; i++)
        print_association(&g_array_index(contrast->signs, struct sign, i), contrast);
    if (count == 0)
        print_bullet("No action sets the failing runs apart.");
    print_divergence(contrast);
    if (unseen > 0) {
        g_autofree char *text =
            g_strdup_printf("This leaves out %zu run%s that crashed or logged no actions.", unseen,
                            text_plural(unseen));
        print_bullet(text);
    }
}

static void print_actions(const struct trace *trace)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < trace->length; i++)
        g_string_append_printf(text, "%s%zu:%s", i ? " " : "", i + 1, trace->steps[i].action);
    print_text(STYLE_PLAIN, 12, "%s", text->len ? text->str : "(no action)");
}

static void print_runs(const struct view *view, const GArray *runs, bool passing)
{
    size_t count = 0;

    for (size_t i = 0; i < runs->len; i++) {
        const struct traced_run *run = &g_array_index(runs, struct traced_run, i);
        if (run->note.success != passing || (++count > TASK_RUNS && !view->in_full))
            continue;
        print_origin(view, run_note_outcome(&run->note), &run->note);
        if (run->note.reason)
            print_text(STYLE_PLAIN, 12, "(%s)", run->note.reason);
        if (view->in_full && run->has_actions)
            print_actions(&run->trace);
    }
    if (count > TASK_RUNS && !view->in_full)
        print_text(STYLE_PLAIN, 12, "and %zu more", count - TASK_RUNS);
}

static void print_task(const struct view *view, const struct explained_task *explained)
{
    const struct task_runs *task = explained->task;
    size_t runs = task->runs->len;
    bool is_flaky = task->successes > 0 && task->successes < runs;

    print_heading("Task %s: %zu of %zu run%s passed%s", task->name, task->successes, runs,
                  text_plural(runs), is_flaky || runs == 1 ? "" : ", so it is not flaky");
    print_contrast(view, explained);
    print_runs(view, task->runs, true);
    print_runs(view, task->runs, false);
}

static void print_reading_help(const struct explain_answer *answer)
{
    bool any_contrast = false, any_flaky = answer->flaky > 0;
    for (size_t i = 0; i < answer->tasks->len; i++)
        any_contrast |=
            g_array_index(answer->tasks, struct explained_task, i).contrast.closest_passing != NULL;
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

static void print_across_tasks(const GArray *signs)
{
    if (signs->len > 0)
        print_heading("Across the flaky tasks, and beyond chance");
    for (size_t i = 0; i < signs->len; i++) {
        const struct pooled_sign *sign = &g_array_index(signs, struct pooled_sign, i);
        g_autofree char *text = g_strdup_printf(
            "Fails more often when %s %s: in %zu of the %zu tasks where that varies.", sign->action,
            spell_sign(sign->is_error, sign->excess > 0), pooled_sign_agreeing_tasks(sign),
            sign->tasks);
        print_bullet(text);
    }
}

static void print_tasks(const struct view *view, const struct explain_answer *answer)
{
    print_reading_help(answer);
    print_across_tasks(answer->across_tasks);
    if (*view->directory) {
        g_autofree char *directory = text_printable(view->directory);
        printf("\nSources are under %s\n", directory);
    }
    for (size_t i = 0; i < answer->tasks->len; i++)
        print_task(view, &g_array_index(answer->tasks, struct explained_task, i));
    if (answer->flaky > answer->tasks->len) {
        putchar('\n');
        print_text(STYLE_PLAIN, 0, "That is %u of the %zu flaky tasks; --limit %zu shows all.",
                   answer->tasks->len, answer->flaky, answer->flaky);
    }
}

static void print_evidence(const struct view *view, const char *evidence)
{
    bool is_cut = !view->in_full && g_utf8_strlen(evidence, -1) > EVIDENCE_CHARACTERS;
    g_autofree char *shown =
        is_cut ? g_utf8_substring(evidence, 0, EVIDENCE_CHARACTERS) : g_strdup(evidence);
    print_text(STYLE_PLAIN, 12, "\"%s%s\"", shown, is_cut ? "..." : "");
}

static void print_finding(const struct view *view, const struct finding *finding)
{
    const struct run_note *run = &finding->note;
    g_autoptr(GString) text = g_string_new(NULL);

    if (finding->constraint)
        g_string_append_printf(text, "%s, in ", finding->constraint);
    g_string_append_printf(text, "task %s", run->task);
    if (run->condition != CONDITION_BASELINE)
        g_string_append_printf(text, " (%s%s%s)", condition_names[run->condition],
                               run->variant ? ": " : "", run->variant ? run->variant : "");
    print_item(
        2, finding->level ? finding->level : number_fixed(finding->weight, 2, NUMBER_PLAIN).text,
        12, text->str);
    print_origin(view, "", run);
    if (finding->evidence)
        print_evidence(view, finding->evidence);
}

static void print_findings(const struct view *view, const struct findings *findings, size_t runs,
                           const char *title, const char *among, const char *unmeasured)
{
    const GArray *worst = findings->worst;

    putchar('\n');
    if (runs == 0)
        print_text(STYLE_BOLD, 0, "%s: unknown, as %s", title, unmeasured);
    else
        print_text(STYLE_BOLD, 0, "%s: %zu in %zu run%s %s", title, findings->count, runs,
                   text_plural(runs), among);
    for (size_t i = 0; i < worst->len; i++)
        print_finding(view, &g_array_index(worst, struct finding, i));
    if (findings->count > worst->len)
        print_text(STYLE_PLAIN, 12, "and %zu more", findings->count - worst->len);
}

static void print_title(const struct explain_answer *answer)
{
    const char *benchmark = answer->input->benchmark;

    if (answer->task)
        print_text(STYLE_BOLD, 0, "Task %s of %s", answer->task, benchmark);
    else
        print_text(STYLE_BOLD, 0, "%zu flaky task%s on %s; %zu passed in every run, %zu in none",
                   answer->flaky, text_plural(answer->flaky), benchmark, answer->always_pass,
                   answer->always_fail);
}

void explain_print_text(const struct explain_answer *answer)
{
    const struct result_runs *result = answer->result;
    struct view view = {answer->task != NULL, shared_directory(answer->shown_runs)};
    g_autofree char *confident = g_strdup_printf("Confident failures (%g or more)", CONFIDENT);

    print_title(answer);
    print_subjects(answer->input);
    print_notes(answer->notes);
    print_tasks(&view, answer);
    print_findings(&view, &result->confident_failures, result->runs_with_confidence, confident,
                   "that state a confidence", "no run states a confidence");
    print_findings(&view, &result->violations, result->judged_runs, "Violations",
                   "that were judged", "no run was judged");
    g_free(view.directory);
}
