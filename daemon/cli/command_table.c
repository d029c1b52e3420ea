#include "daemon/cli/command_table.h"

#include "daemon/base/text.h"

extern const struct command command_report, command_ingest, command_simulate, command_run,
    command_proxy, command_judge, command_annotate, command_compare, command_gate, command_history,
    command_plan, command_explain, command_failures, command_show, command_audit, command_agreement,
    command_exposure, command_preferences, command_serve, command_publish, command_status,
    command_token, command_agent, command_retract, command_sql, command_export, command_backup,
    command_restore, command_distribute;

#define COMMANDS(...) ((const struct command *const[]){__VA_ARGS__, NULL})

const struct command_group command_groups[] = {
    {"Read logs", COMMANDS(&command_report, &command_ingest, &command_simulate)},
    {"Measure an agent", COMMANDS(&command_run, &command_proxy, &command_judge, &command_annotate)},
    {"Decide on a release",
     COMMANDS(&command_compare, &command_gate, &command_history, &command_plan)},
    {"Find the cause",
     COMMANDS(&command_explain, &command_failures, &command_show, &command_audit)},
    {"Check the evidence", COMMANDS(&command_agreement, &command_exposure, &command_preferences)},
    {"Run a tracker", COMMANDS(&command_serve, &command_publish, &command_status, &command_token,
                               &command_agent, &command_retract)},
    {"Work with the store", COMMANDS(&command_sql, &command_export, &command_backup,
                                     &command_restore, &command_distribute)},
    {0},
};

const struct command *command_find(const char *name, struct error *err)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (const struct command_group *group = command_groups; group->heading; group++) {
        for (const struct command *const *command = group->commands; *command; command++) {
            if (g_str_equal((*command)->name, name))
                return *command;
            g_ptr_array_add(names, (char *)(*command)->name);
        }
    }
    g_autofree char *hint = text_suggestion_among(name, names);
    error_set(err, ERR_USAGE, "unknown command '%s'%s", name,
              *hint ? hint : "; 'relix --help' lists them");
    return NULL;
}
