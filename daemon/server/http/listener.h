/* The socket that the daemon listens on. */
#ifndef SERVER_HTTP_LISTENER_H
#define SERVER_HTTP_LISTENER_H
#include <event2/http.h>

#include "daemon/base/error.h"

struct listener {
    struct evhttp_bound_socket *bound;
    struct event *revival;
    char *url; /* with the port that it got; the caller frees it */
    bool on_loopback;
};

/* address is HOST:PORT, [IPV6]:PORT, or PORT alone for loopback. Port 0 takes any free one. */
bool listener_open(struct listener *listener, struct event_base *base, struct evhttp *http,
                   const char *address, struct error *err) MUST_CHECK;
/* Stops accepting. It may be called again. */
void listener_close(struct listener *listener, struct evhttp *http);

/* Whether a host in a URL can only mean this machine, whatever DNS says. */
bool listener_is_loopback_name(const char *host);
#endif
