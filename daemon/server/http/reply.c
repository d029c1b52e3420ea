#include "daemon/server/http/reply.h"

#include <string.h>

#include "daemon/store/db.h"

#define RETRY_SECONDS "1"

static const char *const phrases[SERVER_STATS_STATUSES] = {
    [STATUS_OK] = "OK",
    [STATUS_MOVED] = "Moved Permanently",
    [STATUS_NOT_MODIFIED] = "Not Modified",
    [STATUS_BAD_REQUEST] = "Bad Request",
    [STATUS_UNAUTHORIZED] = "Unauthorized",
    [STATUS_FORBIDDEN] = "Forbidden",
    [STATUS_NOT_FOUND] = "Not Found",
    [STATUS_BAD_METHOD] = "Method Not Allowed",
    [STATUS_TOO_SLOW] = "Request Timeout",
    [STATUS_TOO_LARGE] = "Content Too Large",
    [STATUS_BAD_TYPE] = "Unsupported Media Type",
    [STATUS_SOME_REJECTED] = "Unprocessable Content",
    [STATUS_TOO_BUSY] = "Too Many Requests",
    [STATUS_FAULT] = "Internal Server Error",
    [STATUS_UNAVAILABLE] = "Service Unavailable",
};

static bool invites_retry(enum http_status status)
{
    return status == STATUS_TOO_BUSY || status == STATUS_UNAVAILABLE;
}

const char *request_header(struct request request, const char *name)
{
    return evhttp_find_header(evhttp_request_get_input_headers(request.http), name);
}

void reply_header(struct request request, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(request.http), name, value);
}

void reply_send(struct request request, enum http_status status, const char *type)
{
    struct evbuffer *body = evhttp_request_get_output_buffer(request.http);

    /* evhttp would send a body after HEAD too. */
    if (type && evhttp_request_get_command(request.http) == EVHTTP_REQ_HEAD) {
        reply_header(request, "Content-Length", DB_INTEGER(evbuffer_get_length(body)));
        evbuffer_drain(body, evbuffer_get_length(body));
    }
    if (type)
        reply_header(request, "Content-Type", type);
    reply_header(request, "X-Content-Type-Options", "nosniff");
    if (invites_retry(status))
        reply_header(request, "Retry-After", RETRY_SECONDS);
    if (status == STATUS_UNAUTHORIZED)
        reply_header(request, "WWW-Authenticate", "Bearer");
    if (request.stats->draining)
        reply_header(request, "Connection", "close");
    request.stats->responses[status]++;
    evhttp_send_reply(request.http, (int)status, phrases[status], NULL);
}

void reply_text(struct request request, enum http_status status, const char *type, const char *text)
{
    evbuffer_add(evhttp_request_get_output_buffer(request.http), text, strlen(text));
    reply_header(request, "Cache-Control", "no-store");
    reply_send(request, status, type);
}

char *reply_error_body(const char *message)
{
    json_auto_t *body = json_pack("{ss}", "error", message);
    g_autofree char *text = json_to_text(body);
    return g_strconcat(text, "\n", NULL);
}

void reply_error(struct request request, enum http_status status, const char *message)
{
    g_autofree char *body = reply_error_body(message);
    reply_text(request, status, JSON_TYPE, body);
}

char *reply_error_response(enum http_status status, const char *message)
{
    g_autofree char *body = reply_error_body(message);
    return g_strdup_printf("HTTP/1.1 %d %s\r\nContent-Type: " JSON_TYPE "\r\n"
                           "Content-Length: %zu\r\nConnection: close\r\n%s\r\n%s",
                           status, phrases[status], strlen(body),
                           invites_retry(status) ? "Retry-After: " RETRY_SECONDS "\r\n" : "", body);
}
