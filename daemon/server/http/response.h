/* An HTTP response that has not been sent yet. */
#ifndef SERVER_HTTP_RESPONSE_H
#define SERVER_HTTP_RESPONSE_H
#include <microhttpd.h>

#include "daemon/base/json.h"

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

struct response {
    enum http_status status;
    struct MHD_Response *http; /* owned */
    size_t size;               /* of its body */
};

struct response response_text(enum http_status status, const char *type, const char *text);
struct response response_json(enum http_status status, const json_t *value);
/* {"error": message} */
struct response response_error(enum http_status status, const char *message);
/* Takes fd. A NULL type sends no Content-Type. */
struct response response_file(enum http_status status, const char *type, int fd, size_t size);

/* Returns the response, with the header. */
struct response response_with(struct response response, const char *name, const char *value);

/* The same as response_error, as bytes that close the connection. The caller frees them. */
char *response_error_bytes(enum http_status status, const char *message);
#endif
