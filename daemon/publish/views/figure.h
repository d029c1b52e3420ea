/* Reading the snapshot's results, and their estimates as pages show them. A "holder" is anything
 * with `metrics`: a result, an overall entry, a slice, a point of history. */
#ifndef PUBLISH_VIEWS_FIGURE_H
#define PUBLISH_VIEWS_FIGURE_H
#include "daemon/base/json.h"
#include "metrics/catalog.h"

/* Borrowed; NULL when unmeasured. */
json_t *estimate_in(const json_t *holder, enum metric metric);
bool any_has(const json_t *holders, enum metric metric);
/* The largest k with a pass^k, or 0. */
int most_repeats(const json_t *holder);
/* Whether it has a rank, in the fullest group. */
bool is_in_first_group(const json_t *result);
/* Whether the metric means the same at two points of a result's history. */
bool points_are_comparable(const json_t *a, const json_t *b, enum metric metric);
/* Whether it runs from 0 to 1. */
bool metric_is_share(const struct metric_info *metric);

/* The rest return new references. */

/* {value, range} as text, with `unit`, `tasks` and, from 0 to 1, the estimate as `bar` and its
 * tenth as `heat`. It is null for a NULL estimate. */
json_t *figure_view(enum metric metric, const json_t *estimate);
json_t *figure_in(const json_t *holder, enum metric metric);
/* {name, title, explanation, needs, unit, lower_is_better} */
json_t *metric_view(enum metric metric);
/* The titles of a list of metric names. */
json_t *metric_titles(const json_t *names);
/* The sentences of the entries' `adjustments`, each once. */
json_t *distinct_adjustments(const json_t *entries);
#endif
