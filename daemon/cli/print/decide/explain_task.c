#include "daemon/cli/print/decide/explain_task.h"

#include <string.h>

#include "daemon/analysis/run_words.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"

/* How much the overview shows; --task shows all. */
enum { TASK_SIGNS = 4, TASK_RUNS = 5 };

/* A path is never wrapped, so that it can be copied. */
void explain_print_origin(const struct explain_view *view, const char *label,
                          const struct run_note *run)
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

void explain_print_key(const struct run_note *run)
{
    struct run_key key = run_key_of(run->origin);

    if (*key.text)
        printf("%12srelix show %s\n", "", key.text);
    else
        print_text(STYLE_PLAIN, 12, "(its log does not list the task)");
}

const char *explain_spell_sign(bool is_error, bool with_failure)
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
                    explain_spell_sign(sign->is_error, with_failure));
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
    printf("      relix show %s \\\n          --diff %s\n",
           run_key_of(contrast->closest_passing->run->origin).text,
           run_key_of(contrast->closest_failing->run->origin).text);
}

static void print_contrast(const struct explain_view *view, const struct task_runs *task,
                           const struct contrast *contrast)
{
    size_t count = contrast->signs->len, shown = view->in_full ? count : MIN(count, TASK_SIGNS);
    g_autoptr(GPtrArray) compared = task_runs_traces(task, TRACE_ACTIONS);
    size_t unseen = task->runs->len - compared->len;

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
        g_string_append_printf(text, "%s%zu:%s%s", i ? " " : "", i + 1, trace->steps[i].action,
                               trace->steps[i].failed ? "(error)" : "");
    print_text(STYLE_PLAIN, 12, "%s", text->len ? text->str : "(no action)");
}

static void print_names(const char *label, const struct trace *trace)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < trace->length; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", trace->steps[i].action);
    if (trace->length > 0)
        print_text(STYLE_PLAIN, 12, "%s: %s", label, text->str);
}

static void print_run(const struct explain_view *view, const struct traced_run *run)
{
    explain_print_origin(view, outcome_word(run->note.status, run->note.success), &run->note);
    if (run->note.reason)
        print_text(STYLE_PLAIN, 12, "(%s)", run->note.reason);
    print_names("variant", &run->traces[TRACE_VARIANT]);
    print_names("injected", &run->traces[TRACE_INJECTED]);
    if (view->in_full && run->has_actions)
        print_actions(&run->traces[TRACE_ACTIONS]);
    explain_print_key(&run->note);
}

static void print_runs(const struct explain_view *view, const GArray *runs, bool passing)
{
    size_t count = 0;

    for (size_t i = 0; i < runs->len; i++) {
        const struct traced_run *run = &g_array_index(runs, struct traced_run, i);
        if (run->note.success == passing && (++count <= TASK_RUNS || view->in_full))
            print_run(view, run);
    }
    if (count > TASK_RUNS && !view->in_full)
        print_text(STYLE_PLAIN, 12, "and %zu more", count - TASK_RUNS);
}

void explain_print_task(const struct explain_view *view, const struct task_runs *task,
                        const struct contrast *contrast)
{
    if (contrast->closest_passing)
        print_contrast(view, task, contrast);
    print_runs(view, task->runs, true);
    print_runs(view, task->runs, false);
}
