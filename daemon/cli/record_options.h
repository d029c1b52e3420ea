/* The reading options of a command that reads records other than runs. */
#ifndef CLI_RECORD_OPTIONS_H
#define CLI_RECORD_OPTIONS_H
#include "daemon/cli/command.h"

/* Sets call->reading for this kind, from those of the command's options that are named. The names
 * end with NULL. */
bool record_options_take(struct invocation *call, const struct record_kind *kind,
                         const char *const *names, struct error *err) MUST_CHECK;
#endif
