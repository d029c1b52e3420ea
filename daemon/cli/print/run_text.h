/* What `relix run` says of its batch. */
#ifndef CLI_PRINT_RUN_TEXT_H
#define CLI_PRINT_RUN_TEXT_H
#include "daemon/runner/run/batch.h"

/* What the command would do, as text or as JSON. */
void run_print_dry(const struct run_settings *settings, const struct batch_state *state, bool json);

/* A row for each condition. */
void run_print_counts(const struct run_settings *settings, const struct batch_state *state);

/* On standard error: the runs that are in no metric, and what to do about them. */
void run_print_warnings(const struct batch_state *state);
#endif
