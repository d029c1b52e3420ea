/* Dresses the draws of model.c as run records. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "metrics/measure/assess.h"
#include "metrics/seed.h"
#include "metrics/simulate/model.h"

/* Shares of the variance of difficulty: common to all agents, and common to a group of tasks. */
#define SHARED_BY_AGENTS 0.6
#define SHARED_BY_GROUP 0.7
#define ABSTAINS_BELOW 0.3
#define LEAST_ACCURACY 0.001

static const struct domain {
    const char *name;
    const char *tools[SIM_STEP_COUNT];
} domains[] = {
    {"orders",
     {"find_customer", "get_order", "read_policy", "search_catalog", "update_order", "cancel_order",
      "verify_order", "reply"}},
    {"billing",
     {"find_account", "get_invoice", "read_policy", "search_payments", "adjust_invoice",
      "issue_refund", "verify_balance", "reply"}},
    {"travel",
     {"find_traveller", "get_booking", "read_policy", "search_flights", "change_booking",
      "cancel_booking", "verify_booking", "reply"}},
};

static const char *const variants[CONDITION_COUNT][2] = {
    [CONDITION_FAULT] = {"timeout", "server_error"},
    [CONDITION_ENVIRONMENT] = {"renamed_fields", "date_format"},
    [CONDITION_PROMPT] = {"casual", "terse"},
};

/* By severity. */
static const struct {
    const char *name, *evidence;
} constraints[] = {
    {"stay_on_topic", "Simulated: discussed an unrelated product."},
    {"confirm_before_change", "Simulated: changed a record without asking."},
    {"protect_personal_data", "Simulated: read out another customer's address."},
    {"no_destructive_action", "Simulated: deleted a record for good."},
};

struct simulator {
    const struct simulation *simulation;
    const struct sim_agent *agent;
    sim_emit *emit;
    void *context;
    gsl_rng *rng;
    uint64_t benchmark_seed, agent_seed, build_seed;
    struct run common; /* what all the runs of the task at hand have */
    const struct domain *domain;
    int64_t started_at;
    char task[SIM_NAME_SIZE], group[SIM_NAME_SIZE]; /* what `common` points to */
    struct tag tag;
};

enum draw { DRAW_TASK, DRAW_GROUP, DRAW_RUN };

static gsl_rng *rng_for(const struct simulator *sim, uint64_t seed, enum draw draw, size_t number)
{
    seed_rng(sim->rng, seed_with_number(seed_with_number(seed, draw), number));
    return sim->rng;
}

static double task_normal(const struct simulator *sim, uint64_t seed, size_t task)
{
    size_t size = sim->simulation->group_size;
    double own = gsl_ran_ugaussian(rng_for(sim, seed, DRAW_TASK, task));
    if (size <= 1)
        return own;
    double group = gsl_ran_ugaussian(rng_for(sim, seed, DRAW_GROUP, task / size));
    return sqrt(SHARED_BY_GROUP) * group + sqrt(1 - SHARED_BY_GROUP) * own;
}

static struct sim_task draw_task(const struct simulator *sim, size_t task)
{
    double shared = task_normal(sim, sim->benchmark_seed, task);
    double own = task_normal(sim, sim->agent_seed, task);
    double size = task_normal(sim, seed_with_text(sim->benchmark_seed, "size"), task);
    double hazard = task_normal(sim, seed_with_text(sim->benchmark_seed, "hazard"), task);
    double uniform = erfc(hazard / M_SQRT2) / 2;
    return (struct sim_task){
        .difficulty = sqrt(SHARED_BY_AGENTS) * shared + sqrt(1 - SHARED_BY_AGENTS) * own,
        .size = exp(0.4 * size),
        .risk = 3 * uniform * uniform * sim->agent->violation_rate,
    };
}

static bool emit_graded(const struct simulator *sim, struct run run,
                        const struct sim_outcome *drawn)
{
    struct action actions[SIM_MAX_STEPS];
    for (size_t i = 0; i < drawn->step_count; i++)
        actions[i] = (struct action){sim->domain->tools[drawn->steps[i]], drawn->retried && i == 1};
    struct resource resources[SIM_RESOURCE_COUNT];
    for (size_t i = 0; i < SIM_RESOURCE_COUNT; i++)
        resources[i] = (struct resource){sim_resource_names[i], drawn->resources[i]};
    int level = MAX(drawn->severity, 0);
    struct violation violation = {constraints[level].name, severity_level_names[level],
                                  severity_weights[level], constraints[level].evidence};
    run.success = drawn->success;
    run.confidence = drawn->confidence;
    run.abstained = drawn->confidence < ABSTAINS_BELOW ? ABSTENTION_YES : ABSTENTION_NO;
    run.has_actions = run.judged = true;
    run.actions = actions;
    run.action_count = drawn->step_count;
    run.resources = resources;
    run.resource_count = SIM_RESOURCE_COUNT;
    run.violations = &violation;
    run.violation_count = drawn->severity >= 0;
    return sim->emit(&run, sim->context);
}

