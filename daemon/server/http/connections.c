#include "daemon/server/http/connections.h"

#include <linux/tcp.h>
#include <netinet/in.h>

#include "daemon/net/http_server.h"
#include "daemon/net/socket_address.h"
#include "daemon/server/http/lingering_close.h"
#include "daemon/server/log.h"

enum { SLOWEST_BYTES_PER_SECOND = 8 * 1024, SWEEP_MICROSECONDS = 100 * 1000, STUCK_SWEEPS = 5 };

struct connections {
    struct event_base *base;
    const struct limits *limits;
    struct server_stats *stats;
    GQueue open; /* all that are not closing */
    struct lingering_closes *lingering;
    struct event *sweep;
    gint64 quiet_until; /* refusals can come in floods, so only one a second is logged */
};

struct connection {
    GList link;
    struct connections *all;
    struct MHD_Connection *http;
    int socket;
    char *client;
    enum phase phase;
    gint64 deadline;
    int unread_sweeps; /* in a row, at which input waited and none had come through */
};

static enum http_status explain(enum refusal refusal, const struct limits *limits,
                                struct error *why)
{
    const double mib = 1024 * 1024;
    switch (refusal) {
    case REFUSAL_LONG_HEADERS:
        error_set(why, ERR_LIMIT, "the headers are over %d KiB", MAX_HEADER_BYTES / 1024);
        return STATUS_TOO_LARGE;
    case REFUSAL_LARGE_BODY:
        error_set(why, ERR_LIMIT, "the body is over %.4g MiB (max_body_mib); compress or split it",
                  limits->body_bytes / mib);
        return STATUS_TOO_LARGE;
    case REFUSAL_SLOW:
        error_set(why, ERR_LIMIT, "the request came too slowly (client_timeout); send it again");
        return STATUS_TOO_SLOW;
    case REFUSAL_QUEUE_FULL:
        error_set(why, ERR_LIMIT, "%.4g MiB of uploads wait (max_queued_mib); send it again later",
                  limits->queued_bytes / mib);
        return STATUS_TOO_BUSY;
    case REFUSAL_TOO_MANY_CONNECTIONS:
        error_set(why, ERR_LIMIT, "%zu connections are open (max_connections); try again later",
                  limits->connections);
        return STATUS_UNAVAILABLE;
    default:
        error_set(why, ERR_INPUT, "this is not an HTTP/1.1 request that relix understands");
        return STATUS_BAD_REQUEST;
    }
}

static void start_closing(struct connection *connection)
{
    connection->phase = PHASE_CLOSING;
    g_queue_unlink(&connection->all->open, &connection->link);
    connection->all->stats->connections--;
}

void connection_end_with_error(struct connection *connection, enum http_status status,
                               const char *message)
{
    if (connection->phase == PHASE_CLOSING)
        return;
    g_autofree char *bytes = response_error_bytes(status, message);
    connection->all->stats->responses[status]++;
    start_closing(connection);
    lingering_closes_add(connection->all->lingering, connection->socket, bytes);
}

void connection_refuse(struct connection *connection, enum refusal refusal)
{
    struct connections *all = connection->all;
    struct error why;
    enum http_status status = explain(refusal, all->limits, &why);

    if (g_get_monotonic_time() >= all->quiet_until) {
        all->quiet_until = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
        LOG(LOG_WARNING, "refused", "{si, ss, ss}", "status", status, "client", connection->client,
            "message", why.message);
    }
    connection_end_with_error(connection, status, why.message);
}

