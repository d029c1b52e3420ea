/* Renames the parameters of a request's tools for the model, and back for the agent. */
#ifndef RUNNER_PERTURB_PARAMETERS_H
#define RUNNER_PERTURB_PARAMETERS_H
#include <stdint.h>

#include "daemon/runner/protocols/payload.h"

/* Renames them in the tools that are offered and in the calls of earlier turns. Returns the way
 * back, {TOOL: {NEW NAME: OLD NAME}}, as a new reference; it is empty when no tool was changed. */
json_t *parameters_rename(struct payload *request, uint64_t seed);

/* An arguments_editor (reply.h) whose context is the way back. */
char *parameters_restore(const char *tool, const char *arguments, void *old_names);
#endif
