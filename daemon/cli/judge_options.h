/* From the judge command's options and the config file to its judges. */
#ifndef CLI_JUDGE_OPTIONS_H
#define CLI_JUDGE_OPTIONS_H
#include "daemon/cli/command.h"

extern const struct command_option judge_options[];

/* At least one struct judge, in an array for the caller to unref. */
GPtrArray *judge_options_choose(const struct invocation *call, struct error *err);
#endif
