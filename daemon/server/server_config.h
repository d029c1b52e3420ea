/* The daemon's settings, checked and in the units that it works in. One never changes, so any
 * thread may hold a reference. Durations are in microseconds. */
#ifndef SERVER_SERVER_CONFIG_H
#define SERVER_SERVER_CONFIG_H
#include <stdatomic.h>

#include "daemon/base/config.h"
#include "daemon/logs/options.h"

struct limits {
    size_t body_bytes, expanded_bytes, queued_bytes;
    size_t connections;
    gint64 client_timeout, store_timeout;
};

struct watch_root {
    char *path; /* absolute */
    struct read_options *options;
    char *options_digest;
};

struct server_config {
    json_t *sections; /* the whole config, for the layers below; it owns the texts here */
    const char *listen, *site;
    const char *after_publish; /* may be NULL */
    gint64 interval, after_publish_timeout;
    unsigned drain_seconds;
    size_t workers;
    struct limits limits;
    GPtrArray *watch_roots;
    gint64 watch_settle, watch_scan_interval;
    GPtrArray *receivers; /* of alerts */
    bool hidden_gauges;
    gint64 loaded_at; /* a monotonic time */
    atomic_int references;
};

/* Checks what config_load() cannot, so that a bad config is refused before any of it applies. */
struct server_config *server_config_new(json_t *sections, struct error *err);
struct server_config *server_config_ref(struct server_config *config);
/* Takes NULL too. */
void server_config_unref(struct server_config *config);
#endif
