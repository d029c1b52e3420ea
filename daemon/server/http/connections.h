/* The limits that evhttp lacks: on connections, on bytes held in memory and on slow clients. evhttp
 * calls its handler only once a request is whole, so this follows each connection's buffers from
 * beneath. For the event loop's thread. */
#ifndef SERVER_HTTP_CONNECTIONS_H
#define SERVER_HTTP_CONNECTIONS_H
#include "daemon/server/http/reply.h"
#include "daemon/server/server_config.h"

enum { MAX_HEADER_BYTES = 32 * 1024, SLOWEST_BYTES_PER_SECOND = 8 * 1024 };

struct connections;

/* Borrows all four. Free it after `http`. */
struct connections *connections_new(struct event_base *base, struct evhttp *http,
                                    const struct limits *limits, struct server_stats *stats);
void connections_free(struct connections *connections);

/* Call it as each request reaches the handler. Its bytes count as queued until it is answered.
 * False means that it was refused, and has been answered. */
bool connections_admit(struct connections *connections, struct request request);

/* Closes idle connections from now on, and ends the event loop when none is left. */
void connections_drain(struct connections *connections);
#endif
