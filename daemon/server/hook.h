/* The operator's command that runs after each publish. */
#ifndef SERVER_HOOK_H
#define SERVER_HOOK_H
#include <stdint.h>

#include "daemon/base/error.h"

/* Runs it with /bin/sh and waits; after `timeout` microseconds it and its children are killed.
 * A failure's message ends with the last that the command printed. */
bool hook_run(const char *command, const char *site, int64_t snapshot, int64_t timeout,
              struct error *err) MUST_CHECK;
#endif
