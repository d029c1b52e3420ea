#include "daemon/server/http/request.h"

#include <string.h>

#include "daemon/server/log.h"

struct exchange {
    struct request request; /* first, so that a request is its exchange */
    int references;
    struct MHD_Connection *http; /* NULL, as is connection, once the library is done with it */
    struct connection *connection;
    bool headers_seen, whole, suspended, answered;
    bool headers_come_again; /* the library repeats a first call that suspended */
    uint64_t declared_bytes; /* UINT64_MAX when it comes in chunks */
    size_t body_bytes, held_bytes;
    request_step *on_body;
    void *on_body_context;
    struct response response; /* until the library takes it */
};

struct request *request_ref(struct request *request)
{
    ((struct exchange *)request)->references++;
    return request;
}

void request_unref(struct request *request)
{
    struct exchange *exchange = (struct exchange *)request;
    if (--exchange->references > 0)
        return;
    if (request->state)
        request->free_state(request->state);
    request->source->stats->queued_bytes -= (long long)exchange->held_bytes;
    g_clear_pointer(&exchange->response.http, MHD_destroy_response);
    body_discard(&request->body);
    g_free(request->path);
    g_free(request->query);
    g_free(request->host);
    g_free(request->client);
    g_free(exchange);
}

const char *request_header(const struct request *request, const char *name)
{
    struct MHD_Connection *http = ((const struct exchange *)request)->http;
    return http ? MHD_lookup_connection_value(http, MHD_HEADER_KIND, name) : NULL;
}

static bool is_open(const struct exchange *exchange)
{
    return exchange->connection && connection_phase(exchange->connection) != PHASE_CLOSING;
}

static void suspend(struct exchange *exchange)
{
    if (exchange->suspended || !is_open(exchange))
        return;
    exchange->suspended = true;
    connection_enter(exchange->connection, PHASE_HANDLING);
    MHD_suspend_connection(exchange->http);
}

static void resume(struct exchange *exchange)
{
    if (!exchange->suspended)
        return;
    exchange->suspended = false;
    if (!exchange->whole)
        connection_enter(exchange->connection, PHASE_RECEIVING);
    http_server_resume(exchange->request.source->server, exchange->http);
}

static void hold(struct exchange *exchange, size_t bytes)
{
    exchange->request.source->stats->queued_bytes += (long long)bytes;
    exchange->held_bytes += bytes;
}

/* A request that is alone always has room. */
static bool queue_is_full(const struct exchange *exchange)
{
    const struct request_source *source = exchange->request.source;
    size_t queued = source->stats->queued_bytes;
    return queued > source->limits->queued_bytes && queued > exchange->held_bytes;
}

void request_await_body(struct request *request, request_step *then, void *context)
{
    struct exchange *exchange = (struct exchange *)request;

    exchange->on_body = then;
    exchange->on_body_context = context;
    if (exchange->whole)
        then(request, context);
    else
        resume(exchange);
}

void request_answer(struct request *request, struct response response)
{
    struct exchange *exchange = (struct exchange *)request;

    if (exchange->answered) {
        MHD_destroy_response(response.http);
        return;
    }
    exchange->answered = true;
    exchange->response = response;
    if (request->keeps_body)
        hold(exchange, response.size);
    resume(exchange);
}

void request_fail(struct request *request, enum http_status status, const char *message)
{
    struct exchange *exchange = (struct exchange *)request;

    if (exchange->whole) {
        request_answer(request, response_error(status, message));
    } else if (exchange->connection) {
        connection_end_with_error(exchange->connection, status, message);
        resume(exchange);
    }
}

/* A target is a path and query, or a whole URL as a proxy would get it. */
static void read_target(struct request *request, const char *target)
{
    const char *query = strchr(target, '?');

    if (*target != '/' && g_uri_split(target, G_URI_FLAGS_ENCODED, NULL, NULL, &request->host, NULL,
                                      &request->path, &request->query, NULL, NULL))
        return;
    request->path = g_strndup(target, strcspn(target, "?#"));
    request->query = query ? g_strndup(query + 1, strcspn(query + 1, "#")) : NULL;
}

static char *without_port(const char *host)
{
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    return has_port ? g_strndup(host, colon - host) : g_strdup(host);
}

static enum method method_named(const char *name)
{
    if (strcmp(name, "POST") == 0)
        return METHOD_POST;
    return strcmp(name, "GET") == 0 || strcmp(name, "HEAD") == 0 ? METHOD_GET : METHOD_OTHER;
}

static void take_headers(struct exchange *exchange, const char *method)
{
    struct request *request = &exchange->request;
    const char *coding = request_header(request, "Transfer-Encoding");
    const char *length = request_header(request, "Content-Length");
    const char *host = request_header(request, "Host");

    exchange->headers_seen = true;
    exchange->declared_bytes = coding ? UINT64_MAX : g_ascii_strtoull(length ?: "0", NULL, 10);
    request->method = method_named(method);
    if (host && !request->host)
        request->host = without_port(host);
    hold(exchange, MHD_get_connection_info(exchange->http, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)
                       ->header_size);

    if (exchange->held_bytes > MAX_HEADER_BYTES)
        connection_refuse(exchange->connection, REFUSAL_LONG_HEADERS);
    else if (coding && g_ascii_strcasecmp(coding, "chunked") != 0)
        connection_refuse(exchange->connection, REFUSAL_MALFORMED);
    else if (!coding && exchange->declared_bytes > request->source->limits->body_bytes)
        connection_refuse(exchange->connection, REFUSAL_LARGE_BODY);
    else
        request->source->on_headers(request, request->source->context);
    if (!exchange->on_body && request_header(request, "Expect"))
        suspend(exchange);
    exchange->headers_come_again = exchange->suspended;
}

