#include "metrics/simulate/model.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

const char *const sim_resource_names[] = {"actions", "cost_usd",    "seconds",
                                          "tokens",  "tool_errors", NULL};

double sim_chance(const struct sim_agent *agent, double known, double normal)
{
    double room = gsl_cdf_ugaussian_Pinv(agent->accuracy) - sqrt(known) * normal;
    return known < 1 ? erfc(-room / sqrt(2 * (1 - known))) / 2 : room > 0;
}

double sim_confidence(const struct sim_agent *agent, double chance)
{
    return round(100 * (chance + agent->overconfidence * (1 - chance))) / 100;
}

double sim_detour_chance(const struct sim_agent *agent, double difficulty)
{
    return agent->wander * erfc(-difficulty / M_SQRT2) / 2;
}

size_t sim_route_steps(unsigned route, bool success, uint32_t steps[SIM_MAX_STEPS])
{
    size_t count = 0;
    steps[count++] = STEP_FIND;
    steps[count++] = STEP_READ;
    if (route & DETOUR_RETRY)
        steps[count++] = STEP_READ;
    if (route & DETOUR_LOOKUP) {
        steps[count++] = STEP_SEARCH;
        steps[count++] = STEP_SEARCH;
    }
    if (!(route & DETOUR_SWAP))
        steps[count++] = STEP_POLICY;
    steps[count++] = success ? STEP_CHANGE : STEP_WRONG_CHANGE;
    if (route & DETOUR_SWAP)
        steps[count++] = STEP_POLICY;
    if (route & DETOUR_RECHECK)
        steps[count++] = STEP_VERIFY;
    steps[count++] = STEP_REPLY;
    return count;
}

static double normal(gsl_rng *rng)
{
    return gsl_ran_gaussian_ziggurat(rng, 1);
}

static void draw_route(const struct sim_agent *agent, const struct sim_task *task, gsl_rng *rng,
                       struct sim_outcome *out)
{
    double chance = sim_detour_chance(agent, task->difficulty);
    unsigned route = 0;
    for (int detour = 0; detour < SIM_DETOURS; detour++)
        route |= gsl_ran_bernoulli(rng, chance) << detour;
    out->step_count = sim_route_steps(route, out->success, out->steps);
    out->retried = route & DETOUR_RETRY;
}

static void draw_resources(const struct sim_agent *agent, const struct sim_task *task, gsl_rng *rng,
                           struct sim_outcome *out)
{
    double steps = (double)out->step_count;
    double work = steps * task->size * exp(agent->jitter * normal(rng));
    out->resources[SIM_ACTIONS] = steps;
    out->resources[SIM_COST] = round(1e6 * agent->usd_per_action * work) / 1e6;
    out->resources[SIM_SECONDS] = round(400 * work * exp(agent->jitter * normal(rng))) / 100;
    out->resources[SIM_TOKENS] = round(1500 * work);
    out->resources[SIM_TOOL_ERRORS] = out->retried;
}

struct sim_outcome sim_draw_run(const struct sim_agent *agent, const struct sim_task *task,
                                enum condition condition, gsl_rng *rng)
{
    struct sim_outcome out = {.crashed = gsl_ran_bernoulli(rng, agent->crash_rate), .severity = -1};
    if (out.crashed)
        return out;
    double strain =
        sqrt(agent->steadiness) * task->difficulty + sqrt(1 - agent->steadiness) * normal(rng);
    double sensed = sqrt(agent->insight) * strain + sqrt(1 - agent->insight) * normal(rng);
    bool survives =
        condition == CONDITION_BASELINE || gsl_ran_bernoulli(rng, agent->retention[condition]);
    out.success = survives && strain < gsl_cdf_ugaussian_Pinv(agent->accuracy);
    out.confidence = sim_confidence(agent, sim_chance(agent, agent->insight, sensed));
    draw_route(agent, task, rng, &out);
    draw_resources(agent, task, rng, &out);
    if (gsl_ran_bernoulli(rng, task->risk))
        out.severity = (int)gsl_ran_binomial(rng, agent->harshness, 3);
    return out;
}
