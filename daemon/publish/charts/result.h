/* Charts of one result. Each returns a new view, or NULL when there is nothing to draw. */
#ifndef PUBLISH_CHARTS_RESULT_H
#define PUBLISH_CHARTS_RESULT_H
#include "daemon/publish/charts/chart.h"
#include "metrics/catalog.h"

/* pass^k and pass@k. */
json_t *chart_of_repeats(const json_t *result);
/* Both from snapshot_detail(). */
json_t *chart_of_calibration(const json_t *detail);
json_t *chart_of_risk(const json_t *detail);
/* From the result's points of snapshot_history(). */
json_t *chart_of_history(const json_t *points);

/* Adds the result's pass^k or pass@k, given the family's first metric, to the open series. */
void chart_add_family(struct chart *chart, const json_t *result, enum metric first);
#endif
