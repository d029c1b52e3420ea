/* The results of metrics/ in their public JSON forms. All return new references. */
#ifndef ANALYSIS_DESCRIBE_H
#define ANALYSIS_DESCRIBE_H
#include "daemon/base/json.h"
#include "metrics/compare/compare.h"
#include "metrics/compare/rank.h"
#include "metrics/compare/trend.h"
#include "metrics/measure/assess.h"

/* {value, low, high, se, tasks}, or null when unmeasured. */
json_t *describe_estimate(const struct estimate *estimate);
/* [NAME] */
json_t *describe_metric_set(const struct metric_set *set);
/* {total, graded, error, excluded} */
json_t *describe_counts(const struct run_counts *counts);

/* Adds `metrics` and `unmeasured` to an object. */
void describe_metrics(json_t *object, const struct estimate metrics[METRIC_COUNT],
                      const struct metric_set *shown);
/* Adds `rank`, and `unranked` where that is null. */
void describe_rank(json_t *object, const struct rank *rank);

/* {difference, low, high, se, tasks, a, b, verdict, withheld?}, or null when unmeasured. */
json_t *describe_difference(const struct difference *difference);

json_t *describe_trend(const struct trend *trend);

/* What index.json says of a result apart from its names, details and rank. */
json_t *describe_summary(const struct assessment *assessment);
/* As snapshot_detail(). */
json_t *describe_detail(const struct assessment *assessment);
/* As snapshot_task_stats(), but as text, which takes a tenth of the memory. Free it with g_free. */
char *describe_task_stats(const struct assessment *assessment);
#endif
