/* The means over benchmarks, of the groups in which several agents share several benchmarks. Any
 * other mean would only repeat a benchmark's board, or compare nothing. */
#ifndef PUBLISH_VIEWS_OVERALL_H
#define PUBLISH_VIEWS_OVERALL_H
#include "daemon/analysis/figures/index.h"

/* {simulated, board, charts, adjustments, left_out, apart}; NULL with no such group. The board has
 * at most `most` rows, and each list of sentences as many. */
json_t *overall_view(const struct overall_figures *overall, size_t most);
#endif
