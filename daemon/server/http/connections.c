#include "daemon/server/http/connections.h"

#include <event2/bufferevent.h>
#include <string.h>

#include "daemon/server/http/lingering_close.h"
#include "daemon/server/log.h"

enum { SWEEP_MICROSECONDS = 100 * 1000 };

enum phase { IDLE, RECEIVING, HANDLING, SENDING };

enum refusal { NOT_REFUSED, MALFORMED, LONG_HEADERS, LARGE_BODY, SLOW, QUEUE_FULL, CROWDED };

struct connections {
    struct event_base *base;
    const struct limits *limits;
    struct server_stats *stats;
    GHashTable *by_socket;
    struct lingering_closes *lingering;
    struct event *sweep;
    gint64 quiet_until; /* refusals can come in floods, so only one a second is logged */
};

struct connection {
    struct connections *all;
    struct bufferevent *socket;
    struct evhttp_connection *http; /* NULL until evhttp has made it */
    struct event *attention;        /* runs once evhttp's own callback has returned */
    enum phase phase;
    enum refusal refusal;
    gint64 deadline;
    bool posted; /* so that its answer is in memory, not in a file */
    size_t held; /* bytes of its request, and then of its receipt */
};

static enum http_status explain(enum refusal refusal, const struct limits *limits,
                                struct error *why)
{
    const double mib = 1024 * 1024;
    switch (refusal) {
    case LONG_HEADERS:
        error_set(why, ERR_LIMIT, "the headers are over %d KiB", MAX_HEADER_BYTES / 1024);
        return STATUS_TOO_LARGE;
    case LARGE_BODY:
        error_set(why, ERR_LIMIT, "the body is over %.4g MiB (max_body_mib); compress or split it",
                  limits->body_bytes / mib);
        return STATUS_TOO_LARGE;
    case SLOW:
        error_set(why, ERR_LIMIT, "the request came too slowly (client_timeout); send it again");
        return STATUS_TOO_SLOW;
    case QUEUE_FULL:
        error_set(why, ERR_LIMIT, "%.4g MiB of uploads wait (max_queued_mib); send it again later",
                  limits->queued_bytes / mib);
        return STATUS_TOO_BUSY;
    case CROWDED:
        error_set(why, ERR_LIMIT, "%zu connections are open (max_connections); try again later",
                  limits->connections);
        return STATUS_UNAVAILABLE;
    default:
        error_set(why, ERR_INPUT, "this is not an HTTP/1.1 request that relix understands");
        return STATUS_BAD_REQUEST;
    }
}

static enum http_status announce(struct connection *connection, enum refusal refusal,
                                 struct error *why)
{
    struct connections *all = connection->all;
    enum http_status status = explain(refusal, all->limits, why);
    char *address;
    uint16_t port;

    if (g_get_monotonic_time() >= all->quiet_until) {
        all->quiet_until = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
        evhttp_connection_get_peer(connection->http, &address, &port);
        LOG(LOG_WARNING, "refused", "{si, ss, ss}", "status", status, "client", address, "message",
            why->message);
    }
    return status;
}

/* Frees the connection. */
static void refuse(struct connection *connection, enum refusal refusal)
{
    struct error why;
    enum http_status status = announce(connection, refusal, &why);
    g_autofree char *response = reply_error_response(status, why.message);

    connection->all->stats->responses[status]++;
    lingering_closes_add(connection->all->lingering, bufferevent_getfd(connection->socket),
                         response);
    evhttp_connection_free(connection->http);
}

static void refuse_soon(struct connection *connection, enum refusal refusal)
{
    if (connection->refusal == NOT_REFUSED)
        connection->refusal = refusal;
    event_active(connection->attention, 0, 0);
}

static void hold(struct connection *connection, size_t bytes)
{
    connection->all->stats->queued_bytes += (long long)bytes - (long long)connection->held;
    connection->held = bytes;
}

