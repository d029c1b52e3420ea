/* Runs and their alignments as JSON, for `relix show` and for the site's pages. */
#ifndef PUBLISH_DATA_DESCRIBE_RUN_H
#define PUBLISH_DATA_DESCRIBE_RUN_H
#include "daemon/analysis/show/alignment.h"

/* Each returns a new value. */
json_t *describe_entries(struct entries entries);
/* {summary, by_actions, parting, rows}, in which `parting` is a place in `rows`. */
json_t *describe_alignment(const struct alignment *alignment);
#endif
