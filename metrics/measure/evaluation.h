/* The replicates of a selection's leaves: the metrics that are not made of other metrics. */
#ifndef METRICS_MEASURE_EVALUATION_H
#define METRICS_MEASURE_EVALUATION_H
#include "metrics/bootstrap/draws.h"
#include "metrics/sample/selection.h"

struct leaf {
    const char *unmeasured; /* if not NULL, the rest is empty */
    double *series;
    double *uncapped;    /* of a robustness ratio, else NULL */
    double *weight;      /* the series of the informing units' total weight; a GRcBox */
    double units;        /* their effective number */
    size_t tasks;        /* that entered its value */
    size_t covered;      /* tasks that have its inputs */
    size_t informing;    /* those of them that inform it */
    enum metric same_as; /* an earlier leaf that is the same in every way, or this one */
    double min, max;
    double worst_task; /* what the prior's worse imagined task scores */
    double bias;       /* how far its known bias may put the truth above the estimate */
};

struct evaluation {
    struct bootstrap *bootstrap;
    size_t length;               /* of each series */
    size_t tasks;                /* of the selection */
    struct metric_set evaluated; /* the leaves that were wanted */
    double weights[WEIGHT_COUNT];
    struct leaf leaves[METRIC_COUNT];
};

extern const char METRIC_NOT_WANTED[];

/* Evaluates accuracy, the wanted leaves and the leaves of the wanted composites. It borrows only
 * the bootstrap. Without one there are estimates alone, and no discrimination or risk_coverage. */
struct evaluation *evaluation_new(const struct selection *selection, struct bootstrap *bootstrap,
                                  const struct metric_set *wanted);
void evaluation_free(struct evaluation *evaluation);

static inline bool leaf_is_share(const struct leaf *leaf)
{
    return leaf->min == 0 && leaf->max == 1;
}

/* A share, or a figure from -1 to 1. */
static inline bool leaf_is_bounded(const struct leaf *leaf)
{
    return leaf->min >= -1 && leaf->max == 1;
}
#endif
