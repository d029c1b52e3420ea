#include "daemon/cli/arguments.h"

#include <string.h>

#include "daemon/analysis/settings/shared_settings.h"
#include "daemon/base/config.h"
#include "daemon/base/text.h"
#include "daemon/cli/scope_options.h"

const struct command_option common_options[] = {
    {"db", "CONNINFO", "use this PostgreSQL database (or set RELIX_DB)"},
    {"data-dir", "DIR", "keep the private database here (or set RELIX_DATA_DIR)"},
    {"config", "FILE", "read this config file (or set RELIX_CONFIG)"},
    {"json", NULL, "print JSON"},
    {"quiet", NULL, "print no progress and no notices"},
    {"help", NULL, "print this help"},
    {0},
};

static void add_options(GArray *all, const struct command_option *options)
{
    for (; options && options->name; options++)
        g_array_append_vals(all, options, 1);
}

GArray *arguments_own_options(const struct command *command)
{
    GArray *all = g_array_new(TRUE, TRUE, sizeof(struct command_option));

    add_options(all, command->options);
    for (const struct read_option *o = read_option_table;
         command->groups & OPTIONS_READING && o->name; o++) {
        struct command_option option = {o->name, o->argument, o->help, o->repeats};
        g_array_append_val(all, option);
    }
    add_options(all, command->groups & OPTIONS_METHOD ? method_options : NULL);
    add_options(all, command->groups & OPTIONS_FILTER ? filter_options : NULL);
    add_options(all, command->groups & OPTIONS_TASK_DATES ? task_date_options : NULL);
    return all;
}

/* word is "--name" or "--name=value". */
static const struct command_option *find_option(const struct command_option *options,
                                                const char *word)
{
    for (; g_str_has_prefix(word, "--") && options->name; options++) {
        size_t length = strcspn(word + 2, "=");
        if (strlen(options->name) == length && strncmp(options->name, word + 2, length) == 0)
            return options;
    }
    return NULL;
}

void arguments_lift_command(char **arguments)
{
    size_t at = 0;
    for (const struct command_option *o;
         arguments[at] && (o = find_option(common_options, arguments[at]));)
        at += 1 + (o->argument && !strchr(arguments[at], '=') && arguments[at + 1]);
    char *name = arguments[at];
    if (name) {
        memmove(arguments + 1, arguments, at * sizeof *arguments);
        arguments[0] = name;
    }
}

static bool unknown_option(const struct invocation *call, const struct command_option *options,
                           const char *word, struct error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));

    for (; options->name; options++)
        g_ptr_array_add(names, g_strconcat("--", options->name, NULL));
    g_autofree char *hint = text_suggestion_among(typed, names);
    g_autofree char *help = g_strdup_printf("; see 'relix %s --help'", call->command->name);
    return error_set(err, ERR_USAGE, "%s has no option %s%s", call->command->name, typed,
                     *hint ? hint : help);
}

/* Leaves *word on the last word used. */
static bool take_option(struct invocation *call, const struct command_option *option, char ***word,
                        struct error *err)
{
    char *equals = strchr(**word, '=');
    char *value = equals ? equals + 1 : option->argument ? *++*word : "";
    GPtrArray *values = g_hash_table_lookup(call->given, option->name);

    if (!value)
        return error_set(err, ERR_USAGE, "--%s needs its %s", option->name, option->argument);
    if (equals && !option->argument)
        return error_set(err, ERR_USAGE, "--%s takes no value", option->name);
    if (values && option->argument && !option->repeats && strcmp(values->pdata[0], value) != 0)
        return error_set(err, ERR_USAGE, "--%s is given twice", option->name);
    if (!values) {
        values = g_ptr_array_new_null_terminated(1, NULL, TRUE);
        g_hash_table_insert(call->given, (char *)option->name, values);
    }
    g_ptr_array_add(values, value);
    return true;
}

/* getopt and GOption would take abbreviations or reorder what `relix sql` passes on to psql. */
bool arguments_parse(struct invocation *call, char **arguments, struct error *err)
{
    g_autoptr(GArray) all = arguments_own_options(call->command);
    add_options(all, common_options);
    const struct command_option *options = (const struct command_option *)all->data;
    bool ended = false;

    call->given =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    call->operands = g_new0(char *, g_strv_length(arguments));
    for (char **word = arguments + 1; *word; word++) {
        bool is_help = strcmp(*word, "-h") == 0 && !call->command->passes_options;
        const struct command_option *option = find_option(options, is_help ? "--help" : *word);
        bool is_plain = (*word)[0] != '-' || (*word)[1] == '\0' || call->command->passes_options;

        if (!ended && strcmp(*word, "--") == 0)
            ended = true;
        else if (ended || (!option && is_plain))
            call->operands[call->operand_count++] = *word;
        else if (!option)
            return unknown_option(call, options, *word, err);
        else if (!take_option(call, option, &word, err))
            return false;
    }
    return true;
}

static bool check_operands(const struct invocation *call, struct error *err)
{
    const struct command *command = call->command;
    if (call->operand_count < command->least_operands)
        return error_set(err, ERR_USAGE, "usage: relix %s %s; see 'relix %s --help'", command->name,
                         command->operands, command->name);
    if (call->operand_count > command->most_operands)
        return error_set(err, ERR_USAGE, "%s does not expect '%s'; see 'relix %s --help'",
                         command->name, call->operands[command->most_operands], command->name);
    return true;
}

static bool apply_reading(struct invocation *call, struct error *err)
{
    call->reading = read_options_new();
    for (const struct read_option *option = read_option_table; option->name; option++) {
        for (const char *const *value = call_list(call, option->name); *value; value++) {
            if (!read_options_set(call->reading, option->name, *value, err))
                return false;
        }
    }
    return true;
}

static bool apply_config(struct invocation *call, struct error *err)
{
    const char *path = call_text(call, "config") ?: g_getenv("RELIX_CONFIG");

    call->config_path = path && *path ? path : NULL;
    call->config = config_load(call->config_path, err);
    return call->config &&
           (shared_settings_check(call->config, err) || error_wrap(err, "%s", path));
}

bool arguments_apply(struct invocation *call, struct error *err)
{
    call->json = call_has(call, "json");
    call->quiet = call_has(call, "quiet");
    return check_operands(call, err) && apply_config(call, err) && scope_from_options(call, err) &&
           (!(call->command->groups & OPTIONS_READING) || apply_reading(call, err));
}

void arguments_clear(struct invocation *call)
{
    scope_clear(&call->scope);
    g_clear_pointer(&call->reading, read_options_free);
    json_decref(call->config);
    g_hash_table_unref(call->given);
    g_free(call->operands);
}
