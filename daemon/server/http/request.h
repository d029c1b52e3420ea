/* One HTTP request, from its first line to the end of its response. It holds the request to the
 * limits, and hides the order of the library's calls. For the event loop's thread. */
#ifndef SERVER_HTTP_REQUEST_H
#define SERVER_HTTP_REQUEST_H
#include "daemon/net/http_server.h"
#include "daemon/server/http/body.h"
#include "daemon/server/http/connections.h"

struct request;
typedef void request_step(struct request *request, void *context);

/* What all requests share. It outlives them. */
struct request_source {
    struct event_base *base;
    struct http_server *server;
    struct connections *connections;
    const struct limits *limits;
    struct server_stats *stats;
    /* Called once the headers have come. It, or what it starts, must call request_await_body or
     * request_fail. Until then little of the body is read. */
    request_step *on_headers;
    void *context;
};
struct http_callbacks request_callbacks(struct request_source *source);

enum method { METHOD_OTHER, METHOD_GET, METHOD_POST }; /* HEAD counts as GET */

struct request {
    const struct request_source *source;
    enum method method;
    char *path, *query; /* percent-encoded; the query may be NULL */
    char *host;         /* as addressed, without its port; may be NULL */
    char *client;       /* its address */
    bool keeps_body;    /* set by on_headers; otherwise the body is thrown away */
    struct body body;

    /* The handler's own, freed with the request. */
    void *state;
    GDestroyNotify free_state;
};

/* A request lasts until its connection is done with it, or longer if it is referenced. Its bytes
 * count as queued all that time. Once the client has gone, an answer does nothing. */
struct request *request_ref(struct request *request);
void request_unref(struct request *request);

/* NULL when it has none. */
const char *request_header(const struct request *request, const char *name);

/* Calls `then` once the body is whole, which may be at once or never. */
void request_await_body(struct request *request, request_step *then, void *context);

/* Only the first answer counts. request_answer takes the response and needs the whole body;
 * request_fail may come at any time, and before that it closes the connection. */
void request_answer(struct request *request, struct response response);
void request_fail(struct request *request, enum http_status status, const char *message);
#endif