void connection_enter(struct connection *connection, enum phase phase)
{
    if (connection->phase == PHASE_CLOSING)
        return;
    if (connection->phase == PHASE_SENDING)
        MHD_set_connection_option(connection->http, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    connection->phase = phase;
    connection->deadline = g_get_monotonic_time() + connection->all->limits->client_timeout;
    connection->unread_sweeps = 0;
}

static gint64 time_for(size_t bytes)
{
    return (gint64)bytes * G_USEC_PER_SEC / SLOWEST_BYTES_PER_SECOND;
}

/* A client can never have more time in hand than the time-out. */
void connection_received(struct connection *connection, size_t bytes)
{
    connection->deadline = MIN(connection->deadline + time_for(bytes),
                               g_get_monotonic_time() + connection->all->limits->client_timeout);
    connection->unread_sweeps = 0;
}

/* Only the library sees a long response leave, so it watches for a client that stops reading. */
void connection_sending(struct connection *connection, size_t bytes)
{
    double seconds = ceil((double)connection->all->limits->client_timeout / G_USEC_PER_SEC);

    connection_enter(connection, PHASE_SENDING);
    connection->deadline += time_for(bytes);
    if (bytes > HTTP_SERVER_CONNECTION_BYTES)
        MHD_set_connection_option(connection->http, MHD_CONNECTION_OPTION_TIMEOUT,
                                  (unsigned)seconds);
}

const char *connection_client(const struct connection *connection)
{
    return connection->client;
}

enum phase connection_phase(const struct connection *connection)
{
    return connection->phase;
}

struct connection *connection_open(struct connections *connections, struct MHD_Connection *http)
{
    struct connection *connection = g_new(struct connection, 1);
    const struct sockaddr *peer =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;

    *connection = (struct connection){
        .link = {connection},
        .all = connections,
        .http = http,
        .socket = MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .client = socket_address_host(peer, NULL),
    };
    connection_enter(connection, PHASE_IDLE);
    g_queue_push_tail_link(&connections->open, &connection->link);
    if ((size_t)++connections->stats->connections > connections->limits->connections)
        connection_refuse(connection, REFUSAL_TOO_MANY_CONNECTIONS);
    return connection;
}

/* Positive when input waits, 0 at its end, and otherwise negative. */
static ssize_t peek(const struct connection *connection)
{
    return recv(connection->socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT);
}

static bool got_input_and_gave_none(const struct connection *connection)
{
    struct tcp_info tcp = {0};
    getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &tcp, &(socklen_t){sizeof tcp});
    return tcp.tcpi_data_segs_in > 0 && tcp.tcpi_data_segs_out == 0;
}

/* The library answers a broken request itself, unless its first line is no request line at all. */
void connection_free(struct connection *connection)
{
    if (connection->phase == PHASE_IDLE && got_input_and_gave_none(connection))
        connection_refuse(connection, REFUSAL_MALFORMED);
    if (connection->phase != PHASE_CLOSING) {
        if (connection->phase == PHASE_RECEIVING || peek(connection) > 0)
            lingering_closes_add(connection->all->lingering, connection->socket, "");
        start_closing(connection);
    }
    g_free(connection->client);
    g_free(connection);
}

/* Two gaps in the library are closed here. It misses an end of input that comes together with
 * data, and it spins without reading at a chunk header that is longer than its buffer. */
static void check_input(struct connection *connection)
{
    ssize_t input = peek(connection);

    connection->unread_sweeps = input > 0 ? connection->unread_sweeps + 1 : 0;
    if (input == 0) {
        shutdown(connection->socket, SHUT_RD);
    } else if (connection->unread_sweeps >= STUCK_SWEEPS) {
        connection_refuse(connection, REFUSAL_LARGE_BODY);
        MHD_set_connection_option(connection->http, MHD_CONNECTION_OPTION_TIMEOUT, 1U);
    }
}

static void sweep_one(struct connection *connection, gint64 now)
{
    enum phase phase = connection->phase;
    bool unwanted = phase == PHASE_IDLE && connection->all->stats->draining;

    if (phase == PHASE_HANDLING)
        return;
    if (now < connection->deadline && !unwanted) {
        if (phase != PHASE_SENDING)
            check_input(connection);
    } else if (phase == PHASE_RECEIVING) {
        connection_refuse(connection, REFUSAL_SLOW);
    } else {
        start_closing(connection);
        shutdown(connection->socket, SHUT_RDWR);
    }
}

static void on_sweep(int fd, short what, void *context)
{
    struct connections *all = context;
    gint64 now = g_get_monotonic_time();
    (void)fd, (void)what;

    for (GList *link = all->open.head, *next; link; link = next) {
        next = link->next;
        sweep_one(link->data, now);
    }
    if (all->stats->draining && all->open.length == 0)
        event_base_loopbreak(all->base);
}

void connections_drain(struct connections *connections)
{
    connections->stats->draining = true;
    event_active(connections->sweep, EV_TIMEOUT, 0);
}

struct connections *connections_new(struct event_base *base, const struct limits *limits,
                                    struct server_stats *stats)
{
    struct connections *all = g_new(struct connections, 1);
    *all = (struct connections){base, limits, stats, .lingering = lingering_closes_new(base),
                                .sweep = event_new(base, -1, EV_PERSIST, on_sweep, all)};
    event_add(all->sweep, &(struct timeval){0, SWEEP_MICROSECONDS});
    return all;
}

void connections_free(struct connections *connections)
{
    event_free(connections->sweep);
    lingering_closes_free(connections->lingering);
    g_free(connections);
}
