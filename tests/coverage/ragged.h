/* Simulated results with gaps, as real farms leave them. */
#ifndef TESTS_COVERAGE_RAGGED_H
#define TESTS_COVERAGE_RAGGED_H
#include "metrics/sample/sample.h"
#include "metrics/simulate/simulate.h"

/* The share of tasks that keep each thing. The tasks are drawn by `seed` and whatever their
 * difficulty, so the agent's true values stay as they are. */
struct gaps {
    uint64_t seed;
    double tasks, repeats, conditions, actions, resources, confidences, judgements;
    double runs;          /* the share of runs that are not excluded */
    const char *resource; /* the only one that it records, or NULL for all */
};

/* Runs and tasks are kept, and each other share is drawn from `least` to 1. */
struct gaps gaps_draw(uint64_t seed, double least);

struct sample *ragged_sample(const struct simulation *simulation, const struct sim_agent *agent,
                             const struct gaps *gaps);
#endif
