#include "daemon/cli/command.h"

extern const struct command command_ingest, command_annotate, command_judge, command_agreement,
    command_report, command_publish, command_serve, command_compare, command_gate, command_plan,
    command_explain, command_show, command_failures, command_audit, command_history,
    command_exposure, command_preferences, command_sql, command_export, command_status,
    command_retract, command_agent, command_token, command_backup, command_restore,
    command_distribute, command_run, command_proxy, command_simulate;

/* In the order of --help and of relix(1). */
const struct command *const command_table[] = {
    &command_ingest,    &command_annotate,    &command_judge,
    &command_agreement, &command_report,      &command_publish,
    &command_serve,     &command_compare,     &command_gate,
    &command_plan,      &command_explain,     &command_show,
    &command_failures,  &command_audit,       &command_history,
    &command_exposure,  &command_preferences, &command_sql,
    &command_export,    &command_status,      &command_retract,
    &command_agent,     &command_token,       &command_backup,
    &command_restore,   &command_distribute,  &command_run,
    &command_proxy,     &command_simulate,    NULL,
};
