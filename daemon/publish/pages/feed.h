/* The Atom feed of new agents and significant changes. */
#ifndef PUBLISH_FEED_H
#define PUBLISH_FEED_H
#include "daemon/publish/pages/pages.h"

/* Appends a benchmark's latest events, which are plain JSON and may be kept for later. */
void feed_gather(const struct benchmark_pages *pages, json_t *events);

/* Writes the latest of all benchmarks' events. */
bool feed_write(const struct renderer *renderer, const json_t *events,
                struct error *err) MUST_CHECK;
#endif
