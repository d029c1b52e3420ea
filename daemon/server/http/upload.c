#include "daemon/server/http/upload.h"

#include <string.h>

#include "daemon/server/log.h"
#include "daemon/store/ingest/ingest.h"

enum { LONGEST_SOURCE_NAME = 1000, SMALL_BYTES = 16 * 1024 };

#define DATABASE_DOWN "the database is out of reach; send it again later"

struct upload {
    struct request request; /* only the loop may use its `http` */
    gint64 arrived;
    struct evbuffer *body;
    size_t size;
    char *query;
    struct credentials credentials;
    struct read_options *reading;
    upload_done *done;
    void *done_context;

    char *name, *sender;
    char digest[sizeof(struct source){0}.digest];
    struct ingest *ingest;
    enum http_status status; /* STATUS_OK when the receipt is the answer */
    struct error why;
};

static const char *unreadable_because(struct request request)
{
    static const char *const codings[] = {"identity", "gzip", "x-gzip", "zstd", NULL};
    const char *coding = request_header(request, "Content-Encoding");
    const char *type = request_header(request, "Content-Type");
    g_autofree char *lower = g_ascii_strdown(coding ? coding : "identity", -1);

    if (!g_strv_contains(codings, lower))
        return "Content-Encoding must be gzip or zstd";
    if (type && g_ascii_strncasecmp(type, "multipart/", strlen("multipart/")) == 0)
        return "send the log itself as the body, not in a form: curl --data-binary @FILE";
    return NULL;
}

struct upload *upload_new(struct request request, size_t max_expanded_bytes)
{
    const char *unreadable = unreadable_because(request);
    if (unreadable || !server_stats_database_is_up(request.stats)) {
        reply_error(request, unreadable ? STATUS_BAD_TYPE : STATUS_UNAVAILABLE,
                    unreadable ? unreadable : DATABASE_DOWN);
        return NULL;
    }
    struct upload *upload = g_new(struct upload, 1);
    *upload = (struct upload){
        .request = request,
        .arrived = g_get_monotonic_time(),
        .body = evbuffer_new(),
        .query = g_strdup(evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request.http))),
        .credentials = credentials_of(request),
        .reading = read_options_new(),
        .name = g_strdup("upload"),
    };
    upload->reading->max_expanded_bytes = max_expanded_bytes;
    evbuffer_add_buffer(upload->body, evhttp_request_get_input_buffer(request.http));
    upload->size = evbuffer_get_length(upload->body);
    return upload;
}

static bool set_parameter(struct upload *upload, const char *name, const char *value)
{
    if (strcmp(name, "source") != 0)
        return read_options_set(upload->reading, name, value, &upload->why);
    if (!*value || strlen(value) > LONGEST_SOURCE_NAME)
        return error_set(&upload->why, ERR_USAGE, "source: a name has 1 to %d bytes",
                         LONGEST_SOURCE_NAME);
    g_free(upload->name);
    upload->name = g_strdup(value);
    return true;
}

static bool read_parameter(struct upload *upload, char *pair)
{
    const char *equals = strchr(g_strdelimit(pair, "+", ' '), '=');
    g_autofree char *name = g_uri_unescape_segment(pair, equals, NULL);
    g_autofree char *value = equals ? g_uri_unescape_string(equals + 1, NULL) : NULL;

    if (!name || !value || !g_utf8_validate(value, -1, NULL))
        return error_set(&upload->why, ERR_USAGE,
                         "the query's '%s' is not NAME=VALUE in percent-encoded UTF-8", pair);
    return set_parameter(upload, name, value);
}

static bool read_request(struct upload *upload)
{
    g_auto(GStrv) pairs = upload->query ? g_strsplit(upload->query, "&", -1) : NULL;
    for (char **pair = pairs; pair && *pair; pair++) {
        if (**pair && !read_parameter(upload, *pair))
            return false;
    }
    return upload->size > 0 || error_set(&upload->why, ERR_INPUT, "the body is empty");
}

static void on_source(const struct source *source, void *context)
{
    struct upload *upload = context;
    g_strlcpy(upload->digest, source->digest, sizeof upload->digest);
}

static void fail(struct upload *upload, const struct error *failure)
{
    upload->why = *failure;
    upload->status = failure->kind == ERR_UNAVAILABLE ? STATUS_UNAVAILABLE : STATUS_FAULT;
}

static void on_stored(struct ingest *ingest, const struct error *failure, void *context)
{
    struct upload *upload = context;
    (void)ingest;
    if (failure)
        fail(upload, failure);
    upload->done(upload, upload->done_context);
}

