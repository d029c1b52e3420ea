/* Builds and events in their public JSON forms, which docs/builds.md gives. Both return new
 * references. */
#ifndef PUBLISH_DATA_DESCRIBE_BUILDS_H
#define PUBLISH_DATA_DESCRIBE_BUILDS_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/base/json.h"

json_t *describe_builds(struct builds builds);
json_t *describe_event(const struct event *event);
#endif
