/* The view of web/parts/leaderboard.html. */
#ifndef PUBLISH_VIEWS_LEADERBOARD_H
#define PUBLISH_VIEWS_LEADERBOARD_H
#include "daemon/base/json.h"

/* From one benchmark's results, or from `overall`, in display order. A column that no row could
 * fill is left out, and named under `missing`. A new reference. */
json_t *leaderboard_of(const json_t *results);
#endif
