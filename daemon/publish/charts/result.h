/* Charts of one result. Each returns a new view, or NULL when there is nothing to draw. */
#ifndef PUBLISH_CHARTS_RESULT_H
#define PUBLISH_CHARTS_RESULT_H
#include "daemon/analysis/figures/history.h"
#include "daemon/analysis/figures/result.h"
#include "daemon/publish/charts/chart.h"

/* pass^k and pass@k. */
json_t *chart_of_repeats(const struct result *result);
json_t *chart_of_calibration(const struct assessment *breakdown);
json_t *chart_of_risk(const struct assessment *breakdown);
json_t *chart_of_history(struct result_history history);

/* Adds the result's pass^k or pass@k, given the family's first metric, to the open series. */
void chart_add_family(struct chart *chart, const struct result *result, enum metric first);
#endif