static bool read_body(struct upload *upload, struct committer *committer)
{
    struct ingest_options options = {upload->reading, upload->sender, .on_source = on_source,
                                     .context = upload};
    const unsigned char *bytes = evbuffer_pullup(upload->body, -1);
    struct error err = {ERR_UNAVAILABLE, "out of memory"};

    upload->ingest = ingest_new(committer, &options);
    bool read = bytes && logs_read_buffer(upload->name, bytes, upload->size, upload->reading,
                                          ingest_sink(upload->ingest), &err);
    g_clear_pointer(&upload->body, evbuffer_free);
    if (!read) {
        g_clear_pointer(&upload->ingest, ingest_free); /* here, since it can wait */
        fail(upload, &err);
    }
    return read;
}

/* The queue's limit counts an upload as it was sent. One that has swollen keeps its worker until
 * it is committed, so that there can be few of them. */
static void commit(struct upload *upload)
{
    struct error err;

    if (ingest_pending_bytes(upload->ingest) <= upload->size + SMALL_BYTES)
        ingest_finish_later(upload->ingest, on_stored, upload);
    else
        on_stored(upload->ingest, ingest_finish(upload->ingest, &err) ? NULL : &err, upload);
}

bool upload_is_small(const struct upload *upload)
{
    return upload->size <= SMALL_BYTES;
}

void upload_store(struct upload *upload, struct access *access, struct committer *committer,
                  upload_done *done, void *context)
{
    struct grant grant = {0};

    upload->done = done;
    upload->done_context = context;
    /* Trying to connect for each upload that was already queued could take long. */
    if (server_stats_database_is_up(upload->request.stats))
        upload->status = access_check(access, &upload->credentials, &grant, &upload->why);
    else
        fail(upload, &(struct error){ERR_UNAVAILABLE, DATABASE_DOWN});
    upload->sender = grant.sender;
    upload->reading->only_benchmark = grant.benchmark;
    if (upload->status == STATUS_OK && !read_request(upload))
        upload->status = STATUS_BAD_REQUEST;
    if (upload->status == STATUS_OK && read_body(upload, committer))
        commit(upload);
    else
        done(upload, context);
}

static enum http_status status_of(const struct receipt *receipt)
{
    if (receipt->over_limit)
        return STATUS_TOO_LARGE;
    return receipt->counts.rejected ? STATUS_SOME_REJECTED : STATUS_OK;
}

static void send_receipt(const struct upload *upload, gint64 took)
{
    const struct receipt *receipt = ingest_receipt(upload->ingest);
    const struct ingest_counts *counts = &receipt->counts;
    enum http_status status = status_of(receipt);
    json_auto_t *answer = receipt_to_json(receipt);

    json_object_set_new(answer, "digest", json_string(upload->digest));
    g_autofree char *text = json_to_text(answer);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    reply_text(upload->request, status, JSON_TYPE, line);
    server_stats_add_counts(upload->request.stats, counts);
    LOG(status == STATUS_OK ? LOG_INFO : LOG_WARNING, "upload",
        "{si, ss, ss, sI, sI, sI, sI, sI, sI, ss*}", "status", status, "sender", upload->sender,
        "source", upload->name, "bytes", (json_int_t)upload->size, "accepted",
        (json_int_t)counts->accepted, "duplicates", (json_int_t)counts->duplicates, "revised",
        (json_int_t)counts->revised, "rejected", (json_int_t)counts->rejected, "ms",
        (json_int_t)took / 1000, "message",
        json_text_at(json_array_get(receipt->rejects, 0), "message"));
}

/* What PostgreSQL said is for the operator, not for whoever can reach the port. */
static void send_refusal(const struct upload *upload)
{
    const char *message = upload->status == STATUS_UNAVAILABLE ? DATABASE_DOWN
                          : upload->status == STATUS_FAULT
                              ? "the runs could not be stored; the daemon's log says why"
                              : upload->why.message;
    reply_error(upload->request, upload->status, message);
    LOG(upload->status == STATUS_FAULT ? LOG_ERROR : LOG_WARNING, "refused", "{si, ss, ss}",
        "status", upload->status, "client", upload->credentials.client, "message",
        upload->why.message);
}

void upload_answer(struct upload *upload)
{
    gint64 took = g_get_monotonic_time() - upload->arrived;

    server_stats_add_upload_time(upload->request.stats, took);
    if (upload->status == STATUS_OK)
        send_receipt(upload, took);
    else
        send_refusal(upload);

    g_clear_pointer(&upload->ingest, ingest_free);
    g_clear_pointer(&upload->body, evbuffer_free);
    read_options_free(upload->reading);
    credentials_clear(&upload->credentials);
    g_free(upload->query);
    g_free(upload->name);
    g_free(upload->sender);
    g_free(upload);
}
