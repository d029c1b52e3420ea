/* --help, made from the tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H
#include "daemon/cli/command.h"

void help_overview(void);
void help_command(const struct command *command);
#endif
