#include "daemon/server/http/upload.h"

#include <string.h>

#include "daemon/server/log.h"

enum { LONGEST_SOURCE_NAME = 1000 };

#define DATABASE_DOWN "the database is out of reach; send it again later"
#define DATABASE_BUSY "the database is too slow or too busy; send it again later"

/* It lasts as long as its request, which it references while a check or a job is under way. */
struct upload_state {
    struct upload upload; /* first, so that an upload is its state */
    struct job job;
    struct request *request; /* a worker uses only its body */
    const struct upload_kind *kind;
    const struct upload_services *services;
    struct credentials credentials;
    char *name;
    gint64 arrived; /* when the body was whole */
    struct event *timer;
    _Atomic gint64 last_headway;
    atomic_bool timed_out;
    struct error failure;
};

static struct upload_state *state_of_job(struct job *job)
{
    return (struct upload_state *)((char *)job - offsetof(struct upload_state, job));
}

static void refuse_saying(struct upload_state *state, enum http_status status, const char *cause,
                          const char *told)
{
    event_del(state->timer);
    request_fail(state->request, status, told);
    LOG(status == STATUS_FAULT ? LOG_ERROR : LOG_WARNING, "refused", "{si, ss, ss}", "status",
        status, "client", state->request->client, "message", cause);
}

/* What PostgreSQL said is for the operator, not for whoever can reach the port. */
static void refuse(struct upload_state *state, enum http_status status, const char *cause)
{
    g_autofree char *fault = g_strdup_printf(
        "the %s could not be stored; the daemon's log says why", state->kind->contents);
    refuse_saying(state, status, cause,
                  status == STATUS_UNAVAILABLE ? DATABASE_DOWN
                  : status == STATUS_FAULT     ? fault
                                               : cause);
}

void upload_note_headway(struct upload *upload)
{
    atomic_store_explicit(&((struct upload_state *)upload)->last_headway, g_get_monotonic_time(),
                          memory_order_relaxed);
}

/* The work goes on if it has begun. Sending the upload again is safe either way. */
static void check_time(int fd, short what, void *context)
{
    struct upload_state *state = context;
    gint64 left = state->last_headway + state->request->source->limits->store_timeout -
                  g_get_monotonic_time();
    (void)fd, (void)what;

    if (left > 0) {
        event_add(state->timer, &(struct timeval){left / G_USEC_PER_SEC, left % G_USEC_PER_SEC});
        return;
    }
    state->timed_out = true;
    refuse_saying(state, STATUS_UNAVAILABLE, DATABASE_BUSY, DATABASE_BUSY);
}

static bool set_parameter(struct upload_state *state, const char *name, const char *value,
                          struct error *err)
{
    if (g_strcmp0(name, state->kind->parameter) == 0) {
        g_free(state->upload.parameter);
        state->upload.parameter = g_strdup(value);
        return true;
    }
    if (strcmp(name, "source") != 0)
        return read_options_set(state->upload.reading, name, value, err);
    if (!*value || strlen(value) > LONGEST_SOURCE_NAME)
        return error_set(err, ERR_USAGE, "source: a name has 1 to %d bytes", LONGEST_SOURCE_NAME);
    g_free(state->name);
    state->name = g_strdup(value);
    return true;
}

static bool read_parameter(struct upload_state *state, char *pair, struct error *err)
{
    const char *equals = strchr(g_strdelimit(pair, "+", ' '), '=');
    g_autofree char *name = g_uri_unescape_segment(pair, equals, NULL);
    g_autofree char *value = equals ? g_uri_unescape_string(equals + 1, NULL) : NULL;

    if (!name || !value || !g_utf8_validate(value, -1, NULL))
        return error_set(err, ERR_USAGE,
                         "the query's '%s' is not NAME=VALUE in percent-encoded UTF-8", pair);
    return set_parameter(state, name, value, err);
}

static bool read_query(struct upload_state *state, struct error *err)
{
    const char *query = state->request->query;
    g_auto(GStrv) pairs = query ? g_strsplit(query, "&", -1) : NULL;

    for (char **pair = pairs; pair && *pair; pair++) {
        if (**pair && !read_parameter(state, *pair, err))
            return false;
    }
    return true;
}

bool upload_read(struct upload *upload, struct sink *sink, struct error *err)
{
    struct upload_state *state = (struct upload_state *)upload;
    bool read = body_read(&state->request->body, state->name, upload->reading, sink, err);

    body_discard(&state->request->body);
    return read;
}

void upload_done(struct upload *upload, const struct error *failure)
{
    struct upload_state *state = (struct upload_state *)upload;
    if (failure)
        state->failure = *failure;
    job_done(&state->job);
}

/* Trying to connect for each upload that was already queued could take long. */
static void run_job(struct job *job, struct worker *worker)
{
    struct upload_state *state = state_of_job(job);

    upload_note_headway(&state->upload);
    if (!state->timed_out && server_stats_database_is_up(state->request->source->stats))
        state->kind->store(&state->upload, worker);
    else
        upload_done(&state->upload, &(struct error){state->timed_out ? ERR_LOCKED : ERR_UNAVAILABLE,
                                                    DATABASE_DOWN});
}

