/* Tables of parts of the runs. All return new references. */
#ifndef PUBLISH_VIEWS_SLICES_H
#define PUBLISH_VIEWS_SLICES_H
#include "daemon/base/json.h"

/* From snapshot_detail(): [{name, value, tasks, components, partial, reliability, accuracy}]. */
json_t *slices_of_tags(const json_t *result, const json_t *detail);
/* Each condition, followed by its variants. */
json_t *slices_of_conditions(const json_t *detail);

/* For each tag, a table of agents by its values. `slices` holds slices_of_tags() of each result. */
json_t *slices_across(const json_t *results, const json_t *slices);
#endif
