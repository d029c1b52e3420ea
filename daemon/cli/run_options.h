/* The options of `relix run`, checked and with their defaults. */
#ifndef CLI_RUN_OPTIONS_H
#define CLI_RUN_OPTIONS_H
#include "daemon/cli/command.h"
#include "daemon/runner/run/schedule.h"

/* Ended by a NULL name. */
extern const struct command_option run_option_table[];

struct run_options {
    struct run_settings settings;
    size_t jobs, token_budget;
    const char *endpoint, *api; /* for the questions that relix itself asks; either may be NULL */
    json_t *judges;             /* an array of [judge] sections, one for each --ask */

    /* What the settings borrow. */
    GPtrArray *tasks;
    char **command;
    char *check, *batch, *listen;
};

/* It reads the tasks too. Clear the options even after a failure. */
bool run_options_read(const struct invocation *call, struct run_options *options,
                      struct error *err) MUST_CHECK;
void run_options_clear(struct run_options *options);
#endif
