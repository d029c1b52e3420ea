/* The options that `proxy` and `run` share. */
#ifndef CLI_PROXY_OPTIONS_H
#define CLI_PROXY_OPTIONS_H
#include "daemon/cli/command.h"
#include "daemon/runner/perturb/perturber.h"

/* Rows for a command's table of options. */
#define PROXY_OPTIONS                                                                     \
    {"upstream", "URL", "the model's API, such as https://api.openai.com/v1"},            \
        {"only-model", "GLOB", "perturb only the calls of this model; repeatable", true}, \
        {"fault-rate", "SHARE",                                                           \
         "the share of model calls and tool results that fail (default: 0.2)"},           \
        {"fault-stall", "SECONDS",                                                        \
         "how long an injected time-out waits before its 504 (default: 1)"},              \
    {                                                                                     \
        "seed", "N", "seed of the perturbations (default: 1)"                             \
    }

/* Checks them all, and gives a perturbation at baseline. */
bool proxy_options_read(const struct invocation *call, struct perturbation *perturbation,
                        struct error *err) MUST_CHECK;

/* `option` is the one that gave the name. */
bool proxy_options_condition(const char *option, const char *name, enum condition *condition,
                             struct error *err) MUST_CHECK;
#endif
