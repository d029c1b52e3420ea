/* Simulated results with an imperfect judge, and people's labels on a sheet of their runs. */
#ifndef TESTS_COVERAGE_JUDGED_H
#define TESTS_COVERAGE_JUDGED_H
#include "metrics/measure/assess.h"

struct judged_study {
    const char *judge; /* its name in the table */
    /* The shares of failures that it passes and of successes that it fails. Like the accuracy, each
     * differs much from task to task. */
    double false_passes, false_fails;
    double accuracy;
    size_t tasks, runs, labels;
    bool uneven; /* a task has from 1 to 2 * runs - 1 runs */
    size_t data_sets;
    unsigned replicates;
};

/* Shares of the data sets that measure the figure. */
struct judged_findings {
    double measured;               /* of all data sets, those with a corrected accuracy */
    double coverage[METRIC_COUNT]; /* of accuracy, and of the metrics that need labels */
    double table_kappa_coverage;   /* of agreement_measure() on the same labels */
    double width_ratio;            /* of the corrected interval to that of the labels alone */
    double surely_biased;
    /* Verdicts against an equal agent whose judge is always right. */
    double plain_verdicts, corrected_verdicts;
};

struct judged_findings study_judge(const struct judged_study *study);
#endif
