/* A selection's runs by falling confidence. Discrimination and risk-coverage are no sums over
 * tasks: each replicate walks down this order. */
#ifndef METRICS_MEASURE_CONFIDENCE_ORDER_H
#define METRICS_MEASURE_CONFIDENCE_ORDER_H
#include "metrics/bootstrap/sums.h"

struct confidence_order {
    GArray *runs, *levels;
    /* Series with room for whole blocks, which the caller owns. Either may be NULL. */
    double *discrimination, *risk_coverage;
};

struct confidence_order confidence_order_make(const struct selection *selection,
                                              const struct weighted_sums *weighted);
void confidence_order_clear(struct confidence_order *order);

/* A sums_visit that fills the order's series. There must be a success and a failure. */
void confidence_order_walk(const float *const *weights, size_t block, void *order);

/* After the blocks: walks with weights of 1, in full precision, to set the first entry of each
 * series. */
void confidence_order_estimate(const struct confidence_order *order);

/* Sets each point's confidence and coverage, and returns the number of points. */
size_t confidence_order_risk_curve(const struct confidence_order *order,
                                   struct risk_point out[RISK_CURVE_MAX_POINTS]);
#endif
