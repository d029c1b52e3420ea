/* The response to one of the proxy's clients, which is sent while it is still being made. Its
 * connection is suspended whenever there is nothing to send. */
#ifndef RUNNER_PROXY_CLIENT_RESPONSE_H
#define RUNNER_PROXY_CLIENT_RESPONSE_H
#include <glib.h>

#include "daemon/net/http_server.h"

enum client_response_state { RESPONSE_OPEN, RESPONSE_COMPLETE, RESPONSE_BROKEN };

/* Its maker sets the first four members, and then calls client_response_wake. */
struct client_response {
    enum client_response_state state; /* a broken one closes the connection after what it has */
    unsigned status;                  /* 0 while unknown */
    GPtrArray *headers;               /* each is "Name: value" */
    GString *unsent;

    struct http_server *server;
    struct MHD_Connection *connection;
    bool suspended;
    void (*on_drained)(void *context);
    void *context;
};

void client_response_init(struct client_response *response, struct http_server *server,
                          struct MHD_Connection *connection, void (*on_drained)(void *context),
                          void *context);
void client_response_clear(struct client_response *response);

/* Makes it whole, with an error that a model's clients can read. */
void client_response_set_error(struct client_response *response, unsigned status,
                               const char *message);

/* The value of one of its headers, or NULL. */
const char *client_response_header(const struct client_response *response, const char *name);

/* For the request handler to return, each time it is called once the request is whole. */
enum MHD_Result client_response_send(struct client_response *response);
void client_response_wake(struct client_response *response);

/* Whether a header describes one connection or one encoding of the body, and is not passed on. */
bool header_is_hop_by_hop(const char *name);
#endif
