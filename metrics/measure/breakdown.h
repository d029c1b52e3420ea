/* The parts of an assessment that break its metrics down. Each fills its own fields of `out`. */
#ifndef METRICS_MEASURE_BREAKDOWN_H
#define METRICS_MEASURE_BREAKDOWN_H
#include "metrics/sample/selection.h"

/* Needs the assessment's metrics and run counts. */
void breakdown_by_slice(const struct selection *whole, struct bootstrap *bootstrap,
                        struct assessment *out);
void breakdown_by_confidence(const struct selection *whole, struct bootstrap *bootstrap,
                             struct assessment *out);
void breakdown_by_constraint(const struct selection *whole, struct bootstrap *bootstrap,
                             struct assessment *out);
void breakdown_by_task(const struct selection *whole, struct assessment *out);
#endif
