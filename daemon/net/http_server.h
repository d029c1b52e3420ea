/* libmicrohttpd on a libevent loop. The callbacks run on the loop's thread, and use the library's
 * own functions on their connection. The server sets no time-out and no connection limit. */
#ifndef NET_HTTP_SERVER_H
#define NET_HTTP_SERVER_H
#include <event2/event.h>
#include <microhttpd.h>

#include "daemon/base/error.h"

/* Each connection has this much memory. The library itself refuses headers that do not fit. */
enum { HTTP_SERVER_CONNECTION_BYTES = 64 * 1024 };

/* All but on_request may be NULL. Each gets `context` as its first argument. */
struct http_callbacks {
    void *context;
    /* Its URL is the path as it was sent, still percent-encoded. A response that is queued in the
     * first call for a request closes the connection; none can be queued in mid-body. */
    MHD_AccessHandlerCallback on_request;
    /* Comes first, with the path and query as sent. It returns the request's own context. */
    void *(*on_target)(void *context, const char *target, struct MHD_Connection *connection);
    MHD_RequestCompletedCallback on_completed;
    MHD_NotifyConnectionCallback on_connection;
    void (*on_accept_failure)(void *context, const char *message);
};

struct http_server;

/* address is HOST:PORT, [IPV6]:PORT, or PORT alone for loopback. Port 0 takes any free one. */
struct http_server *http_server_new(struct event_base *base, const char *address,
                                    const struct http_callbacks *callbacks, struct error *err);
/* Closes every connection. Resume those that are suspended first. */
void http_server_free(struct http_server *server);

/* Use it for MHD_resume_connection(), which does not wake the loop. On the loop's thread. */
void http_server_resume(struct http_server *server, struct MHD_Connection *connection);

/* Stops accepting, and goes on serving the connections that are open. */
void http_server_stop_listening(struct http_server *server);

/* "http://HOST:PORT", with the port that it got. */
const char *http_server_url(const struct http_server *server);
bool http_server_is_on_loopback(const struct http_server *server);
#endif
