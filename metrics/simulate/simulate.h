/* Simulated agents, from the model of docs/simulation.md, whose true values are known. Every draw
 * is seeded by names, so more agents, tasks or trials add runs and change none. Re-entrant. */
#ifndef METRICS_SIMULATE_SIMULATE_H
#define METRICS_SIMULATE_SIMULATE_H
#include "metrics/catalog.h"
#include "metrics/method.h"
#include "metrics/run.h"

enum { SIM_NAME_SIZE = 40 };

struct simulation {
    size_t agents, benchmarks, tasks, trials; /* trials of each task in each of four conditions */
    uint64_t seed;
    bool uneven;        /* each task gets 1 to 2 * trials - 1 trials instead */
    size_t group_size;  /* above 1, tasks come in related groups of this many */
    bool baseline_only; /* leaves out the runs of the three other conditions */
    size_t builds;      /* above 0, every agent is run this many times, as batches a day apart */
    double regression;  /* what the first agent's accuracy loses from sim_regressed_build() on */
};

/* How one agent behaves on one benchmark. */
struct sim_agent {
    char name[SIM_NAME_SIZE], benchmark[SIM_NAME_SIZE]; /* sim-aspen, sim-support */
    const char *provider;
    char released[sizeof "2025-01-31"];
    double accuracy;                   /* of the baseline runs that do not crash */
    double crash_rate;                 /* share of runs that end as errors */
    double steadiness;                 /* 0 to 1: how far the task, not luck, decides a run */
    double retention[CONDITION_COUNT]; /* share of successes that survive each condition */
    double insight;                    /* 0 to 1: how well it senses that it will succeed */
    double overconfidence;             /* 0 for a calibrated agent */
    double wander;                     /* 0 to 1: how often it takes a detour */
    double jitter;                     /* spread of its use of resources */
    double violation_rate;             /* up to 1/3 */
    double harshness;                  /* 0 to 1: how grave its violations are */
    double usd_per_action;
    size_t build; /* from 1; 0 for runs without a batch */
};

/* The run lives only during the call. Return false to stop. */
typedef bool sim_emit(const struct run *run, void *context);

/* Emits agents x benchmarks x tasks x trials x 4 runs for each build, result by result. False when
 * stopped. */
bool simulate(const struct simulation *simulation, sim_emit *emit, void *context);

/* The build with which the last quarter of the builds starts. The first build is never regressed.
 */
size_t sim_regressed_build(size_t builds);

/* The agent that simulate() uses at these positions, counted from 0. */
struct sim_agent sim_agent_at(size_t agent, size_t benchmark);

/* Emits one build of one result, of any agent. Of the simulation, it does not read agents,
 * benchmarks, builds or regression. */
bool simulate_agent(const struct simulation *simulation, const struct sim_agent *agent,
                    sim_emit *emit, void *context);

/* What the metrics tend to as tasks are added, at this simulation's trials: the index, the
 * dimensions, the twelve, accuracy, accuracy_graded, pass^k and pass@k. The rest are NAN. */
void sim_truth(const struct simulation *simulation, const struct sim_agent *agent,
               const struct method *method, double truth[METRIC_COUNT]);
#endif