static void enter(struct connection *connection, enum phase phase)
{
    connection->phase = phase;
    connection->deadline = g_get_monotonic_time() + connection->all->limits->client_timeout;
}

/* Bytes buy time, but a client can never have more in hand than the time-out. */
static void credit(struct connection *connection, size_t bytes)
{
    gint64 bought = (gint64)bytes * G_USEC_PER_SEC / SLOWEST_BYTES_PER_SECOND;
    connection->deadline = MIN(connection->deadline + bought,
                               g_get_monotonic_time() + connection->all->limits->client_timeout);
}

/* A request that is alone always has room. */
static bool queue_is_full(const struct connection *connection)
{
    size_t queued = connection->all->stats->queued_bytes;
    return queued > connection->all->limits->queued_bytes && queued > connection->held;
}

static void on_input(struct evbuffer *buffer, const struct evbuffer_cb_info *change, void *context)
{
    struct connection *connection = context;
    size_t body_limit = connection->all->limits->body_bytes;
    (void)buffer;

    if (change->n_added == 0)
        return;
    if (connection->phase == IDLE)
        enter(connection, RECEIVING);
    credit(connection, change->n_added);
    hold(connection, connection->held + change->n_added);
    /* evhttp counts a body without the framing of its chunks, which has no limit there. */
    if (connection->held > MAX_HEADER_BYTES + body_limit + body_limit / 4)
        refuse_soon(connection, LARGE_BODY);
    else if (connection->held > MAX_HEADER_BYTES && queue_is_full(connection))
        refuse_soon(connection, QUEUE_FULL);
}

/* Before the handler has run, evhttp writes only "100 Continue" or an error page of its own. That
 * is replaced, because it names no limit and is followed by a reset. */
static void replace_stock_error(struct connection *connection, struct evbuffer *output)
{
    struct evbuffer_iovec start;
    const size_t code_at = strlen("HTTP/1.1 ");
    if (evbuffer_peek(output, -1, NULL, &start, 1) < 1 || start.iov_len < code_at + 3)
        return;

    const char *code = (const char *)start.iov_base + code_at;
    if (memcmp(code, "413", 3) == 0)
        refuse_soon(connection, LARGE_BODY);
    else if (memcmp(code, "100", 3) != 0)
        refuse_soon(connection, connection->held > MAX_HEADER_BYTES ? LONG_HEADERS : MALFORMED);
}

static void on_output(struct evbuffer *buffer, const struct evbuffer_cb_info *change, void *context)
{
    struct connection *connection = context;

    if (connection->phase == HANDLING && change->n_added > 0)
        enter(connection, SENDING);
    if (connection->phase == SENDING) {
        credit(connection, change->n_deleted);
        hold(connection, evbuffer_get_length(bufferevent_get_input(connection->socket)) +
                             (connection->posted ? evbuffer_get_length(buffer) : 0));
    } else if (change->orig_size == 0) {
        replace_stock_error(connection, buffer);
    }
}

static void forget(struct connection *connection)
{
    struct connections *all = connection->all;

    hold(connection, 0);
    evbuffer_remove_cb(bufferevent_get_input(connection->socket), on_input, connection);
    evbuffer_remove_cb(bufferevent_get_output(connection->socket), on_output, connection);
    g_hash_table_remove(all->by_socket, connection->socket);
    all->stats->connections--;
    bufferevent_decref(connection->socket);
    event_free(connection->attention);
    g_free(connection);
}

static void on_close(struct evhttp_connection *http, void *connection)
{
    (void)http;
    forget(connection);
}

/* evhttp 2.1 has no callback for a new connection, but makes it the argument of the socket's. */
static bool adopt(struct connection *connection)
{
    bufferevent_getcb(connection->socket, NULL, NULL, NULL, (void **)&connection->http);
    if (connection->http)
        evhttp_connection_set_closecb(connection->http, on_close, connection);
    return connection->http != NULL;
}

