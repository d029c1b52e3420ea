/* The chart of a result's builds. */
#ifndef PUBLISH_CHARTS_BUILDS_H
#define PUBLISH_CHARTS_BUILDS_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/publish/charts/chart.h"

/* Accuracy and the index by when each build's runs ended, with the changes marked. Returns a new
 * view, or NULL when there is nothing to draw. */
json_t *chart_of_builds(struct builds builds);
#endif
