#include "daemon/cli/proxy_options.h"

#include "daemon/logs/record/value.h"
#include "daemon/runner/proxy/upstream.h"

bool proxy_options_read(const struct invocation *call, struct perturbation *perturbation,
                        struct error *err)
{
    const char *upstream = call_text(call, "upstream");
    size_t seed = 1;

    *perturbation = (struct perturbation){.fault_rate = DEFAULT_FAULT_RATE,
                                          .stall_seconds = DEFAULT_STALL_SECONDS};
    if (upstream && !upstream_check_url(upstream, err))
        return error_wrap(err, "--upstream");
    if (!call_count(call, "seed", 0, UINT32_MAX, &seed, err) ||
        !call_number(call, "fault-rate", 0, 1, &perturbation->fault_rate, err) ||
        !call_number(call, "fault-stall", 0, 3600, &perturbation->stall_seconds, err))
        return false;
    perturbation->seed = seed;
    return true;
}

bool proxy_options_condition(const char *option, const char *name, enum condition *condition,
                             struct error *err)
{
    int chosen = value_choose(name, condition_names, err);
    *condition = MAX(chosen, 0);
    return chosen >= 0 || error_wrap(err, "--%s", option);
}
