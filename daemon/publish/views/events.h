/* The latest events, as the front page shows them. */
#ifndef PUBLISH_VIEWS_EVENTS_H
#define PUBLISH_VIEWS_EVENTS_H
#include "daemon/analysis/figures/builds.h"
#include "daemon/analysis/figures/index.h"

/* A few for web/parts/events.html, newest first, and at most one of each result. */
json_t *events_view(const struct index *index, struct events events);
#endif
