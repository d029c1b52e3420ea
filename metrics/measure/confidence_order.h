/* A scope's runs by falling confidence. Discrimination and risk-coverage are no sums over tasks:
 * each replicate walks down this ladder. */
#ifndef METRICS_MEASURE_CONFIDENCE_ORDER_H
#define METRICS_MEASURE_CONFIDENCE_ORDER_H
#include "metrics/bootstrap/sums.h"

struct ladder {
    GArray *rungs, *levels;
    /* Series with room for whole blocks, which the caller owns. Either may be NULL. */
    double *discrimination, *risk_coverage;
};

struct ladder ladder_make(const struct scope *scope, const struct tally *tally);
void ladder_clear(struct ladder *ladder);

/* A tally_visit that fills the ladder's series. There must be a success and a failure. */
void ladder_walk(const float *const *weights, size_t block, void *ladder);

/* After the blocks: walks with weights of 1, in full precision, to set the first entry of each
 * series. */
void ladder_estimate(const struct ladder *ladder);

/* Sets each point's confidence and coverage, and returns the number of points. */
size_t ladder_risk_curve(const struct ladder *ladder, struct risk_point out[RISK_CURVE_MAX_POINTS]);
#endif
