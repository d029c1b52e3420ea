#include "daemon/cli/print/show/entry_text.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/print/wrap.h"

enum { HEADING_COLUMN = 6, TEXT_COLUMN = 8 };

static void print_wrapped(const char *mark, const char *text)
{
    g_auto(GStrv) lines = wrap_text(text, TERMINAL_COLUMNS - TEXT_COLUMN);
    for (char **line = lines; *line; line++)
        printf("%-*s%s\n", **line ? TEXT_COLUMN : 0, mark, *line);
}

void entry_print_lines(const char *mark, const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (; *text; text++) {
        if (*text == '\t')
            g_string_append(line, "    ");
        else if (*text != '\n' && !(text[0] == '\r' && text[1] == '\n'))
            g_string_append_c(line, *text);
        if (*text == '\n' || !text[1]) {
            print_wrapped(mark, line->str);
            g_string_truncate(line, 0);
        }
    }
}

/* The first line of the text, after the mark and the position, which 0 leaves out. */
static void print_title(enum style style, const char *mark, size_t position, const char *text)
{
    g_auto(GStrv) lines = wrap_text(text, TERMINAL_COLUMNS - TEXT_COLUMN - strlen("..."));
    g_autofree char *title = g_strdup_printf("%-1s%*.0zu %s%s", mark, HEADING_COLUMN - 2, position,
                                             lines[0], lines[1] ? "..." : "");
    print_line(style, 0, title);
}

static void print_outcome(const char *mark, const struct run_entry *entry, size_t position)
{
    if (entry->failed || entry->is_call)
        print_title(entry->failed ? STYLE_BAD : STYLE_PLAIN, mark, position,
                    entry->failed ? "error" : "result");
    if (strcmp(entry->error, entry->text) != 0)
        entry_print_lines(mark, entry->error);
    entry_print_lines(mark, entry->text);
}

static void print_message_entry(const char *mark, const struct run_entry *entry)
{
    g_autofree char *thinking = g_strconcat(entry->name, ", reasoning", NULL);

    if (*entry->reasoning) {
        print_title(STYLE_BOLD, mark, entry->position, thinking);
        entry_print_lines(mark, entry->reasoning);
    }
    if (*entry->text || !*entry->reasoning)
        print_title(STYLE_BOLD, mark, entry->position, entry->name);
    print_outcome(mark, entry, 0);
}

static void print_call(const char *mark, const struct run_entry *call,
                       const struct run_entry *other)
{
    g_autofree bool *changed = entry_changed_arguments(call, other);
    g_autofree char *title = g_strconcat("call ", call->name, NULL);
    bool has_same_result = other && !other->failed && g_str_equal(call->text, other->text);

    print_title(STYLE_BOLD, mark, call->position, title);
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *argument = &call->arguments[i];
        g_autofree char *text =
            g_strconcat(argument->name, *argument->name ? ": " : "", argument->value, NULL);
        if (!other || changed[i])
            entry_print_lines(mark, text);
    }
    if (call->failed || (call->result_position && !has_same_result))
        print_outcome(mark, call, call->result_position);
}

void entry_print(const char *mark, const struct run_entry *entry, const struct run_entry *other)
{
    if (entry->is_call)
        print_call(mark, entry, other);
    else
        print_message_entry(mark, entry);
}

void entry_print_briefly(const char *mark, const struct run_entry *entry)
{
    g_autoptr(GString) text = g_string_new(entry->is_call ? "call " : "");

    g_string_append_printf(text, "%s%s", entry->name, entry->failed ? " (error)" : "");
    for (size_t i = 0; i < entry->argument_count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : ": ", entry->arguments[i].value);
    if (!entry->is_call)
        g_string_append_printf(text, ": %s", entry->text);
    print_title(STYLE_PLAIN, mark, entry->position, g_strdelimit(text->str, "\r\n\t", ' '));
}
