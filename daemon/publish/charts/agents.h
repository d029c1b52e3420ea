/* Charts of many agents. Each function returns a new view, or NULL when there is nothing to draw.
 */
#ifndef PUBLISH_CHARTS_AGENTS_H
#define PUBLISH_CHARTS_AGENTS_H
#include "daemon/analysis/figures/index.h"

/* {accuracy, release, cost, gap, undated, unpriced, has_unranked}: the index against each of the
 * first three. A result with no rank widens no axis, and is left out where it lies beyond one. */
json_t *charts_of_agents(struct results results, const struct trend *trend);

/* {panels: [{result, chart, k, last}], left_out}: pass^k, a panel an agent, on common axes. */
json_t *charts_of_repeats(struct results results);
#endif
