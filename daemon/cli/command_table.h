/* All the commands, in the order of --help and of relix(1). */
#ifndef CLI_COMMAND_TABLE_H
#define CLI_COMMAND_TABLE_H
#include "daemon/cli/command.h"

struct command_group {
    const char *heading;
    const struct command *const *commands; /* ended by NULL */
};

/* Ended by a NULL heading. */
extern const struct command_group command_groups[];

/* Fails with ERR_USAGE, and suggests a command. */
const struct command *command_find(const char *name, struct error *err);
#endif
