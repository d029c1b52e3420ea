#include "daemon/cli/print/diagnose/failures.h"

#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/data/describe_diagnosis.h"

#define PERCENT(share) number_percent(share, NUMBER_PLAIN).text

enum { HANG = 7, TEXT_EXAMPLES = 2 };

/* NULL where the two sides cannot be compared. */
static const char *change_of(const struct cause_shares *change)
{
    if (isnan(change->first))
        return NULL;
    if (!change->beyond_chance)
        return "inconclusive";
    return change->second > change->first ? "commoner" : "rarer";
}

static void print_shares(const struct cause_shares *shares)
{
    g_autoptr(GString) verdict = g_string_new(NULL);

    if (!(shares->first + shares->second > 0)) {
        print_text(STYLE_PLAIN, HANG, "It is in no task that both passes and fails.");
        return;
    }
    if (shares->second > 0)
        g_string_printf(verdict, ": %.1f times as common", shares->first / shares->second);
    g_string_append(verdict,
                    shares->beyond_chance ? ", which is beyond chance" : ", which may be chance");
    print_text(STYLE_PLAIN, HANG,
               "Within the same tasks it is in %s of failing runs and %s of passing ones%s.",
               PERCENT(shares->first), PERCENT(shares->second), verdict->str);
}

static void print_cause(const struct cause *cause, const struct failures_side *side)
{
    g_autofree char *count = g_strdup_printf("%5zu", cause->failing);
    g_autofree char *title = cause_phrase(&cause->label);

    putchar('\n');
    print_item(0, count, HANG, title);
    if (cause->label.kind != CAUSE_UNKNOWN) {
        print_text(STYLE_PLAIN, HANG,
                   "In %zu of %zu runs: %zu failing, of %zu task%s, and %zu passing.",
                   cause->failing + cause->passing, side->failing + side->passing, cause->failing,
                   cause->tasks, text_plural(cause->tasks), cause->passing);
        print_shares(&cause->shares);
    }
    for (size_t i = 0; i < TEXT_EXAMPLES && cause->examples[i]; i++)
        print_text(STYLE_PLAIN, HANG, "relix show %s", cause->examples[i]);
}

static void print_comparison(const struct failures_answer *answer)
{
    static const char *const headings[] = {"Cause", ">A", ">B", ">Of A", ">Of B", "In B", NULL};
    struct table *table = table_new(headings);

    for (size_t i = 0; i < answer->cause_count; i++) {
        const struct compared_cause *cause = &answer->causes[i];
        g_autofree char *title = cause_phrase(&cause->sides[0].label);
        table_add(table, "%s", title);
        table_add(table, "%zu", cause->sides[0].failing);
        table_add(table, "%zu", cause->sides[1].failing);
        table_add(table, "%s", PERCENT(cause->change.first));
        table_add(table, "%s", PERCENT(cause->change.second));
        table_add(table, "%s", cause->change.beyond_chance ? change_of(&cause->change) : "");
    }
    putchar('\n');
    table_print(table, 0);
    putchar('\n');
    print_text(STYLE_PLAIN, 0,
               "A and B count the failing runs that show the cause. The percentages are of all "
               "runs, on the tasks that both ran. A cause is marked commoner or rarer only where "
               "chance does not explain the gap. For example runs, name one agent or give --json.");
}

void failures_print_text(const struct failures_answer *answer)
{
    bool compares = answer->side_count == TALLY_SIDES;

    for (size_t i = 0; i < answer->side_count; i++) {
        const struct failures_side *side = &answer->sides[i];
        print_text(STYLE_BOLD, 0, "%s%s%s on %s: %zu of %zu runs failed",
                   !compares ? ""
                   : i       ? "B  "
                             : "A  ",
                   side->name, side->simulated ? " (simulated)" : "", answer->benchmark,
                   side->failing, side->failing + side->passing);
    }
    for (const char *const *adjustment = answer->adjustments; *adjustment; adjustment++)
        print_text(STYLE_WARNING, 2, "%s", *adjustment);
    if (answer->cause_count == 0)
        return;
    print_text(STYLE_PLAIN, 2, "A failing run counts under each cause that it shows.");
    if (compares)
        print_comparison(answer);
    for (size_t i = 0; !compares && i < answer->cause_count; i++)
        print_cause(&answer->causes[i].sides[0], &answer->sides[0]);
    if (answer->left_out > 0 || *answer->notes)
        print_heading("Notes");
    if (answer->left_out > 0)
        print_text(STYLE_PLAIN, 2, "- Rarer causes that are left out: %zu. --limit shows more.",
                   answer->left_out);
    for (const char *const *note = answer->notes; *note; note++)
        print_bullet(*note);
}

static json_t *describe_with_examples(const struct cause *cause)
{
    json_t *described = describe_cause(cause);
    json_object_set_new(described, "examples", json_texts(cause->examples));
    return described;
}

static json_t *describe_compared(const struct compared_cause *cause)
{
    json_t *described = describe_with_examples(&cause->sides[1]);

    json_object_set_new(described, "before", describe_with_examples(&cause->sides[0]));
    json_object_set_new(described, "change",
                        json_pack("{so so ss?}", "a", json_number_or_null(cause->change.first), "b",
                                  json_number_or_null(cause->change.second), "verdict",
                                  change_of(&cause->change)));
    return described;
}

static json_t *describe_side(const struct failures_side *side)
{
    size_t runs = side->failing + side->passing;
    return json_pack("{ss ss* sb sI sI sI}", "agent", side->agent, "build", side->build,
                     "simulated", side->simulated, "runs", (json_int_t)runs, "failing_runs",
                     (json_int_t)side->failing, "transcripts", (json_int_t)side->with_transcript);
}

void failures_print_json(const struct failures_answer *answer)
{
    json_t *results = json_array(), *causes = json_array();

    for (size_t i = 0; i < answer->side_count; i++)
        json_array_append_new(results, describe_side(&answer->sides[i]));
    for (size_t i = 0; i < answer->cause_count; i++)
        json_array_append_new(causes, answer->side_count == TALLY_SIDES
                                          ? describe_compared(&answer->causes[i])
                                          : describe_with_examples(&answer->causes[i].sides[0]));
    json_auto_t *document = json_pack(
        "{ss so so so so sI}", "benchmark", answer->benchmark, "results", results, "adjustments",
        json_texts(answer->adjustments), "notes", json_texts(answer->notes), "causes", causes,
        "causes_left_out", (json_int_t)answer->left_out);
    print_json(document);
}
