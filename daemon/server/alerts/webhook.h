/* One signed POST of JSON. A webhook's URL is often its password, so no message quotes it. */
#ifndef SERVER_ALERTS_WEBHOOK_H
#define SERVER_ALERTS_WEBHOOK_H
#include <stdint.h>

#include "daemon/base/error.h"

struct webhook_post {
    const char *url;
    const char *secret; /* NULL sends it unsigned */
    const char *event_id, *body;
    int64_t timeout; /* microseconds */
};

bool webhook_check_url(const char *url, struct error *err) MUST_CHECK;

/* Succeeds on a status of 2xx. It follows no redirect. */
bool webhook_send(const struct webhook_post *post, struct error *err) MUST_CHECK;
#endif
