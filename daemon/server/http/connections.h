/* The open connections, their deadlines, and the refusals that end one. For the event loop's
 * thread. */
#ifndef SERVER_HTTP_CONNECTIONS_H
#define SERVER_HTTP_CONNECTIONS_H
#include <event2/event.h>

#include "daemon/server/http/response.h"
#include "daemon/server/server_config.h"
#include "daemon/server/server_stats.h"

enum { MAX_HEADER_BYTES = 32 * 1024 };

/* While PHASE_HANDLING a connection has no deadline. PHASE_CLOSING is final. */
enum phase { PHASE_IDLE, PHASE_RECEIVING, PHASE_HANDLING, PHASE_SENDING, PHASE_CLOSING };

enum refusal {
    REFUSAL_MALFORMED,
    REFUSAL_LONG_HEADERS,
    REFUSAL_LARGE_BODY,
    REFUSAL_SLOW,
    REFUSAL_QUEUE_FULL,
    REFUSAL_TOO_MANY_CONNECTIONS,
};

struct connections;
struct connection;

/* Borrows all three. Free it after the HTTP server. */
struct connections *connections_new(struct event_base *base, const struct limits *limits,
                                    struct server_stats *stats);
void connections_free(struct connections *connections);
/* Closes idle connections from now on, and ends the event loop when none is left. */
void connections_drain(struct connections *connections);

/* As the library opens and closes a connection. */
struct connection *connection_open(struct connections *connections, struct MHD_Connection *http);
void connection_free(struct connection *connection);

/* The client's address. */
const char *connection_client(const struct connection *connection);
enum phase connection_phase(const struct connection *connection);

/* Gives the client client_timeout from now. */
void connection_enter(struct connection *connection, enum phase phase);
/* Each gives it more time, for bytes that came or that are about to go. */
void connection_received(struct connection *connection, size_t bytes);
void connection_sending(struct connection *connection, size_t bytes);

/* The library cannot answer in mid-request, so these write to the socket, and then close it. */
void connection_end_with_error(struct connection *connection, enum http_status status,
                               const char *message);
void connection_refuse(struct connection *connection, enum refusal refusal);
#endif
