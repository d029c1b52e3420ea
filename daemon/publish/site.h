/* Writes a snapshot as the static site. */
#ifndef PUBLISH_SITE_H
#define PUBLISH_SITE_H
#include "daemon/analysis/snapshot/snapshot.h"

/* config is the whole config; its [site] section is read, apart from `directory`. */
bool site_publish(struct snapshot *snapshot, const json_t *config, const char *directory,
                  struct error *err) MUST_CHECK;
#endif
