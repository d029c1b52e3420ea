/* Writes a snapshot as the static site. */
#ifndef PUBLISH_SITE_H
#define PUBLISH_SITE_H
#include "daemon/analysis/snapshot/snapshot.h"

/* The [site] section, apart from its directory. Only the title is never NULL. */
struct site_settings {
    const char *title, *description, *url;
};
/* Borrows from the config. */
struct site_settings site_settings_of(const json_t *config);

bool site_publish(struct snapshot *snapshot, struct site_settings settings, const char *directory,
                  struct error *err) MUST_CHECK;
#endif
