/* Writes a snapshot as the static site. */
#ifndef PUBLISH_SITE_H
#define PUBLISH_SITE_H
#include "daemon/analysis/snapshot/snapshot.h"
#include "daemon/publish/files/manifest.h"

/* Borrows from the config. */
struct site_settings site_settings_of(const json_t *config);
/* Never NULL. */
const char *site_title(struct site_settings settings);

typedef void site_warning(const char *text);

/* In a directory that a daemon has published to, a command's unset settings are the daemon's. */
bool site_publish(struct snapshot *snapshot, struct site_settings settings, site_warning *warn,
                  const char *directory, struct error *err) MUST_CHECK;
#endif
