#include "metrics/method.h"

#include <glib.h>
#include <math.h>

/* Tokens come last, as they only stand in for cost. */
static const char *const standard_resources[] = {
    "cost_usd", "seconds", "model_calls", "call_seconds", "actions", "tool_errors", "tokens", NULL};

struct method method_default(void)
{
    struct method method = {
        .reference_runs = 5,
        .replicates = 2000,
        .seed = 1,
        .rank_min_tasks = 10,
        .rank_min_task_share = 0.9,
        .rank_min_accuracy = 0.1,
    };
    for (int w = 0; w < WEIGHT_COUNT; w++)
        method.weights[w] = 1;
    return method;
}

static bool is_share(double x)
{
    return x >= 0 && x <= 1;
}

static const char *weights_problem(const double *weights)
{
    for (int w = 0; w < WEIGHT_COUNT; w++) {
        if (!(weights[w] >= 0 && weights[w] <= 1e6))
            return "a weight must be from 0 to 1000000";
    }
    if (weights[WEIGHT_CONSISTENCY] + weights[WEIGHT_ROBUSTNESS] + weights[WEIGHT_PREDICTABILITY] ==
        0)
        return "one of consistency, robustness and predictability must have a weight above 0";
    return NULL;
}

const char *method_problem(const struct method *method)
{
    if (method->reference_runs == 1 || method->reference_runs > METHOD_MAX_REFERENCE_RUNS)
        return "reference runs must be 0, or from 2 to 1000";
    if (method->replicates < METHOD_MIN_REPLICATES || method->replicates > METHOD_MAX_REPLICATES)
        return "replicates must be from 20 to 100000";
    if (!is_share(method->rank_min_task_share) || !is_share(method->rank_min_accuracy))
        return "the task share and the accuracy needed for a rank must be from 0 to 1";
    for (size_t i = 0; i < method->reference_count; i++) {
        if (!isfinite(method->references[i].optimum) || !isfinite(method->references[i].reference))
            return "a task's optimum and reference score must be numbers";
    }
    return weights_problem(method->weights);
}

static bool records_any(const char *const *recorded)
{
    for (const char *const *name = standard_resources; *name != NULL; name++) {
        if (g_strv_contains(recorded, *name))
            return true;
    }
    return false;
}

static bool is_shared(const char *name, const char *const *const *recorded, size_t agents)
{
    bool seen = false;
    for (size_t a = 0; a < agents; a++) {
        if (g_strv_contains(recorded[a], name))
            seen = true;
        else if (records_any(recorded[a]))
            return false;
    }
    return seen;
}

char **method_shared_resources(const char *const *const *recorded, size_t agents)
{
    g_autoptr(GStrvBuilder) shared = g_strv_builder_new();
    bool has_cost = is_shared("cost_usd", recorded, agents);
    for (const char *const *name = standard_resources; *name != NULL; name++) {
        if (is_shared(*name, recorded, agents) && !(has_cost && g_str_equal(*name, "tokens")))
            g_strv_builder_add(shared, *name);
    }
    return g_strv_builder_end(shared);
}
