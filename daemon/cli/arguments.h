/* From the words of a command line to an invocation. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H
#include "daemon/cli/command.h"

/* The options that every command takes; ended by a NULL name. */
extern const struct command_option common_options[];

/* All others that this command takes. The caller unrefs the array of struct command_option. */
GArray *arguments_own_options(const struct command *command);

/* Moves the command's name ahead of any common options that were typed before it. */
void arguments_lift_command(char **arguments);

/* arguments start with the command's name. Fills in `given` and the operands. */
bool arguments_parse(struct invocation *call, char **arguments, struct error *err) MUST_CHECK;
/* Checks the operands, loads the config file, and fills in the rest. */
bool arguments_apply(struct invocation *call, struct error *err) MUST_CHECK;
void arguments_clear(struct invocation *call);
#endif
