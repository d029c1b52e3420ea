/* A gate's answer for people: as text and as Markdown, in the same sentences. */
#include "daemon/analysis/decide/names.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/gate_words.h"
#include "daemon/cli/print/decide/shared.h"
#include "daemon/cli/print/markdown.h"
#include "daemon/cli/print/terminal.h"

static const struct check *check_at(const struct gate_answer *gate, size_t i)
{
    return &g_array_index(gate->checks, struct check, i);
}

static char *spell_check(const struct check *check)
{
    return g_strconcat(check->text, check->partial ? " (partial)" : "", NULL);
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
        g_strconcat(check->reason, g_str_has_suffix(check->reason, "?") ? "" : ".",
                    check->needs ? " " : NULL, check->needs, NULL);
    g_autofree char *measure = requirement_spell_measure(&check->requirement);
    g_autofree char *name =
        g_strconcat(measure, check->other ? " against " : NULL, check->other, NULL);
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
    g_autofree char *interval = g_strconcat(">", gate_interval_name(gate).text, NULL);
    const char *const headings[] = {"Check", ">Value", interval, ">Tasks", "Verdict", NULL};
    struct table *table = table_new(headings);

    for (size_t i = 0; i < gate->checks->len; i++) {
        const struct check *check = check_at(gate, i);
        g_autofree char *label = spell_check(check);
        struct check_row row = gate_check_row(check);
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
    g_autofree char *verdict = gate_spell_verdict(answer);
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
    printf("\n| Check | Value | %s | Tasks | Verdict |\n|---|--:|--:|--:|---|\n",
           gate_interval_name(gate).text);
    for (size_t i = 0; i < gate->checks->len; i++) {
        const struct check *check = check_at(gate, i);
        g_autofree char *label = spell_check(check);
        const char *stress = check->verdict == GATE_PASS ? "" : "**";
        struct check_row row = gate_check_row(check);
        markdown_print("| ", label, " | ");
        printf("%s | %s | %s | %s%s%s |\n", row.value.text, row.interval.text, row.tasks.text,
               stress, gate_verdict_names[check->verdict], stress);
    }
}

void gate_print_markdown(const struct gate_answer *answer)
{
    const struct decision_input *input = answer->input;
    g_autofree char *verdict = gate_spell_verdict(answer);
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
