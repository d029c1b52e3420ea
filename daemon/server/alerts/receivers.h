/* Who is told of events: the [alert] sections of the config. */
#ifndef SERVER_ALERTS_RECEIVERS_H
#define SERVER_ALERTS_RECEIVERS_H
#include <glib.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* Its texts are borrowed from the config. */
struct receiver {
    const char *name;
    const char *webhook, *command; /* one of the two is NULL */
    const char *secret;            /* may be NULL */
    const char **benchmarks;       /* NULL-ended; none stands for all */
    bool only_worse;
    gint64 timeout; /* microseconds */
};

/* An array that frees its members. */
GPtrArray *receivers_read(const json_t *config, struct error *err);
#endif
