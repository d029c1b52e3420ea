#include "daemon/cli/print/decide/gate.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/base/text.h"
#include "daemon/cli/decision.h"
#include "daemon/cli/print/markdown.h"
#include "daemon/cli/print/terminal.h"

enum { MOST_DECIMALS = 8 };

struct row {
    struct number_text value, interval, tasks;
};

static bool looks_like_bar(double end, double bar, int decimals)
{
    double gap = fabs(end - bar);
    return gap > REQUIREMENT_ROUNDING * fmax(1, fabs(bar)) && gap <= 0.5 * pow(10, -decimals);
}

/* Adds places until no end of the interval looks like the bar without being it. */
static int decimals_of(const json_t *check)
{
    double bar = json_number_at(check, "bar");
    double low = json_number_at(check, "low"), high = json_number_at(check, "high");
    int decimals = number_decimals(json_text_at(check, "metric"), fmax(fabs(low), fabs(high)));

    while (decimals < MOST_DECIMALS &&
           (looks_like_bar(low, bar, decimals) || looks_like_bar(high, bar, decimals)))
        decimals++;
    return decimals;
}

static struct row row_of(const json_t *check)
{
    double value = json_number_at(check, "value");
    bool is_difference = json_object_get(check, "other") != NULL;
    int decimals = decimals_of(check);
    struct row row = {number_text(value, decimals, is_difference), {"-"}};

    if (!isnan(value))
        row.interval = interval_text(check, decimals, is_difference);
    snprintf(row.tasks.text, sizeof row.tasks.text, "%zu of %zu", json_count_at(check, "tasks"),
             json_count_at(check, "of_tasks"));
    return row;
}

static char *spell_check(const json_t *check)
{
    return g_strconcat(json_text_at(check, "check"),
                       json_true_at(check, "partial") ? " (partial)" : "", NULL);
}

static size_t count_checks(const json_t *document, const char *verdict)
{
    const json_t *check;
    size_t i, count = 0;
    json_array_foreach (json_object_get(document, "checks"), i, check)
        count += json_says(check, "verdict", verdict);
    return count;
}

static char *spell_verdict(const json_t *document)
{
    const char *verdict = json_text_at(document, "verdict");
    const char *agent = json_text_at(document, "agent");
    size_t all = json_array_size(json_object_get(document, "checks"));
    g_autofree char *word = g_ascii_strup(verdict, -1);
    const char *deed = g_str_equal(verdict, "pass")   ? "passes"
                       : g_str_equal(verdict, "fail") ? "fails"
                                                      : "lacks the evidence for";
    g_autofree char *checks =
        all == 1 ? g_strdup("the check")
                 : g_strdup_printf("%zu of %zu checks", count_checks(document, verdict), all);

    return g_strdup_printf("%s: %s %s %s on %s", word, agent, deed, checks,
                           json_text_at(document, "benchmark"));
}

/* NULL without a named policy. */
static char *spell_policy(const json_t *document)
{
    const char *name = json_text_at(document, "policy");
    const char *description = json_text_at(document, "description");
    return name ? g_strconcat("Policy ", name, description ? ": " : NULL, description, NULL) : NULL;
}

static void file_under_reason(json_t *checks_by_reason, const json_t *check)
{
    const char *needs = json_text_at(check, "needs"), *other = json_text_at(check, "other");
    g_autofree char *reason =
        g_strconcat(json_text_at(check, "reason"), ".", needs ? " " : NULL, needs, NULL);
    g_autofree char *name =
        g_strconcat(json_text_at(check, "metric"), other ? " against " : NULL, other, NULL);
    json_array_add_text(json_array_at(checks_by_reason, reason), name);
}

/* One sentence for each reason for a lack of evidence, with the checks that it holds back. */
static GPtrArray *spell_reasons(const json_t *document)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *checks_by_reason = json_object();
    const char *reason;
    json_t *each;
    size_t i;

    json_array_foreach (json_object_get(document, "checks"), i, each) {
        if (json_says(each, "verdict", "insufficient"))
            file_under_reason(checks_by_reason, each);
    }
    json_object_foreach (checks_by_reason, reason, each) {
        g_autofree char *list = names_join(each, METRIC_COUNT);
        g_ptr_array_add(sentences, g_strdup_printf("%s: %s", list, reason));
    }
    return sentences;
}

static void print_table(const json_t *document)
{
    static const char *const headings[] = {"Check",  ">Value",  ">95% interval",
                                           ">Tasks", "Verdict", NULL};
    struct table *table = table_new(headings);
    const json_t *check;
    size_t i;

    json_array_foreach (json_object_get(document, "checks"), i, check) {
        g_autofree char *label = spell_check(check);
        struct row row = row_of(check);
        table_add(table, "%s", label);
        table_add(table, "%s", row.value.text);
        table_add(table, "%s", row.interval.text);
        table_add(table, "%s", row.tasks.text);
        table_add(table, "%s", json_text_at(check, "verdict"));
    }
    putchar('\n');
    table_print(table, 0);
}

void gate_print_text(const json_t *document)
{
    g_autofree char *verdict = spell_verdict(document);
    g_autofree char *policy = spell_policy(document);
    g_autoptr(GPtrArray) reasons = spell_reasons(document);
    enum style style = json_says(document, "verdict", "pass")   ? STYLE_GOOD
                       : json_says(document, "verdict", "fail") ? STYLE_BAD
                                                                : STYLE_WARNING;

    print_text(style, 0, "%s", verdict);
    if (policy)
        print_text(STYLE_PLAIN, 2, "%s", policy);
    decision_print_context(document);
    print_table(document);
    if (reasons->len > 0)
        print_heading("Why the evidence is insufficient");
    for (size_t i = 0; i < reasons->len; i++)
        print_bullet(reasons->pdata[i]);
    decision_print_notes(document);
}

static void print_markdown_table(const json_t *document)
{
    const json_t *check;
    size_t i;

    puts("\n| Check | Value | 95% interval | Tasks | Verdict |\n|---|--:|--:|--:|---|");
    json_array_foreach (json_object_get(document, "checks"), i, check) {
        g_autofree char *label = spell_check(check);
        const char *stress = json_says(check, "verdict", "pass") ? "" : "**";
        struct row row = row_of(check);
        markdown_print("| ", label, " | ");
        printf("%s | %s | %s | %s%s%s |\n", row.value.text, row.interval.text, row.tasks.text,
               stress, json_text_at(check, "verdict"), stress);
    }
}

void gate_print_markdown(const json_t *document)
{
    g_autofree char *verdict = spell_verdict(document);
    g_autofree char *policy = spell_policy(document);
    g_autoptr(GPtrArray) reasons = spell_reasons(document);
    const json_t *notes = json_object_get(document, "notes"), *result;
    size_t i;

    markdown_print("### ", verdict, "\n\n");
    if (policy)
        markdown_print("- ", policy, "\n");
    json_array_foreach (json_object_get(document, "results"), i, result) {
        g_autofree char *line = decision_spell_result(result);
        markdown_print("- ", line, "\n");
    }
    markdown_print_list(json_object_get(document, "adjustments"));
    print_markdown_table(document);
    if (reasons->len > 0)
        puts("\n**Why the evidence is insufficient**\n");
    for (i = 0; i < reasons->len; i++)
        markdown_print("- ", reasons->pdata[i], "\n");
    if (json_array_size(notes) > 0)
        puts("\n**Notes**\n");
    markdown_print_list(notes);
}
