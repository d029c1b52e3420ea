#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/explain_task.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/terminal.h"

enum { EVIDENCE_CHARACTERS = 200 }; /* in the overview; --task shows all */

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

static void print_task(const struct explain_view *view, const struct explained_task *explained)
{
    const struct task_runs *task = explained->task;
    size_t runs = task->runs->len;
    bool is_flaky = task->successes > 0 && task->successes < runs;

    print_heading("Task %s: %zu of %zu run%s passed%s", task->name, task->successes, runs,
                  text_plural(runs), is_flaky || runs == 1 ? "" : ", so it is not flaky");
    explain_print_task(view, task, &explained->contrast);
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

static void print_pooled_signs(const GArray *signs, enum trace_kind kind)
{
    for (size_t i = 0; i < signs->len; i++) {
        const struct pooled_sign *sign = &g_array_index(signs, struct pooled_sign, i);
        const char *const events[] = {[TRACE_ACTIONS] =
                                          explain_spell_sign(sign->is_error, sign->sums.excess > 0),
                                      [TRACE_INJECTED] = "is injected",
                                      [TRACE_VARIANT] = "is the variant"};
        g_autofree char *text = g_strdup_printf(
            "Fails more often when %s %s: in %zu of the %zu tasks where that varies.", sign->action,
            events[kind], pooled_sign_agreeing_tasks(sign), sign->tasks);
        print_bullet(text);
    }
}

static void print_rest(size_t shown, size_t count, const char *what)
{
    if (shown == count)
        return;
    putchar('\n');
    print_text(STYLE_PLAIN, 0, "That is %zu of the %zu %s; --limit %zu shows all.", shown, count,
               what, count);
}

static void print_tasks(const struct explain_view *view, const struct explain_answer *answer)
{
    print_reading_help(answer);
    if (answer->across_tasks->len > 0)
        print_heading("Across the flaky tasks, and beyond chance");
    print_pooled_signs(answer->across_tasks, TRACE_ACTIONS);
    if (*view->directory) {
        g_autofree char *directory = text_printable(view->directory);
        printf("\nSources are under %s\n", directory);
    }
    for (size_t i = 0; i < answer->tasks->len; i++)
        print_task(view, &g_array_index(answer->tasks, struct explained_task, i));
    if (!answer->task)
        print_rest(answer->tasks->len, answer->flaky, "flaky tasks");
}

static void print_always_failing(const struct explain_answer *answer)
{
    if (answer->task || answer->always_fail == 0)
        return;
    print_heading("Tasks that failed in every run, each with one of its runs");
    for (size_t i = 0; i < answer->always_failing->len; i++) {
        const struct task_runs *task = answer->always_failing->pdata[i];
        print_text(STYLE_PLAIN, 4, "%s: 0 of %u", task->name, task->runs->len);
        explain_print_key(&g_array_index(task->runs, struct traced_run, 0).note);
    }
    print_rest(answer->always_failing->len, answer->always_fail, "tasks that always failed");
}

static void print_perturbed_task(const struct explain_view *view, enum condition condition,
                                 const struct perturbed_task *perturbed)
{
    const struct task_runs *task = perturbed->task, *baseline = perturbed->baseline;

    print_heading("Task %s under %s: %zu of %u passed, and %zu of %u at baseline", task->name,
                  condition_names[condition], task->successes, task->runs->len,
                  baseline ? baseline->successes : 0, baseline ? baseline->runs->len : 0);
    if (perturbed->is_against_baseline)
        print_bullet("The passing runs in what follows are those at baseline.");
    explain_print_task(view, task, &perturbed->contrast);
}

static void print_loss_summary(const struct loss *loss, const struct estimate *robustness)
{
    size_t signs = 0;

    print_heading("Under %s: %zu of %zu task%s did worse than at baseline, and %zu better",
                  condition_names[loss->condition], loss->worse, loss->matched,
                  text_plural(loss->matched), loss->better);
    if (robustness->unmeasured)
        print_text(STYLE_PLAIN, 0, "Robustness is unmeasured, as %s.", robustness->unmeasured);
    else
        print_text(STYLE_PLAIN, 0, "Robustness is %s (%s).%s",
                   number_share(robustness->value, NUMBER_PLAIN).text,
                   number_interval(robustness, 3, NUMBER_PLAIN).text,
                   loss->worse > 0 ? " Any one task can do worse by luck." : "");
    if (loss->crashed > 0)
        print_text(STYLE_PLAIN, 0, "On the tasks that did worse, %zu of %zu failing run%s crashed.",
                   loss->crashed, loss->failed, text_plural(loss->failed));
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++)
        signs += loss->across_tasks[kind]->len;
    if (signs > 0)
        print_text(STYLE_PLAIN, 0, "Among the perturbed runs of a task, and beyond chance:");
    for (int kind = 0; kind < TRACE_KIND_COUNT; kind++)
        print_pooled_signs(loss->across_tasks[kind], kind);
}

static void print_loss(const struct explain_view *view, const struct explain_answer *answer,
                       const struct loss *loss)
{
    if (!answer->task)
        print_loss_summary(loss, explain_robustness(answer, loss->condition));
    for (size_t i = 0; i < loss->tasks->len; i++)
        print_perturbed_task(view, loss->condition,
                             &g_array_index(loss->tasks, struct perturbed_task, i));
    if (!answer->task)
        print_rest(loss->tasks->len, loss->worse, "tasks that did worse");
}

static void print_evidence(const struct explain_view *view, const char *evidence)
{
    bool is_cut = !view->in_full && g_utf8_strlen(evidence, -1) > EVIDENCE_CHARACTERS;
    g_autofree char *shown =
        is_cut ? g_utf8_substring(evidence, 0, EVIDENCE_CHARACTERS) : g_strdup(evidence);
    print_text(STYLE_PLAIN, 12, "\"%s%s\"", shown, is_cut ? "..." : "");
}

static void print_finding(const struct explain_view *view, const struct finding *finding)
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
    explain_print_origin(view, "", run);
    if (finding->evidence)
        print_evidence(view, finding->evidence);
    explain_print_key(run);
}

static void print_findings(const struct explain_view *view, const struct findings *findings,
                           size_t runs, const char *title, const char *among,
                           const char *unmeasured)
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
    struct explain_view view = {answer->task != NULL, shared_directory(answer->shown_runs)};
    g_autofree char *confident = g_strdup_printf("Confident failures (%g or more)", CONFIDENT);

    print_title(answer);
    print_subjects(answer->input);
    print_notes(answer->notes);
    print_tasks(&view, answer);
    print_always_failing(answer);
    for (size_t i = 0; i < answer->losses->len; i++)
        print_loss(&view, answer, &g_array_index(answer->losses, struct loss, i));
    print_findings(&view, &result->confident_failures, result->runs_with_confidence, confident,
                   "that state a confidence", "no run states a confidence");
    print_findings(&view, &result->violations, result->judged_runs, "Violations",
                   "that were judged", "no run was judged");
    g_free(view.directory);
}
