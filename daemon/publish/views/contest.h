/* Who leads a board. */
#ifndef PUBLISH_VIEWS_CONTEST_H
#define PUBLISH_VIEWS_CONTEST_H
#include "daemon/analysis/figures/result.h"

/* Whether two or more results are ranked in the first group, on the index or by accuracy. */
bool results_have_contest(struct results results);

/* The view of web/parts/contest.html; NULL without a contest. */
json_t *contest_of(struct results results);
/* [{result, figure, accuracy}] of a contest's first few, with the figure that they are ranked by.
 */
json_t *contest_first_places(struct results results);
#endif
