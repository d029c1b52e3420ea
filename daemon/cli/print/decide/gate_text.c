/* A gate's answer for people: as text and as Markdown, in the same sentences. */
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/number_text.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/markdown.h"
#include "daemon/cli/print/terminal.h"

enum { MOST_DECIMALS = 8 };

struct row {
    struct number_text value, interval, tasks;
};

static bool looks_like_bar(double end, double bar, int decimals)
{
    double gap = fabs(end - bar);
    return gap > verdict_slack(bar) && gap <= 0.5 * pow(10, -decimals);
}

/* Adds places until no end of the interval looks like the bar without being it. */
static int decimals_of(const struct check *check)
{
    double bar = check->requirement.bar, low = check->estimate.low, high = check->estimate.high;
    double size = fmax(isfinite(low) ? fabs(low) : 0, isfinite(high) ? fabs(high) : 0);
    int decimals = number_places(check->requirement.metric, size);

    while (decimals < MOST_DECIMALS &&
           (looks_like_bar(low, bar, decimals) || looks_like_bar(high, bar, decimals)))
        decimals++;
    return decimals;
}

static struct row row_of(const struct check *check)
{
    const struct estimate *estimate = &check->estimate;
    unsigned style = check->other ? NUMBER_SIGNED : NUMBER_PLAIN;
    int decimals = decimals_of(check);
    struct row row = {number_fixed(estimate->value, decimals, style), {"-"}};

    if (!estimate->unmeasured)
        row.interval = number_interval(estimate, decimals, style);
    snprintf(row.tasks.text, sizeof row.tasks.text, "%zu of %zu", estimate->tasks, check->of_tasks);
    return row;
}

static const struct check *check_at(const struct gate_answer *gate, size_t i)
{
    return &g_array_index(gate->checks, struct check, i);
}

static char *spell_check(const struct check *check)
{
    return g_strconcat(check->text, check->partial ? " (partial)" : "", NULL);
}

static char *spell_verdict(const struct gate_answer *gate)
{
    static const char *const deeds[] = {[GATE_PASS] = "passes",
                                        [GATE_INSUFFICIENT] = "lacks the evidence for",
                                        [GATE_FAIL] = "fails"};
    size_t all = gate->checks->len, alike = 0;

    for (size_t i = 0; i < all; i++)
        alike += check_at(gate, i)->verdict == gate->verdict;
    g_autofree char *word = g_ascii_strup(gate_verdict_names[gate->verdict], -1);
    g_autofree char *checks =
        all == 1 ? g_strdup("the check") : g_strdup_printf("%zu of %zu checks", alike, all);
    return g_strdup_printf("%s: %s %s %s on %s", word, gate->input->subjects[0].name,
                           deeds[gate->verdict], checks, gate->input->benchmark);
}

/* NULL without a named policy. */
static char *spell_policy(const struct policy *policy)
{
    if (!policy->name)
        return NULL;
    return g_strconcat("Policy ", policy->name, policy->description ? ": " : NULL,
                       policy->description, NULL);
}

static void add_reason(GPtrArray *groups, const struct check *check)
{
    g_autofree char *reason =
        g_strconcat(check->reason, ".", check->needs ? " " : NULL, check->needs, NULL);
    g_autofree char *name = g_strconcat(metric_catalog[check->requirement.metric].name,
                                        check->other ? " against " : NULL, check->other, NULL);
    reason_groups_add(groups, reason, name);
}

/* One sentence for each reason for a lack of evidence, with the checks that it holds back. */
static GPtrArray *spell_reasons(const struct gate_answer *gate)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) groups = reason_groups_new();

    for (size_t i = 0; i < gate->checks->len; i++) {
        if (check_at(gate, i)->verdict == GATE_INSUFFICIENT)
            add_reason(groups, check_at(gate, i));
    }
    for (size_t i = 0; i < groups->len; i++) {
        const struct reason_group *group = groups->pdata[i];
        g_autofree char *list = names_join(group->names, METRIC_COUNT);
        g_ptr_array_add(sentences, g_strdup_printf("%s: %s", list, group->reason));
    }
    return sentences;
}

static void print_table(const struct gate_answer *gate)
{
    static const char *const headings[] = {"Check",  ">Value",  ">95% interval",
                                           ">Tasks", "Verdict", NULL};
    struct table *table = table_new(headings);

    for (size_t i = 0; i < gate->checks->len; i++) {
        const struct check *check = check_at(gate, i);
        g_autofree char *label = spell_check(check);
        struct row row = row_of(check);
        table_add(table, "%s", label);
        table_add(table, "%s", row.value.text);
        table_add(table, "%s", row.interval.text);
        table_add(table, "%s", row.tasks.text);
        table_add(table, "%s", gate_verdict_names[check->verdict]);
    }
    putchar('\n');
    table_print(table, 0);
}

void gate_print_text(const struct gate_answer *answer)
{
    static const enum style styles[] = {
        [GATE_PASS] = STYLE_GOOD, [GATE_INSUFFICIENT] = STYLE_WARNING, [GATE_FAIL] = STYLE_BAD};
    g_autofree char *verdict = spell_verdict(answer);
    g_autofree char *policy = spell_policy(answer->policy);
    g_autoptr(GPtrArray) reasons = spell_reasons(answer);

    print_text(styles[answer->verdict], 0, "%s", verdict);
    if (policy)
        print_text(STYLE_PLAIN, 2, "%s", policy);
    print_subjects(answer->input);
    print_table(answer);
    if (reasons->len > 0)
        print_heading("Why the evidence is insufficient");
    for (size_t i = 0; i < reasons->len; i++)
        print_bullet(reasons->pdata[i]);
    print_notes(answer->notes);
}

static void print_markdown_table(const struct gate_answer *gate)
{
    puts("\n| Check | Value | 95% interval | Tasks | Verdict |\n|---|--:|--:|--:|---|");
    for (size_t i = 0; i < gate->checks->len; i++) {
        const struct check *check = check_at(gate, i);
        g_autofree char *label = spell_check(check);
        const char *stress = check->verdict == GATE_PASS ? "" : "**";
        struct row row = row_of(check);
        markdown_print("| ", label, " | ");
        printf("%s | %s | %s | %s%s%s |\n", row.value.text, row.interval.text, row.tasks.text,
               stress, gate_verdict_names[check->verdict], stress);
    }
}

void gate_print_markdown(const struct gate_answer *answer)
{
    const struct decision_input *input = answer->input;
    g_autofree char *verdict = spell_verdict(answer);
    g_autofree char *policy = spell_policy(answer->policy);
    g_autoptr(GPtrArray) reasons = spell_reasons(answer);

    markdown_print("### ", verdict, "\n\n");
    if (policy)
        markdown_print("- ", policy, "\n");
    for (size_t i = 0; i < input->subject_count; i++) {
        g_autofree char *line = spell_subject(&input->subjects[i]);
        markdown_print("- ", line, "\n");
    }
    markdown_print_list(input->adjustments);
    print_markdown_table(answer);
    if (reasons->len > 0)
        puts("\n**Why the evidence is insufficient**\n");
    markdown_print_list(reasons);
    if (answer->notes->len > 0)
        puts("\n**Notes**\n");
    markdown_print_list(answer->notes);
}
