/* The operator's own commands, such as after_publish. Safe on any thread. */
#ifndef SERVER_SHELL_COMMAND_H
#define SERVER_SHELL_COMMAND_H
#include <stdint.h>

#include "daemon/base/error.h"

struct shell_command {
    const char *text;
    const char *const *variables; /* name, value, name, value, ..., NULL */
    int64_t timeout;              /* microseconds, after which it and its children are killed */
    const char *timeout_setting;  /* named in the message when they are */
    const char *input;            /* may be NULL */
};

/* Runs it with /bin/sh and waits. A failure's message ends with the last that it printed. */
bool shell_command_run(const struct shell_command *command, struct error *err) MUST_CHECK;
#endif
