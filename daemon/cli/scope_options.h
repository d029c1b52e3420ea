/* The method options and filters, which affect one command's output alone. */
#ifndef CLI_SCOPE_OPTIONS_H
#define CLI_SCOPE_OPTIONS_H
#include "daemon/cli/command.h"

/* Each is ended by a NULL name. */
extern const struct command_option method_options[], filter_options[], task_date_options[];

/* Fills in call->scope, for the groups of options that the command takes. */
bool scope_from_options(struct invocation *call, struct error *err) MUST_CHECK;
void scope_clear(struct scope *scope);
#endif
