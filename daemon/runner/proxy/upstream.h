/* Requests to the one server that the user named, on libcurl and a libevent loop. Connections are
 * kept and used again. Everything here belongs to the loop's thread. */
#ifndef RUNNER_PROXY_UPSTREAM_H
#define RUNNER_PROXY_UPSTREAM_H
#include <event2/event.h>
#include <glib.h>

#include "daemon/base/error.h"

struct upstream;
struct transfer;

/* Fails with ERR_USAGE, and never quotes the URL, which may hold a key. */
bool upstream_check_url(const char *url, struct error *err) MUST_CHECK;

struct upstream *upstream_new(struct event_base *base, const char *checked_url);
/* Free its transfers first. */
void upstream_free(struct upstream *upstream);

struct transfer_request {
    const char *method;
    const char *target;       /* starts with a slash */
    const GPtrArray *headers; /* each is "Name: value" */
    const GString *body;      /* it must outlive the transfer */

    /* These must not free the transfer. on_headers takes the array. on_data returns false to be
     * given the same bytes again after transfer_resume. The failure is NULL when the whole response
     * came. */
    void (*on_headers)(void *context, unsigned status, GPtrArray *headers);
    bool (*on_data)(void *context, const char *bytes, size_t size);
    void (*on_end)(void *context, const char *failure);
    void *context;
};

struct transfer *transfer_start(struct upstream *upstream, const struct transfer_request *request);
void transfer_resume(struct transfer *transfer);
/* Cancels it if it has not ended. */
void transfer_free(struct transfer *transfer);
#endif
