/* Tables of parts of the runs. */
#ifndef PUBLISH_VIEWS_SLICES_H
#define PUBLISH_VIEWS_SLICES_H
#include "daemon/analysis/figures/result.h"

/* What the pages show of a result's slices by tag. It is small, and borrows nothing, so that a
 * benchmark's page can have those of all its results. The caller unrefs it. */
GArray *tag_slices_of(const struct result *result, const struct assessment *breakdown);

/* [{name, value, tasks, partial, reliability, accuracy}] */
json_t *slices_of_tags(const GArray *tags);
/* Each condition, followed by its variants. */
json_t *slices_of_conditions(const struct assessment *breakdown);

/* For each tag, a table of agents by its values. `tags` holds tag_slices_of() each result. */
json_t *slices_across(struct results results, GArray *const *tags);
#endif
