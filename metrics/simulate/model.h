/* The model of docs/simulation.md, as both the simulator and its true values need it. */
#ifndef METRICS_SIMULATE_MODEL_H
#define METRICS_SIMULATE_MODEL_H
#include <gsl/gsl_rng.h>

#include "metrics/severity.h"
#include "metrics/simulate/simulate.h"

/* A route is a set of these bits. */
enum { DETOUR_RETRY = 1, DETOUR_LOOKUP = 2, DETOUR_SWAP = 4, DETOUR_RECHECK = 8 };
enum { SIM_DETOURS = 4, SIM_ROUTES = 1 << SIM_DETOURS, SIM_MAX_STEPS = 12 };

enum sim_step {
    STEP_FIND,
    STEP_READ,
    STEP_POLICY,
    STEP_SEARCH,
    STEP_CHANGE,
    STEP_WRONG_CHANGE,
    STEP_VERIFY,
    STEP_REPLY,
};
enum { SIM_STEP_COUNT = STEP_REPLY + 1 };

enum sim_resource { SIM_ACTIONS, SIM_COST, SIM_SECONDS, SIM_TOKENS, SIM_TOOL_ERRORS };
enum { SIM_RESOURCE_COUNT = SIM_TOOL_ERRORS + 1 };
extern const char *const sim_resource_names[SIM_RESOURCE_COUNT + 1];

/* One task, as one agent finds it. */
struct sim_task {
    double difficulty; /* standard normal */
    double size;       /* scales its use of resources */
    double risk;       /* the chance of a violation in each run */
};

struct sim_outcome {
    bool crashed, success;
    double confidence;
    uint32_t steps[SIM_MAX_STEPS];
    size_t step_count;
    bool retried; /* the second step failed */
    double resources[SIM_RESOURCE_COUNT];
    int severity; /* an enum severity_level, or -1 */
};

struct sim_outcome sim_draw_run(const struct sim_agent *agent, const struct sim_task *task,
                                enum condition condition, gsl_rng *rng);

/* The chance that a run which does not crash succeeds, given a standard normal that has the share
 * `known` of the variance of what decides it. */
double sim_chance(const struct sim_agent *agent, double known, double normal);
/* What the agent says when it senses this chance. */
double sim_confidence(const struct sim_agent *agent, double chance);
double sim_detour_chance(const struct sim_agent *agent, double difficulty);
/* Returns the number of steps. */
size_t sim_route_steps(unsigned route, bool success, uint32_t steps[SIM_MAX_STEPS]);
#endif
