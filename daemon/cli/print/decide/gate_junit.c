/* A gate's answer as JUnit XML: a test case for each check. */
#include "daemon/base/text.h"
#include "daemon/cli/print/decide/answers.h"
#include "daemon/cli/print/decide/gate_words.h"
#include "daemon/cli/print/decide/shared.h"

/* XML cannot hold control characters, or U+FFFE and U+FFFF, even when they are escaped. */
static void print_escaped(const char *before, const char *text, const char *after)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) valid = g_string_new(printable);

    g_string_replace(valid, "\xef\xbf\xbe", "\\ufffe", 0);
    g_string_replace(valid, "\xef\xbf\xbf", "\\uffff", 0);
    g_autofree char *escaped = g_markup_escape_text(valid->str, -1);
    printf("%s%s%s", before, escaped, after);
}

/* Too little evidence is a failure, since CI systems take a skipped test for a good one. */
static void print_check(const struct gate_answer *gate, const char *suite,
                        const struct check *check)
{
    struct check_row row = gate_check_row(check);
    g_autofree char *figures =
        g_strdup_printf("value %s, %s %s, %s tasks", row.value.text, gate_interval_name(gate).text,
                        row.interval.text, row.tasks.text);
    g_autofree char *message =
        g_strdup_printf("%s: %s", gate_verdict_names[check->verdict], check->reason);

    print_escaped("    <testcase classname=\"", suite, "\"");
    print_escaped(" name=\"", check->text, "\">\n");
    if (check->verdict != GATE_PASS) {
        printf("      <failure type=\"%s\"", gate_verdict_names[check->verdict]);
        print_escaped(" message=\"", message, "\">");
        print_escaped("", figures, check->needs ? ". " : "");
        print_escaped("", check->needs ?: "", "</failure>\n");
    }
    print_escaped("      <system-out>", figures, "</system-out>\n    </testcase>\n");
}

static void print_lines(const GPtrArray *lines)
{
    for (size_t i = 0; i < lines->len; i++)
        print_escaped("", lines->pdata[i], "\n");
}

/* The suite has the agent's own name, so that a CI system follows it from build to build. */
void gate_print_junit(const struct gate_answer *answer)
{
    const struct decision_input *input = answer->input;
    g_autofree char *suite =
        g_strdup_printf("%s on %s", input->subjects[0].query.agent, input->benchmark);
    g_autofree char *verdict = gate_spell_verdict(answer);
    size_t failures = 0;

    for (size_t i = 0; i < answer->checks->len; i++)
        failures += g_array_index(answer->checks, struct check, i).verdict != GATE_PASS;
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    printf("<testsuites name=\"relix gate\" tests=\"%u\" failures=\"%zu\" errors=\"0\">\n",
           answer->checks->len, failures);
    print_escaped("  <testsuite name=\"", suite, "\"");
    printf(" tests=\"%u\" failures=\"%zu\" errors=\"0\" skipped=\"0\">\n", answer->checks->len,
           failures);
    for (size_t i = 0; i < answer->checks->len; i++)
        print_check(answer, suite, &g_array_index(answer->checks, struct check, i));
    print_escaped("    <system-out>", verdict, "\n");
    for (size_t i = 0; i < input->subject_count; i++) {
        g_autofree char *line = spell_subject(&input->subjects[i]);
        print_escaped("", line, "\n");
    }
    print_lines(input->adjustments);
    print_lines(answer->notes);
    puts("</system-out>\n  </testsuite>\n</testsuites>");
}
