/* The daemon's settings, in the units that it works in. */
#ifndef SERVER_SETUP_H
#define SERVER_SETUP_H
#include "daemon/base/config.h"
#include "daemon/logs/options.h"

enum {
    MAX_HEADER_BYTES = 32 * 1024,
    SLOWEST_BYTES_PER_SECOND = 8 * 1024,
};

struct limits {
    size_t body_bytes, expanded_bytes, queued_bytes;
    size_t connections;
    gint64 client_timeout; /* microseconds */
};
struct limits setup_limits(const json_t *config);

/* A key of [serve] that is given in seconds. */
gint64 setup_microseconds(const json_t *config, const char *key);
/* Borrowed from config. */
const char *setup_site_directory(const json_t *config);

struct watch_root {
    char *path; /* absolute */
    struct read_options *options;
    char *options_digest;
};
/* The [watch] sections, as an array that frees its members. Fails on a bad reading option. */
GPtrArray *setup_watch_roots(const json_t *config, struct error *err);

/* Checks what config_load() cannot, so that a bad config is refused before any of it applies. */
bool setup_check(const json_t *config, struct error *err) MUST_CHECK;
#endif
