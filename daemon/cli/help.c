#include "daemon/cli/help.h"

#include "daemon/cli/arguments.h"
#include "daemon/cli/command_table.h"
#include "daemon/cli/print/terminal.h"

enum { COMMAND_COLUMN = 15, OPTION_COLUMN = 26 };

static void print_options(const char *heading, const struct command_option *options)
{
    if (options->name)
        print_heading("%s", heading);
    for (; options->name; options++) {
        g_autofree char *label = g_strconcat("--", options->name, options->argument ? " " : NULL,
                                             options->argument, NULL);
        print_item(2, label, OPTION_COLUMN, options->help);
    }
}

void help_overview(void)
{
    puts("Usage: relix COMMAND [OPTION...]\n");
    print_text(STYLE_PLAIN, 0,
               "relix turns repeated runs of AI agents into a reliability index with error bars.");
    for (const struct command_group *group = command_groups; group->heading; group++) {
        print_heading("%s:", group->heading);
        for (const struct command *const *command = group->commands; *command; command++)
            print_item(2, (*command)->name, COMMAND_COLUMN, (*command)->summary);
    }
    print_options("Options of every command:", common_options);
    print_heading("Example:");
    puts("  relix simulate | relix report -\n\n"
         "'relix COMMAND --help' says more, and 'relix --version' prints the version.");
}

void help_command(const struct command *command)
{
    g_autoptr(GArray) own = arguments_own_options(command);
    g_auto(GStrv) paragraphs = g_strsplit(command->description ?: command->summary, "\n\n", -1);
    g_auto(GStrv) example = g_strsplit(command->example, "\n", -1);
    const char *operands = command->operands ?: "";

    printf("Usage: relix %s [OPTION...]%s%s\n", command->name, *operands ? " " : "", operands);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        putchar('\n');
        print_text(STYLE_PLAIN, 0, "%s", g_strdelimit(*paragraph, "\n", ' '));
    }
    print_options("Options:", (const struct command_option *)own->data);
    print_options("Options of every command:", common_options);
    print_heading("Example:");
    for (char **line = example; *line; line++)
        printf("  %s\n", *line);
}