static void on_attention(int fd, short what, void *context)
{
    struct connection *connection = context;
    enum refusal refusal = connection->refusal;
    (void)fd, (void)what;

    connection->refusal = NOT_REFUSED;
    if (!connection->http && !adopt(connection))
        forget(connection);
    else if (refusal != NOT_REFUSED && connection->phase <= RECEIVING)
        refuse(connection, refusal);
}

static struct bufferevent *on_accept(struct event_base *base, void *context)
{
    struct connections *all = context;
    struct connection *connection = g_new(struct connection, 1);
    bool crowded = (size_t)all->stats->connections++ >= all->limits->connections;

    *connection =
        (struct connection){all, bufferevent_socket_new(base, -1, 0),
                            .attention = event_new(base, -1, 0, on_attention, connection)};
    bufferevent_incref(connection->socket);
    evbuffer_add_cb(bufferevent_get_input(connection->socket), on_input, connection);
    evbuffer_add_cb(bufferevent_get_output(connection->socket), on_output, connection);
    g_hash_table_insert(all->by_socket, connection->socket, connection);
    enter(connection, IDLE);
    refuse_soon(connection, crowded ? CROWDED : NOT_REFUSED);
    return connection->socket;
}

static void on_answered(struct evhttp_request *http, void *context)
{
    struct connection *connection = context;
    (void)http;
    enter(connection, connection->held > 0 ? RECEIVING : IDLE);
}

bool connections_admit(struct connections *connections, struct request request)
{
    struct bufferevent *socket =
        evhttp_connection_get_bufferevent(evhttp_request_get_connection(request.http));
    struct connection *connection = g_hash_table_lookup(connections->by_socket, socket);
    struct error why;

    connection->phase = HANDLING;
    connection->posted = evhttp_request_get_command(request.http) == EVHTTP_REQ_POST;
    evhttp_request_set_on_complete_cb(request.http, on_answered, connection);
    if (!connection->posted || !queue_is_full(connection))
        return true;
    enum http_status status = announce(connection, QUEUE_FULL, &why);
    reply_error(request, status, why.message);
    return false;
}

static void sweep_one(struct connection *connection, gint64 now)
{
    bool unwanted = connection->phase == IDLE && connection->all->stats->draining;
    if (!connection->http || connection->phase == HANDLING ||
        (now < connection->deadline && !unwanted))
        return;
    if (connection->phase == RECEIVING)
        refuse(connection, SLOW);
    else
        evhttp_connection_free(connection->http);
}

static void on_sweep(int fd, short what, void *context)
{
    struct connections *all = context;
    g_autoptr(GList) open = g_hash_table_get_values(all->by_socket);
    gint64 now = g_get_monotonic_time();
    (void)fd, (void)what;

    for (const GList *link = open; link; link = link->next)
        sweep_one(link->data, now);
    if (all->stats->draining && all->stats->connections == 0)
        event_base_loopbreak(all->base);
}

void connections_drain(struct connections *connections)
{
    connections->stats->draining = true;
    event_active(connections->sweep, EV_TIMEOUT, 0);
}

struct connections *connections_new(struct event_base *base, struct evhttp *http,
                                    const struct limits *limits, struct server_stats *stats)
{
    struct connections *all = g_new(struct connections, 1);
    *all = (struct connections){base,
                                limits,
                                stats,
                                g_hash_table_new(NULL, NULL),
                                lingering_closes_new(base),
                                event_new(base, -1, EV_PERSIST, on_sweep, all)};
    event_add(all->sweep, &(struct timeval){0, SWEEP_MICROSECONDS});
    evhttp_set_bevcb(http, on_accept, all);
    return all;
}

void connections_free(struct connections *connections)
{
    event_free(connections->sweep);
    lingering_closes_free(connections->lingering);
    g_hash_table_unref(connections->by_socket);
    g_free(connections);
}