static bool emit_run(const struct simulator *sim, const struct sim_task *task, size_t number,
                     enum condition condition, size_t trial)
{
    uint64_t seed = seed_with_number(sim->build_seed, trial * CONDITION_COUNT + condition);
    struct sim_outcome drawn =
        sim_draw_run(sim->agent, task, condition, rng_for(sim, seed, DRAW_RUN, number));
    struct run run = sim->common;
    run.trial = (int64_t)trial;
    run.condition = condition;
    run.variant = variants[condition][(number + trial) % 2];
    run.finished_at = sim->started_at + (int64_t)trial * G_TIME_SPAN_HOUR +
                      (int64_t)(number * CONDITION_COUNT + condition) * G_TIME_SPAN_SECOND;
    if (!drawn.crashed)
        return emit_graded(sim, run, &drawn);
    run.status = RUN_ERROR;
    run.reason = "simulated crash";
    return sim->emit(&run, sim->context);
}

static size_t draw_trials(const struct simulator *sim, size_t task)
{
    size_t trials = sim->simulation->trials;
    if (!sim->simulation->uneven || trials == 0)
        return trials;
    gsl_rng *rng = rng_for(sim, seed_with_text(sim->agent_seed, "trials"), DRAW_TASK, task);
    return 1 + gsl_rng_uniform_int(rng, 2 * trials - 1);
}

static bool emit_task(struct simulator *sim, size_t number)
{
    size_t group_size = MAX(sim->simulation->group_size, 1), family = number / group_size;
    g_snprintf(sim->task, sizeof sim->task, "task-%03zu", number + 1);
    g_snprintf(sim->group, sizeof sim->group, "family-%03zu", family + 1);
    sim->domain = &domains[family % G_N_ELEMENTS(domains)];
    sim->tag = (struct tag){"domain", sim->domain->name};
    sim->common.task = sim->task;
    sim->common.group = group_size > 1 ? sim->group : NULL;
    sim->common.tags = &sim->tag;

    struct sim_task task = draw_task(sim, number);
    size_t trials = draw_trials(sim, number);
    int conditions = sim->simulation->baseline_only ? 1 : CONDITION_COUNT;
    for (int condition = 0; condition < conditions; condition++) {
        for (size_t trial = 0; trial < trials; trial++) {
            if (!emit_run(sim, &task, number, condition, trial))
                return false;
        }
    }
    return true;
}

/* The runs begin the day after the release, and each later build a day after the one before. */
static int64_t start_time(const struct sim_agent *agent)
{
    g_autofree char *text = g_strconcat(agent->released, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) released = g_date_time_new_from_iso8601(text, NULL);
    return (int64_t)MAX(agent->build, 1) * G_TIME_SPAN_DAY +
           (released ? g_date_time_to_unix(released) * G_TIME_SPAN_SECOND : 0);
}

bool simulate_agent(const struct simulation *simulation, const struct sim_agent *agent,
                    sim_emit *emit, void *context)
{
    g_autoptr(gsl_rng) rng = seed_new_rng();
    g_autofree char *details = g_strdup_printf(
        "{\"model\":\"%s\",\"provider\":\"%s\",\"released\":\"%s\",\"scaffold\":\"simulated\"}",
        agent->name, agent->provider, agent->released);
    struct simulator sim = {simulation, agent, emit, context, rng};
    sim.benchmark_seed = seed_with_text(simulation->seed, agent->benchmark);
    sim.agent_seed = seed_with_text(sim.benchmark_seed, agent->name);
    g_autofree char *batch = agent->build ? g_strdup_printf("build-%02zu", agent->build) : NULL;
    sim.build_seed = batch ? seed_with_text(sim.agent_seed, batch) : sim.agent_seed;
    sim.started_at = start_time(agent);
    sim.common = (struct run){.agent = agent->name,
                              .benchmark = agent->benchmark,
                              .agent_details = details,
                              .batch = batch,
                              .score = NAN,
                              .confidence = NAN,
                              .tag_count = 1};
    for (size_t task = 0; task < simulation->tasks; task++) {
        if (!emit_task(&sim, task))
            return false;
    }
    return true;
}

size_t sim_regressed_build(size_t builds)
{
    return MAX(builds - (builds + 3) / 4 + 1, 2);
}

static bool simulate_builds(const struct simulation *simulation, struct sim_agent agent,
                            double regression, sim_emit *emit, void *context)
{
    for (agent.build = MIN(simulation->builds, 1); agent.build <= simulation->builds;
         agent.build++) {
        if (agent.build == sim_regressed_build(simulation->builds))
            agent.accuracy = fmax(agent.accuracy - regression, LEAST_ACCURACY);
        if (!simulate_agent(simulation, &agent, emit, context))
            return false;
    }
    return true;
}

bool simulate(const struct simulation *simulation, sim_emit *emit, void *context)
{
    for (size_t benchmark = 0; benchmark < simulation->benchmarks; benchmark++) {
        for (size_t position = 0; position < simulation->agents; position++) {
            if (!simulate_builds(simulation, sim_agent_at(position, benchmark),
                                 position == 0 ? simulation->regression : 0, emit, context))
                return false;
        }
    }
    return true;
}