static void keep(struct exchange *exchange, const char *bytes, size_t size)
{
    struct error err;

    hold(exchange, size);
    if (exchange->held_bytes > MAX_HEADER_BYTES && queue_is_full(exchange)) {
        connection_refuse(exchange->connection, REFUSAL_QUEUE_FULL);
    } else if (!body_append(&exchange->request.body, bytes, size, &err)) {
        LOG(LOG_ERROR, "refused", "{si, ss, ss}", "status", STATUS_UNAVAILABLE, "client",
            exchange->request.client, "message", err.message);
        request_fail(&exchange->request, STATUS_UNAVAILABLE,
                     "the daemon has no room for the body; send it again later");
    }
}

/* A connection that is resumed in mid-body is read first, and dropped if its client has finished
 * sending. So a short body is taken even before it is awaited. */
static void take_body(struct exchange *exchange, const char *bytes, size_t size)
{
    exchange->body_bytes += size;
    connection_received(exchange->connection, size);
    if (exchange->body_bytes > exchange->request.source->limits->body_bytes)
        connection_refuse(exchange->connection, REFUSAL_LARGE_BODY);
    else if (exchange->request.keeps_body)
        keep(exchange, bytes, size);
    if (!exchange->on_body && exchange->body_bytes > BODY_MEMORY_BYTES / 2 &&
        exchange->body_bytes < exchange->declared_bytes)
        suspend(exchange);
}

static void take_end(struct exchange *exchange)
{
    connection_enter(exchange->connection, PHASE_HANDLING);
    if (exchange->request.keeps_body && queue_is_full(exchange)) {
        /* It never becomes whole, or it would be stored once its token has been looked up. */
        connection_refuse(exchange->connection, REFUSAL_QUEUE_FULL);
        return;
    }
    exchange->whole = true;
    if (exchange->on_body)
        exchange->on_body(&exchange->request, exchange->on_body_context);
}

static enum MHD_Result send_response(struct exchange *exchange)
{
    struct server_stats *stats = exchange->request.source->stats;
    struct response response = exchange->response;

    if (stats->draining)
        response_with(response, "Connection", "close");
    stats->responses[response.status]++;
    connection_sending(exchange->connection, response.size);
    return MHD_queue_response(exchange->http, response.status, response.http);
}

/* The library calls once for the headers, once for each piece of the body, and then until there is
 * a response. Only from the second of those last calls has it stopped reading the socket, so that
 * a client that has shut its side still gets its answer. */
static enum MHD_Result on_request(void *source, struct MHD_Connection *http, const char *path,
                                  const char *method, const char *version, const char *bytes,
                                  size_t *size, void **context)
{
    struct exchange *exchange = *context;
    (void)source, (void)http, (void)path, (void)version;

    if (exchange->suspended)
        return MHD_YES;
    if (!is_open(exchange))
        return MHD_NO;
    if (!exchange->headers_seen)
        take_headers(exchange, method);
    else if (exchange->headers_come_again)
        exchange->headers_come_again = false;
    else if (*size > 0)
        take_body(exchange, bytes, *size);
    else if (!exchange->whole)
        take_end(exchange);
    else if (!exchange->answered)
        suspend(exchange);
    *size = 0;
    if (!is_open(exchange))
        return MHD_NO;
    return exchange->answered ? send_response(exchange) : MHD_YES;
}

static void *on_target(void *source, const char *target, struct MHD_Connection *http)
{
    struct exchange *exchange = g_new(struct exchange, 1);
    struct connection *connection =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;

    *exchange = (struct exchange){
        .request = {source, .client = g_strdup(connection_client(connection))},
        .references = 1,
        .http = http,
        .connection = connection,
    };
    read_target(&exchange->request, target ?: "");
    connection_enter(connection, PHASE_RECEIVING);
    return exchange;
}

static void on_completed(void *source, struct MHD_Connection *http, void **context,
                         enum MHD_RequestTerminationCode how)
{
    struct exchange *exchange = *context;
    const union MHD_ConnectionInfo *sent =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_HTTP_STATUS);

    if (sent && !exchange->answered) /* the library refused it itself */
        ((struct request_source *)source)->stats->responses[sent->http_status]++;
    if (how == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        connection_enter(exchange->connection, PHASE_IDLE);
    exchange->http = NULL;
    exchange->connection = NULL;
    request_unref(&exchange->request);
}

static void on_connection(void *source, struct MHD_Connection *http, void **connection,
                          enum MHD_ConnectionNotificationCode what)
{
    if (what == MHD_CONNECTION_NOTIFY_STARTED)
        *connection = connection_open(((struct request_source *)source)->connections, http);
    else
        connection_free(*connection);
}

static void on_accept_failure(void *source, const char *message)
{
    (void)source;
    LOG(LOG_ERROR, "accept_failed", "{ss}", "message", message);
}

struct http_callbacks request_callbacks(struct request_source *source)
{
    return (struct http_callbacks){source,       on_request,    on_target,
                                   on_completed, on_connection, on_accept_failure};
}
