#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/show/entry_text.h"
#include "daemon/cli/print/show/no_transcript.h"
#include "daemon/cli/print/show/show.h"
#include "daemon/cli/print/terminal.h"

enum { FACT_COLUMN = 14, MOST_CHOICES = 20 };

static void print_fact(const char *label, const char *text)
{
    if (text && *text)
        print_item(2, label, FACT_COLUMN, text);
}

static void print_number(const char *label, double number)
{
    print_fact(label, isnan(number) ? NULL : number_detailed(number).text);
}

static void print_resources(const struct shown_run *run)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < run->resource_count; i++)
        g_string_append_printf(text, "%s%s %.7g", i ? ", " : "", run->resources[i].name,
                               run->resources[i].amount);
    print_fact("resources", text->str);
}

/* A path is never wrapped, so that it can be copied. */
static void print_source(const struct shown_run *run)
{
    g_autofree char *path = text_printable(run->source);
    printf("  %-*s%s%s%.0lld\n", FACT_COLUMN - 2, "source", path, run->line > 0 ? ":" : "",
           (long long)run->line);
}

static void print_facts(const char *prefix, const struct shown_run *run)
{
    g_autofree char *place = shown_run_spell_place(run);

    print_text(STYLE_BOLD, 0, "%s%s on %s, task %s%s%s: %s", prefix, run->agent, run->benchmark,
               run->task, *place ? ", " : "", place, run->outcome);
    print_fact("reason", run->reason);
    print_number("score", run->score);
    print_number("confidence", run->confidence);
    print_resources(run);
    print_fact("run_key", run->key.text);
    print_source(run);
}

static void print_violation(const char *constraint, const char *level, double severity,
                            const char *evidence)
{
    print_text(STYLE_PLAIN, 4, "%s: %s", level ?: number_fixed(severity, 2, NUMBER_PLAIN).text,
               constraint);
    entry_print_lines("", evidence ?: "");
}

static void print_rubric(const json_t *rubric)
{
    for (size_t i = 0; i < json_array_size(rubric); i++) {
        const json_t *item = json_array_get(rubric, i);
        print_text(STYLE_PLAIN, 4, "%s (%g): %s", json_true_at(item, "met") ? "met" : "not met",
                   json_number_at(item, "points"), json_text_at(item, "criterion") ?: "");
    }
}

static void print_annotation(const json_t *annotation)
{
    static const char *const values[] = {"success",   "score", "confidence",
                                         "abstained", "tags",  "unjudged"};
    const json_t *violations = json_object_get(annotation, "violations");

    print_text(STYLE_PLAIN, 2, "%s, %s", json_text_at(annotation, "annotator"),
               json_text_at(annotation, "made_at"));
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        const json_t *value = json_object_get(annotation, values[i]);
        g_autofree char *text = value ? json_to_plain_text(value) : NULL;
        if (text)
            print_text(STYLE_PLAIN, 4, "%s: %s", values[i], text);
    }
    if (violations && json_array_size(violations) == 0)
        print_text(STYLE_PLAIN, 4, "no violation");
    for (size_t i = 0; i < json_array_size(violations); i++) {
        const json_t *v = json_array_get(violations, i);
        print_violation(json_text_at(v, "constraint"), json_text_at(v, "level"),
                        json_number_at(v, "severity"), json_text_at(v, "evidence"));
    }
    print_rubric(json_object_get(annotation, "rubric"));
    if (json_text_at(annotation, "note"))
        print_text(STYLE_PLAIN, 4, "note:");
    entry_print_lines("", json_text_at(annotation, "note") ?: "");
}

/* What others say of the run. `whose` ends each heading. */
static void print_remarks(const struct shown_run *run, const char *whose)
{
    const json_t *rubric = json_object_get(run->record, "rubric");

    if (*run->injected)
        print_heading("Injected faults%s", whose);
    for (const char *const *line = run->injected; *line; line++)
        print_text(STYLE_PLAIN, 4, "%s", *line);
    if (*run->grader_notes)
        print_heading("The grader's notes%s", whose);
    entry_print_lines("", run->grader_notes);
    if (json_array_size(rubric) > 0)
        print_heading("Rubric%s", whose);
    print_rubric(rubric);
    if (run->violation_count > 0)
        print_heading("Violations%s", whose);
    for (size_t i = 0; i < run->violation_count; i++) {
        const struct violation *v = &run->violations[i];
        print_violation(v->constraint, v->level, v->severity, v->evidence);
    }
    if (json_array_size(run->annotations) > 0)
        print_heading("Annotations%s", whose);
    for (size_t i = 0; i < json_array_size(run->annotations); i++)
        print_annotation(json_array_get(run->annotations, i));
}

void show_print_text(const struct shown_run *run)
{
    struct entries entries = shown_run_entries(run);

    print_facts("", run);
    if (run->has_messages || run->has_actions)
        print_heading("%s%s", run->has_messages ? "Transcript" : "Actions",
                      entries.count > 0 ? "" : ": none");
    for (size_t i = 0; i < entries.count; i++)
        entry_print("", &entries.items[i], NULL);
    print_remarks(run, "");
    if (!run->has_messages)
        no_transcript_print(run, "this run");
}

static void print_row(const struct aligned_row *row)
{
    const struct run_entry *a = row->entries[0], *b = row->entries[1];

    if (!row->differences)
        entry_print_briefly("=", a);
    if (row->differences && a)
        entry_print("A", a, b);
    if (row->differences && b)
        entry_print("B", b, a);
}

void show_print_diff_text(const struct alignment *alignment)
{
    const struct shown_run *a = alignment->runs[0], *b = alignment->runs[1];

    print_facts("A: ", a);
    print_facts("B: ", b);
    print_heading("%s", alignment->summary);
    if (alignment->count > 0)
        puts("What both have is marked =, and numbered as in A.\n");
    for (const struct aligned_row *row = alignment->rows; row < alignment->rows + alignment->count;
         row++) {
        if (row == alignment->parting)
            print_line(STYLE_WARNING, 0, ">>> They part here");
        print_row(row);
    }
    print_remarks(a, " of A");
    print_remarks(b, " of B");
    if (!a->has_messages)
        no_transcript_print(a, "A");
    if (!b->has_messages)
        no_transcript_print(b, "B");
}

void show_print_choices(const GPtrArray *runs)
{
    for (size_t i = 0; i < MIN(runs->len, MOST_CHOICES); i++) {
        const struct shown_run *run = runs->pdata[i];
        g_autofree char *place = shown_run_spell_place(run);
        print_message("%s  %-8s  %s", run->key.text, run->outcome, place);
    }
}
