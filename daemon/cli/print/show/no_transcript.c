#include "daemon/cli/print/show/no_transcript.h"

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/logs/options.h"

static void append_option(GString *command, const char *name, const char *key, const json_t *value)
{
    g_autofree char *option = g_strdelimit(g_strdup(name), "_", '-');
    g_autofree char *text = json_to_plain_text(value);
    g_autofree char *keyed = key ? g_strconcat(key, "=", text, NULL) : NULL;
    g_autofree char *quoted = g_shell_quote(keyed ?: text);

    g_string_append_printf(command, " --%s=%s", option, quoted);
}

/* Under other options the same log would give other runs, which would count as well. */
static void append_options(GString *command, const json_t *options)
{
    struct read_options *plain = read_options_new();
    json_auto_t *defaults = read_options_describe(plain);
    const char *name, *key;
    json_t *value, *member;

    read_options_free(plain);
    json_object_foreach ((json_t *)options, name, value) {
        if (g_str_equal(name, "transcripts") ||
            json_number_value(value) == json_number_at(defaults, name))
            continue;
        json_object_foreach (value, key, member)
            append_option(command, name, key, member);
        for (size_t i = 0; i < json_array_size(value); i++)
            append_option(command, name, NULL, json_array_get(value, i));
        if (!json_is_object(value) && !json_is_array(value))
            append_option(command, name, NULL, value);
    }
}

void no_transcript_print(const struct shown_run *run, const char *name)
{
    bool is_at_hand =
        g_path_is_absolute(run->source) && g_file_test(run->source, G_FILE_TEST_EXISTS);

    putchar('\n');
    print_text(STYLE_PLAIN, 0,
               "No message of %s is stored. If its log has any, read or send the log again as "
               "before, with --transcripts; add --replace if the transcript has expired%s",
               name, is_at_hand ? ":" : ".");
    if (!is_at_hand)
        return;
    g_autofree char *path = g_shell_quote(run->source);
    g_autoptr(GString) command = g_string_new("relix ingest --transcripts");
    append_options(command, run->reading_options);
    g_string_append_printf(command, " %s", path);
    g_autofree char *printable = text_printable(command->str);
    print_line(STYLE_PLAIN, 4, printable);
}
