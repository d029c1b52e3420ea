/* A result's builds, as its card shows them. */
#ifndef PUBLISH_VIEWS_BUILDS_H
#define PUBLISH_VIEWS_BUILDS_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/base/json.h"

/* {count, last, chart, rows, changes} for the card; NULL with under two builds. */
json_t *builds_view(struct builds builds);
#endif
