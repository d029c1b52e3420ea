#include "daemon/runner/proxy/proxy.h"

#include <string.h>

#include "daemon/logs/record/secrets.h"
#include "daemon/runner/proxy/client_response.h"

enum { MAX_REQUEST_BYTES = PROXY_MAX_REQUEST_MIB << 20, MAX_UNSENT_BYTES = 64 << 10 };

struct proxy {
    struct event_base *base;
    struct upstream *upstream;
    struct model_calls *calls;
    GHashTable *keys;
    struct http_server *server;
    GHashTable *exchanges; /* the set of those under way */
};

/* One request and its response. */
struct exchange {
    struct proxy *proxy;
    enum { AWAITING_HEADERS, AWAITING_BODY, ANSWERING } stage;
    char *target;
    GPtrArray *headers;
    GString *body;
    bool too_large;

    struct model_call *call; /* NULL for any other request, and once the reply has ended */
    struct transfer *transfer;
    struct event *stall;
    unsigned upstream_status;
    struct client_response response;
};

static void on_headers(void *context, unsigned status, GPtrArray *headers)
{
    struct exchange *exchange = context;
    struct client_response *response = &exchange->response;

    g_ptr_array_extend_and_steal(response->headers, headers);
    bool streamed = g_str_has_prefix(client_response_header(response, "content-type") ?: "",
                                     "text/event-stream");
    if (exchange->call)
        model_call_take_status(exchange->call, status, streamed);
    exchange->upstream_status = status;
    /* A reply that is read whole is also sent whole, with its length. */
    if (streamed || !exchange->call) {
        response->status = status;
        client_response_wake(response);
    }
}

static bool on_data(void *context, const char *bytes, size_t size)
{
    struct exchange *exchange = context;
    struct client_response *response = &exchange->response;

    if (response->status && response->unsent->len > MAX_UNSENT_BYTES)
        return false;
    if (exchange->call && exchange->call->reply)
        reply_feed(exchange->call->reply, bytes, size, response->unsent);
    else
        g_string_append_len(response->unsent, bytes, (gssize)size);
    if (response->status)
        client_response_wake(response);
    return true;
}

static void on_end(void *context, const char *failure)
{
    struct exchange *exchange = context;
    struct client_response *response = &exchange->response;

    if (exchange->call && failure)
        model_call_upstream_failed(exchange->call, failure);
    if (exchange->call && exchange->call->reply)
        reply_finish(exchange->call->reply, response->unsent);
    g_clear_pointer(&exchange->call, model_call_free);
    response->status = exchange->upstream_status;
    response->state = failure ? RESPONSE_BROKEN : RESPONSE_COMPLETE;
    if (failure && !response->status) {
        g_autofree char *message = g_strconcat("relix cannot reach the upstream: ", failure, NULL);
        client_response_set_error(response, MHD_HTTP_BAD_GATEWAY, message);
    }
    client_response_wake(response);
}

static void on_drained(void *context)
{
    transfer_resume(((struct exchange *)context)->transfer);
}

static void answer_with_fault(int socket, short what, void *context)
{
    struct exchange *exchange = context;
    const struct fault *fault = exchange->call->treatment.fault;
    struct client_response *response = &exchange->response;
    bool streamed = exchange->call->wants_stream;
    (void)socket, (void)what;

    response->status = fault->status;
    response->state = fault->breaks_off ? RESPONSE_BROKEN : RESPONSE_COMPLETE;
    if (fault->body) {
        g_ptr_array_add(response->headers, g_strdup(streamed ? "Content-Type: text/event-stream"
                                                             : "Content-Type: application/json"));
        g_string_printf(response->unsent, streamed && *fault->body ? "data: %s%s" : "%s%s",
                        fault->body, streamed && *fault->body && !fault->breaks_off ? "\n\n" : "");
    } else if (fault->status) {
        client_response_set_error(response, fault->status, fault->message);
    }
    if (fault->status == MHD_HTTP_TOO_MANY_REQUESTS)
        g_ptr_array_add(response->headers, g_strdup("Retry-After: 1"));
    client_response_wake(response);
}

static void inject(struct exchange *exchange, const struct fault *fault)
{
    double seconds = fault->stalls ? exchange->proxy->calls->perturber->settings.stall_seconds : 0;
    long microseconds = lround(seconds * G_USEC_PER_SEC);

    exchange->stall = evtimer_new(exchange->proxy->base, answer_with_fault, exchange);
    event_add(exchange->stall,
              &(struct timeval){microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC});
}

static enum MHD_Result copy_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    struct exchange *exchange = context;
    (void)kind;

    if (!header_is_hop_by_hop(name) && value && *value)
        g_ptr_array_add(exchange->headers, g_strconcat(name, ": ", value, NULL));
    if (exchange->proxy->keys && value && secrets_in_name(name)) {
        const char *key = strrchr(value, ' ') ? strrchr(value, ' ') + 1 : value;
        if (strlen(key) >= SECRETS_SHORTEST)
            g_hash_table_add(exchange->proxy->keys, g_strdup(key));
    }
    return MHD_YES;
}

static void forward(struct exchange *exchange, const char *method)
{
    exchange->transfer = transfer_start(
        exchange->proxy->upstream,
        &(struct transfer_request){method, exchange->target, exchange->headers, exchange->body,
                                   on_headers, on_data, on_end, exchange});
}

