#include "daemon/cli/command.h"

#define W __attribute__((weak))
extern const struct command command_ingest, command_report, command_simulate;
extern const struct command command_publish W, command_serve W, command_compare W, command_gate W,
    command_plan W, command_explain W, command_sql W, command_export W, command_agent W,
    command_token W, command_retract W, command_status W, command_backup W, command_restore W;

const struct command *command_table[] = {
    &command_ingest,  &command_report,   &command_publish,
    &command_serve,   &command_compare,  &command_gate,
    &command_plan,    &command_explain,  &command_sql,
    &command_export,  &command_status,   &command_retract,
    &command_agent,   &command_token,    &command_backup,
    &command_restore, &command_simulate, NULL,
};

__attribute__((constructor)) static void drop_missing(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(command_table); i++) {
        const struct command *command = command_table[i];
        command_table[i] = NULL;
        if (command)
            command_table[kept++] = command;
    }
}
