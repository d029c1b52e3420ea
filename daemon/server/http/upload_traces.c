/* POST /v1/traces, which is OTLP/HTTP: an upload of runs in one format, with that protocol's
 * answers. */
#include <string.h>

#include "daemon/server/http/upload_kinds.h"

#define PROTOBUF_TYPE "application/x-protobuf"

static void store_traces(struct upload *upload, struct worker *worker)
{
    g_free(upload->reading->format);
    upload->reading->format = g_strdup("otlp");
    upload_runs.store(upload, worker);
}

static struct upload_receipt describe(const struct upload *upload, struct server_stats *stats)
{
    return upload_runs.receipt(upload, stats);
}

static void free_result(void *result)
{
    upload_runs.free_result(result);
}

static void append_varint(GString *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(bytes, (char)(number | 0x80));
    g_string_append_c(bytes, (char)number);
}

static void append_sized(GString *bytes, char tag, const char *text)
{
    append_varint(g_string_append_c(bytes, tag), strlen(text));
    g_string_append(bytes, text);
}

/* An ExportTraceServiceResponse. It has no field that is 0 or empty, and so no NUL. */
static struct response protobuf_response(uint64_t rejected, const char *message)
{
    enum { PARTIAL_SUCCESS = 0x0a, REJECTED_SPANS = 0x08, ERROR_MESSAGE = 0x12 };
    g_autoptr(GString) partial = g_string_new(NULL), body = g_string_new(NULL);

    if (rejected)
        append_varint(g_string_append_c(partial, REJECTED_SPANS), rejected);
    if (message) {
        append_sized(partial, ERROR_MESSAGE, message);
        append_sized(body, PARTIAL_SUCCESS, partial->str);
    }
    return response_text(STATUS_OK, PROTOBUF_TYPE, body->str);
}

static struct response json_response(uint64_t rejected, const char *message)
{
    json_auto_t *body = message ? json_pack("{s{sI, ss}}", "partialSuccess", "rejectedSpans",
                                            (json_int_t)rejected, "errorMessage", message)
                                : json_object();
    return response_json(STATUS_OK, body);
}

/* A reject that blames no field is of a body that could not be read. */
static struct response respond(const struct request *request, const struct upload_receipt *receipt)
{
    const json_t *rejects = json_object_get(receipt->json, "rejected");
    const char *type = request_header(request, "Content-Type") ?: "";
    const char *message =
        json_text_at(json_array_get(rejects, 0), "message")
            ?: json_string_value(json_array_get(json_object_get(receipt->json, "notices"), 0));

    for (size_t i = 0; i < json_array_size(rejects); i++) {
        const json_t *reject = json_array_get(rejects, i);
        if (!json_text_at(reject, "field"))
            return response_error(receipt->over_limit ? STATUS_TOO_LARGE : STATUS_BAD_REQUEST,
                                  json_text_at(reject, "message"));
    }
    return g_ascii_strncasecmp(type, PROTOBUF_TYPE, strlen(PROTOBUF_TYPE)) == 0
               ? protobuf_response(receipt->counts.rejected, message)
               : json_response(receipt->counts.rejected, message);
}

const struct upload_kind upload_traces = {"traces", NULL,        store_traces,
                                          describe, free_result, respond};