static void answer(struct exchange *exchange, const char *method)
{
    struct model_calls *calls = exchange->proxy->calls;
    const struct protocol *protocol = protocol_find(method, exchange->target);
    struct client_response *response = &exchange->response;

    exchange->stage = ANSWERING;
    MHD_get_connection_values(response->connection, MHD_HEADER_KIND, copy_header, exchange);
    if (exchange->target[0] != '/') {
        client_response_set_error(
            response, MHD_HTTP_BAD_REQUEST,
            "relix forwards only to its upstream; give the client this address as "
            "its base URL, not as an HTTP proxy");
    } else if (exchange->too_large) {
        g_autofree char *message =
            g_strdup_printf("relix takes requests of up to %d MiB", PROXY_MAX_REQUEST_MIB);
        client_response_set_error(response, MHD_HTTP_CONTENT_TOO_LARGE, message);
    } else if (protocol && token_budget_is_spent(calls->budget)) {
        calls->over_budget = true;
        client_response_set_error(response, MHD_HTTP_PAYMENT_REQUIRED,
                                  "relix's token budget is spent");
    } else {
        exchange->call = protocol ? model_call_new(calls, protocol, exchange->body) : NULL;
        if (exchange->call && exchange->call->treatment.fault)
            inject(exchange, exchange->call->treatment.fault);
        else
            forward(exchange, method);
    }
}

static bool announces_too_much(struct MHD_Connection *connection)
{
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    return length && g_ascii_strtoull(length, NULL, 10) > MAX_REQUEST_BYTES;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **own)
{
    struct exchange *exchange = *own;
    (void)context, (void)path, (void)version;

    if (exchange->stage == AWAITING_HEADERS) {
        exchange->stage = AWAITING_BODY;
        exchange->too_large = announces_too_much(connection);
        if (!exchange->too_large)
            return MHD_YES;
    }
    if (*size > 0) {
        exchange->too_large |= exchange->body->len + *size > MAX_REQUEST_BYTES;
        if (!exchange->too_large)
            g_string_append_len(exchange->body, data, (gssize)*size);
        *size = 0;
        return MHD_YES;
    }
    if (exchange->stage != ANSWERING)
        answer(exchange, method);
    return client_response_send(&exchange->response);
}

static void *on_target(void *context, const char *target, struct MHD_Connection *connection)
{
    struct proxy *proxy = context;
    struct exchange *exchange = g_new(struct exchange, 1);

    *exchange = (struct exchange){proxy, AWAITING_HEADERS, g_strdup(target ?: ""),
                                  g_ptr_array_new_with_free_func(g_free), g_string_new(NULL)};
    client_response_init(&exchange->response, proxy->server, connection, on_drained, exchange);
    g_hash_table_add(proxy->exchanges, exchange);
    return exchange;
}

static void exchange_free(void *data)
{
    struct exchange *exchange = data;

    transfer_free(exchange->transfer);
    model_call_free(exchange->call);
    g_clear_pointer(&exchange->stall, event_free);
    client_response_clear(&exchange->response);
    g_ptr_array_unref(exchange->headers);
    g_string_free(exchange->body, TRUE);
    g_free(exchange->target);
    g_free(exchange);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **own,
                         enum MHD_RequestTerminationCode cause)
{
    (void)connection, (void)cause;
    g_hash_table_remove(((struct proxy *)context)->exchanges, g_steal_pointer(own));
}

struct proxy *proxy_new(struct event_base *base, const char *address, struct upstream *upstream,
                        struct model_calls *calls, GHashTable *keys, struct error *err)
{
    struct proxy *proxy = g_new(struct proxy, 1);

    *proxy = (struct proxy){base, upstream, calls, keys,
                            .exchanges = g_hash_table_new_full(NULL, NULL, exchange_free, NULL)};
    proxy->server = http_server_new(
        base, address, &(struct http_callbacks){proxy, on_request, on_target, on_completed}, err);
    if (!proxy->server)
        g_clear_pointer(&proxy, proxy_free);
    return proxy;
}

void proxy_free(struct proxy *proxy)
{
    GHashTableIter each;
    struct exchange *exchange;

    if (!proxy)
        return;
    g_hash_table_iter_init(&each, proxy->exchanges);
    while (g_hash_table_iter_next(&each, (void **)&exchange, NULL))
        client_response_wake(&exchange->response);
    http_server_free(proxy->server);
    g_hash_table_unref(proxy->exchanges);
    g_free(proxy);
}

const char *proxy_url(const struct proxy *proxy)
{
    return http_server_url(proxy->server);
}

bool proxy_is_on_loopback(const struct proxy *proxy)
{
    return http_server_is_on_loopback(proxy->server);
}

char **proxy_set_environment(const struct proxy *proxy, char **environment)
{
    g_autofree char *versioned = g_strconcat(proxy_url(proxy), "/v1", NULL);

    environment = g_environ_setenv(environment, "OPENAI_BASE_URL", versioned, TRUE);
    environment = g_environ_setenv(environment, "ANTHROPIC_BASE_URL", proxy_url(proxy), TRUE);
    /* LiteLLM and LangChain read these first. */
    environment = g_environ_setenv(environment, "OPENAI_API_BASE", versioned, TRUE);
    return g_environ_setenv(environment, "ANTHROPIC_API_BASE", proxy_url(proxy), TRUE);
}
