/* Runs the metrics on many simulated data sets, and counts how often they get the truth right. */
#ifndef TESTS_COVERAGE_STUDY_H
#define TESTS_COVERAGE_STUDY_H
#include "metrics/simulate/simulate.h"

/* A typical agent, and the ways in which the study varies it. */
enum study_agent {
    STUDY_TYPICAL,
    STUDY_WEAK,
    STUDY_NEAR_PERFECT,
    STUDY_CALIBRATED,
    STUDY_RARE_VIOLATIONS,
    STUDY_UNSHAKEN,
};

struct study {
    size_t data_sets;
    unsigned replicates;
    enum study_agent agent;
    size_t tasks, runs;
    size_t other_runs; /* of every second agent; 0 for the same */
    bool uneven;
    size_t group_size;
    bool ragged;          /* each agent lacks tasks, repeats, conditions and fields of its own */
    size_t benchmarks;    /* above 1, ranks are overall ones; for equal agents only */
    size_t times_as_many; /* data sets as the other rows get; 0 for the same */
};

struct interval_findings {
    /* The share of intervals that hold the truth, among the data sets that measure the metric.
     * Set for metric_set_headline(). */
    double coverage[METRIC_COUNT];
    double true_index;
    double width_ratio; /* of the index's mean interval to the central 95% of its estimates */
};

struct interval_findings study_intervals(const struct study *study);

/* The share of comparisons of two equal agents that give a verdict on each headline metric. */
void study_verdicts(const struct study *study, double shares[METRIC_COUNT]);

/* How often a rank's interval holds the true rank. For equal agents it must hold every rank. */
struct rank_findings {
    double ranked; /* the share of agents that have a rank; the rest is of those */
    double coverage, worst_agent;
    double mean_width; /* in ranks */
};

/* Equal agents are all study.agent; the others are those of simulate(). */
struct rank_findings study_ranks(const struct study *study, size_t agents, bool equal);
#endif
