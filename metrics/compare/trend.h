/* The capability-reliability gap: how accuracy and the index move with release date. Re-entrant. */
#ifndef METRICS_COMPARE_TREND_H
#define METRICS_COMPARE_TREND_H
#include "metrics/compare/profile.h"
#include "metrics/estimate.h"

enum { TREND_MIN_AGENTS = 3 };

struct trend_agent {
    const struct profile *profile; /* all from one board, or all from one overall */
    double released;               /* in years, such as 2025.37; NAN when unknown */
    bool used;                     /* set by trend_fit() */
};

/* Least-squares lines. The intervals allow for the choice of tasks and for the agents' scatter. */
struct trend {
    const char *unmeasured; /* a static phrase when there is no trend, or NULL */
    size_t agents;
    struct estimate accuracy, reliability; /* slopes per year */
    struct estimate gap;                   /* the first slope minus the second */
    double first_released, last_released;
    double mean_released, mean_accuracy, mean_reliability; /* both lines pass through these */
};

/* Uses the largest set of dated agents that have a rank and are comparable with each other. */
struct trend trend_fit(struct trend_agent *agents, size_t count);
#endif
