/* The values of metrics/ in their public JSON forms. All return new references. */
#ifndef PUBLISH_DATA_DESCRIBE_H
#define PUBLISH_DATA_DESCRIBE_H
#include "daemon/base/json.h"
#include "metrics/compare/compare.h"
#include "metrics/measure/assess.h"

#define CONFIDENCE_LEVEL 0.95

/* {value, low, high, se, tasks}, or null when unmeasured. */
json_t *describe_estimate(const struct estimate *estimate);
/* [NAME] */
json_t *describe_metric_set(const struct metric_set *set);
/* {total, graded, error, excluded, pending} */
json_t *describe_counts(const struct run_counts *counts);

/* A snapshot's number, or null for 0. */
json_t *describe_snapshot(int64_t number);
json_t *describe_method(const struct method *method);
/* {difference, low, high, se, tasks, a, b, verdict, withheld?}, or null when unmeasured. */
json_t *describe_difference(const struct difference *difference);
#endif