static void send_receipt(const struct upload_state *state, gint64 took)
{
    struct upload_receipt receipt =
        state->kind->receipt(&state->upload, state->request->source->stats);
    const struct ingest_counts *counts = &receipt.counts;
    enum http_status status = receipt.over_limit ? STATUS_TOO_LARGE
                              : counts->rejected ? STATUS_SOME_REJECTED
                                                 : STATUS_OK;
    struct response response = state->kind->respond ? state->kind->respond(state->request, &receipt)
                                                    : response_json(status, receipt.json);

    request_answer(state->request, response);
    LOG(status == STATUS_OK ? LOG_INFO : LOG_WARNING, "upload",
        "{si, ss, ss, sI, sI, sI, sI, sI, sI, ss, ss*}", "status", response.status, "sender",
        state->upload.sender, "source", state->name, "bytes", (json_int_t)state->upload.size,
        "accepted", (json_int_t)counts->accepted, "duplicates", (json_int_t)counts->duplicates,
        "revised", (json_int_t)counts->revised, "rejected", (json_int_t)counts->rejected, "ms",
        (json_int_t)took / 1000, "of", state->kind->contents, "message",
        json_text_at(json_array_get(json_object_get(receipt.json, "rejected"), 0), "message"));
    json_decref(receipt.json);
}

static void finish_job(struct job *job)
{
    struct upload_state *state = state_of_job(job);
    struct server_stats *stats = state->request->source->stats;
    enum error_kind failure = state->failure.kind;
    gint64 took = g_get_monotonic_time() - state->arrived;

    event_del(state->timer);
    server_stats_add_upload_time(stats, took);
    if (failure == ERR_DATABASE || failure == ERR_UNAVAILABLE)
        stats->store_failed = true;
    if (failure == ERR_NONE)
        send_receipt(state, took);
    else if (failure == ERR_LOCKED && !state->timed_out)
        refuse_saying(state, STATUS_UNAVAILABLE, state->failure.message, DATABASE_BUSY);
    else if (!state->timed_out)
        refuse(state,
               failure == ERR_UNAVAILABLE ? STATUS_UNAVAILABLE
               : failure == ERR_USAGE     ? STATUS_BAD_REQUEST
                                          : STATUS_FAULT,
               state->failure.message);
    g_clear_pointer(&state->upload.result, state->kind->free_result);
    request_unref(state->request);
}

static void ask_permission(struct upload_state *state, access_decided *then)
{
    upload_note_headway(&state->upload);
    check_time(-1, 0, state);
    request_ref(state->request);
    access_check(state->services->access, &state->credentials, then, state);
}

static bool is_permitted(struct upload_state *state, const struct permission *permission)
{
    if (permission->status != STATUS_OK && !state->timed_out)
        refuse(state, permission->status, permission->why_not);
    return permission->status == STATUS_OK && !state->timed_out;
}

static void submit(const struct permission *permission, void *context)
{
    struct upload_state *state = context;
    struct upload *upload = &state->upload;

    if (!is_permitted(state, permission)) {
        request_unref(state->request);
        return;
    }
    upload->sender = g_strdup(permission->token_name ?: state->request->client);
    upload->reading->only_benchmark = g_strdup(permission->benchmark);
    upload->size = state->request->body.size;
    state->job = (struct job){run_job, finish_job, .small = upload->size <= UPLOAD_SMALL_BYTES};
    workers_submit(state->services->workers, &state->job);
}

/* The token is checked again, because it may have been revoked while the body came. */
static void on_body(struct request *request, void *context)
{
    struct upload_state *state = context;

    state->arrived = g_get_monotonic_time();
    if (request->body.size == 0)
        refuse(state, STATUS_BAD_REQUEST, "the body is empty");
    else
        ask_permission(state, submit);
}

static void await_body(const struct permission *permission, void *context)
{
    struct upload_state *state = context;
    struct error err;

    event_del(state->timer);
    if (is_permitted(state, permission)) {
        if (read_query(state, &err))
            request_await_body(state->request, on_body, state);
        else
            refuse(state, STATUS_BAD_REQUEST, err.message);
    }
    request_unref(state->request);
}

static const char *unreadable_because(const struct request *request)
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

static void free_state(void *item)
{
    struct upload_state *state = item;
    event_free(state->timer);
    read_options_free(state->upload.reading);
    g_free(state->upload.sender);
    g_free(state->upload.parameter);
    g_free(state->credentials.token_hash);
    g_free(state->name);
    g_free(state);
}

void upload_start(struct request *request, const struct upload_kind *kind,
                  const struct upload_services *services)
{
    const char *unreadable = unreadable_because(request);
    if (unreadable || !server_stats_database_is_up(request->source->stats)) {
        request_fail(request, unreadable ? STATUS_BAD_TYPE : STATUS_UNAVAILABLE,
                     unreadable ?: DATABASE_DOWN);
        return;
    }
    struct upload_state *state = g_new(struct upload_state, 1);
    *state = (struct upload_state){
        .upload = {services->committer, read_options_new()},
        .request = request,
        .kind = kind,
        .services = services,
        .credentials = credentials_of(request),
        .name = g_strdup("upload"),
        .timer = evtimer_new(request->source->base, check_time, state),
    };
    state->upload.reading->max_expanded_bytes = request->source->limits->expanded_bytes;
    request->state = state;
    request->free_state = free_state;
    ask_permission(state, await_body);
}
