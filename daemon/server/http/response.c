#include "daemon/server/http/response.h"

#include <glib.h>
#include <string.h>

struct response response_with(struct response response, const char *name, const char *value)
{
    MHD_add_response_header(response.http, name, value);
    return response;
}

static struct response response_new(enum http_status status, const char *type,
                                    struct MHD_Response *http, size_t size)
{
    struct response response = {status, http, size};

    if (!http)
        g_error("out of memory");
    if (type)
        response_with(response, "Content-Type", type);
    if (status == STATUS_TOO_BUSY || status == STATUS_UNAVAILABLE)
        response_with(response, "Retry-After", "1");
    if (status == STATUS_UNAUTHORIZED)
        response_with(response, "WWW-Authenticate", "Bearer");
    return response_with(response, "X-Content-Type-Options", "nosniff");
}

struct response response_text(enum http_status status, const char *type, const char *text)
{
    size_t size = strlen(text);
    struct MHD_Response *http =
        MHD_create_response_from_buffer(size, (char *)text, MHD_RESPMEM_MUST_COPY);
    return response_with(response_new(status, type, http, size), "Cache-Control", "no-store");
}

struct response response_file(enum http_status status, const char *type, int fd, size_t size)
{
    return response_new(status, type, MHD_create_response_from_fd(size, fd), size);
}

static char *json_line(const json_t *value)
{
    g_autofree char *text = json_to_text(value);
    return g_strconcat(text, "\n", NULL);
}

struct response response_json(enum http_status status, const json_t *value)
{
    g_autofree char *line = json_line(value);
    return response_text(status, JSON_TYPE, line);
}

static char *error_line(const char *message)
{
    json_auto_t *body = json_pack("{ss}", "error", message);
    return json_line(body);
}

struct response response_error(enum http_status status, const char *message)
{
    g_autofree char *line = error_line(message);
    return response_text(status, JSON_TYPE, line);
}

static enum MHD_Result append_header(void *bytes, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    g_string_append_printf(bytes, "%s: %s\r\n", name, value);
    return MHD_YES;
}

char *response_error_bytes(enum http_status status, const char *message)
{
    g_autofree char *line = error_line(message);
    struct response response = response_text(status, JSON_TYPE, line);
    GString *bytes = g_string_new(NULL);

    g_string_printf(bytes, "HTTP/1.1 %d %s\r\n", status, MHD_get_reason_phrase_for(status));
    MHD_get_response_headers(response.http, append_header, bytes);
    MHD_destroy_response(response.http);
    g_string_append_printf(bytes, "Content-Length: %zu\r\nConnection: close\r\n\r\n%s",
                           response.size, line);
    return g_string_free(bytes, FALSE);
}
