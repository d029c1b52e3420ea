/* The view of web/parts/leaderboard.html. */
#ifndef PUBLISH_VIEWS_LEADERBOARD_H
#define PUBLISH_VIEWS_LEADERBOARD_H
#include "daemon/analysis/figures/result.h"

/* Of one benchmark's results, or of the overall ones. A column that no row could fill is left out,
 * and named under `missing`. */
json_t *leaderboard_of(struct results results, size_t most_rows);
#endif
