/* The Atom feed of the latest events. */
#ifndef PUBLISH_FEED_H
#define PUBLISH_FEED_H
#include "daemon/publish/pages/pages.h"

bool feed_write(const struct renderer *renderer, struct snapshot *snapshot,
                struct error *err) MUST_CHECK;
#endif
