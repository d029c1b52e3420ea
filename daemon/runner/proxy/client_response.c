#include "daemon/runner/proxy/client_response.h"

#include <string.h>

#include "daemon/runner/protocols/protocol.h"

enum { BLOCK_BYTES = 4096 };

void client_response_init(struct client_response *response, struct http_server *server,
                          struct MHD_Connection *connection, void (*on_drained)(void *context),
                          void *context)
{
    *response = (struct client_response){.headers = g_ptr_array_new_with_free_func(g_free),
                                         .unsent = g_string_new(NULL),
                                         .server = server,
                                         .connection = connection,
                                         .on_drained = on_drained,
                                         .context = context};
}

void client_response_clear(struct client_response *response)
{
    g_ptr_array_unref(response->headers);
    g_string_free(response->unsent, TRUE);
}

void client_response_set_error(struct client_response *response, unsigned status,
                               const char *message)
{
    g_autofree char *body = protocol_error_body(status, message);

    response->state = RESPONSE_COMPLETE;
    response->status = status;
    g_string_assign(response->unsent, body);
    g_ptr_array_add(response->headers, g_strdup("Content-Type: application/json"));
}

static const char *value_of(const char *header)
{
    const char *value = header + strcspn(header, ":");
    return value + (*value == ':') + strspn(value + (*value == ':'), " \t");
}

const char *client_response_header(const struct client_response *response, const char *name)
{
    for (guint i = 0; i < response->headers->len; i++) {
        const char *header = response->headers->pdata[i];
        if (g_ascii_strncasecmp(header, name, strlen(name)) == 0 && header[strlen(name)] == ':')
            return value_of(header);
    }
    return NULL;
}

bool header_is_hop_by_hop(const char *name)
{
    static const char *const names[] = {"accept-encoding",
                                        "connection",
                                        "content-length",
                                        "expect",
                                        "host",
                                        "keep-alive",
                                        "proxy-authorization",
                                        "proxy-connection",
                                        "te",
                                        "trailer",
                                        "transfer-encoding",
                                        "upgrade",
                                        "http2-settings",
                                        NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(names, lower);
}

static void suspend(struct client_response *response)
{
    response->suspended = true;
    MHD_suspend_connection(response->connection);
}

void client_response_wake(struct client_response *response)
{
    if (response->suspended)
        http_server_resume(response->server, response->connection);
    response->suspended = false;
}

/* The library would leave the socket open until something else happened on it. */
static ssize_t break_off(const struct client_response *response)
{
    shutdown(MHD_get_connection_info(response->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                 ->connect_fd,
             SHUT_RDWR);
    return MHD_CONTENT_READER_END_WITH_ERROR;
}

static ssize_t read_unsent(void *context, uint64_t position, char *out, size_t most)
{
    struct client_response *response = context;
    (void)position;

    if (response->unsent->len == 0)
        response->on_drained(response->context);
    size_t size = MIN(most, response->unsent->len);
    memcpy(out, response->unsent->str, size);
    g_string_erase(response->unsent, 0, (gssize)size);
    if (size > 0)
        return (ssize_t)size;
    if (response->state == RESPONSE_OPEN) {
        suspend(response);
        return 0;
    }
    return response->state == RESPONSE_BROKEN ? break_off(response)
                                              : MHD_CONTENT_READER_END_OF_STREAM;
}

enum MHD_Result client_response_send(struct client_response *response)
{
    if (response->status == 0 && response->state != RESPONSE_OPEN)
        return MHD_NO;
    if (response->status == 0) {
        suspend(response);
        return MHD_YES;
    }
    struct MHD_Response *sent =
        response->state == RESPONSE_COMPLETE
            ? MHD_create_response_from_buffer(response->unsent->len, response->unsent->str,
                                              MHD_RESPMEM_PERSISTENT)
            : MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_unsent,
                                                response, NULL);
    for (guint i = 0; i < response->headers->len; i++) {
        const char *header = response->headers->pdata[i];
        g_autofree char *name = g_strndup(header, strcspn(header, ":"));
        if (!header_is_hop_by_hop(name))
            MHD_add_response_header(sent, name, value_of(header));
    }
    enum MHD_Result queued = MHD_queue_response(response->connection, response->status, sent);
    MHD_destroy_response(sent);
    return queued;
}
