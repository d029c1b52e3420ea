/* Answers to HTTP requests. Only the event loop's thread may send one, once for each request. */
#ifndef SERVER_HTTP_REPLY_H
#define SERVER_HTTP_REPLY_H
#include <event2/buffer.h>
#include <event2/http.h>

#include "daemon/server/server_stats.h"

#define JSON_TYPE "application/json"
#define TEXT_TYPE "text/plain; charset=utf-8"

enum http_status {
    STATUS_OK = 200,
    STATUS_MOVED = 301,
    STATUS_NOT_MODIFIED = 304,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_BAD_METHOD = 405,
    STATUS_TOO_SLOW = 408,
    STATUS_TOO_LARGE = 413,
    STATUS_BAD_TYPE = 415,
    STATUS_SOME_REJECTED = 422,
    STATUS_TOO_BUSY = 429,
    STATUS_FAULT = 500,
    STATUS_UNAVAILABLE = 503,
};

struct request {
    struct evhttp_request *http;
    struct server_stats *stats;
};

/* NULL when the request has none. */
const char *request_header(struct request request, const char *name);

void reply_header(struct request request, const char *name, const char *value);
/* Sends what is in the request's output buffer. */
void reply_send(struct request request, enum http_status status, const char *type);
void reply_text(struct request request, enum http_status status, const char *type,
                const char *text);
void reply_error(struct request request, enum http_status status, const char *message);

/* Safe on any thread; the caller frees them. {"error": message} and a newline; and the same as a
 * whole response that closes the connection. */
char *reply_error_body(const char *message);
char *reply_error_response(enum http_status status, const char *message);
#endif
