#include "daemon/model/model.h"

#include <glib.h>
#include <string.h>

#include "daemon/model/endpoint.h"

enum {
    DEFAULT_TIMEOUT = 300,
    DEFAULT_ATTEMPTS = 4,
    CONNECT_SECONDS = 30,
    FIRST_BACKOFF = G_USEC_PER_SEC / 4,
    LONGEST_RETRY_AFTER = 900,
    MOST_ASKED_WAITS = 20, /* a wait that the server asks for uses up no attempt */
    MOST_REPLY_BYTES = 16 << 20,
};

struct call {
    void *context;
    json_t *request;
    CURL *transfer; /* NULL between attempts */
    GString *reply;
    gint64 due;
    int attempts, asked_waits, lost_attempts;
};

struct model {
    struct endpoint endpoint;
    char *name;
    long timeout_milliseconds;
    int attempts;
    CURLM *transfers;
    GPtrArray *calls;
    gint64 paused_until; /* by Retry-After, which holds for every call */
    bool lacks_schemas;  /* the server has turned one down */
};

struct model *model_open(const struct model_settings *settings, struct error *err)
{
    struct model *model = g_new(struct model, 1);

    curl_global_init(CURL_GLOBAL_DEFAULT);
    *model = (struct model){
        .name = g_strdup(settings->name),
        .timeout_milliseconds = (long)(1000 * (settings->timeout ?: DEFAULT_TIMEOUT)),
        .attempts = settings->attempts ?: DEFAULT_ATTEMPTS,
        .transfers = curl_multi_init(),
        .calls = g_ptr_array_new(),
    };
    if (endpoint_init(&model->endpoint, settings, err) &&
        (g_utf8_validate(model->name, -1, NULL) ||
         error_set(err, ERR_USAGE, "model: expected UTF-8 text")))
        return model;
    model_close(model);
    return NULL;
}

static void end_attempt(struct model *model, struct call *call)
{
    if (call->transfer)
        curl_multi_remove_handle(model->transfers, call->transfer);
    g_clear_pointer(&call->transfer, curl_easy_cleanup);
    g_string_truncate(call->reply, 0);
}

static void drop_call(struct model *model, struct call *call)
{
    end_attempt(model, call);
    g_ptr_array_remove(model->calls, call);
    json_decref(call->request);
    g_string_free(call->reply, TRUE);
    g_free(call);
}

void model_close(struct model *model)
{
    if (!model)
        return;
    while (model->calls->len)
        drop_call(model, model->calls->pdata[0]);
    g_ptr_array_unref(model->calls);
    curl_multi_cleanup(model->transfers);
    endpoint_clear(&model->endpoint);
    g_free(model->name);
    g_free(model);
    curl_global_cleanup();
}

static size_t take_bytes(char *bytes, size_t size, size_t count, void *reply)
{
    return g_string_append_len(reply, bytes, (gssize)(size * count))->len > MOST_REPLY_BYTES
               ? 0
               : size * count;
}

static void start_attempt(struct model *model, struct call *call)
{
    if (model->lacks_schemas)
        json_object_del(call->request, "response_format");
    g_autofree char *body = json_to_text(call->request);
    CURL *transfer = call->transfer = curl_easy_init();

    curl_easy_setopt(transfer, CURLOPT_CURLU, model->endpoint.url);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, model->endpoint.headers);
    curl_easy_setopt(transfer, CURLOPT_COPYPOSTFIELDS, body);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "relix/" PACKAGE_VERSION);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, call->reply);
    curl_easy_setopt(transfer, CURLOPT_PRIVATE, call);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, model->timeout_milliseconds);
    /* A proxy from the environment could read plain HTTP; of HTTPS it only carries the tunnel. */
    if (!model->endpoint.is_encrypted)
        curl_easy_setopt(transfer, CURLOPT_PROXY, "");
    curl_multi_add_handle(model->transfers, transfer);
}

/* Starts the attempts that are due. Returns when the next one is, or `deadline` if that is sooner.
 */
static gint64 advance(struct model *model, gint64 deadline)
{
    int running;

    for (guint i = 0; i < model->calls->len; i++) {
        struct call *call = model->calls->pdata[i];
        gint64 due = MAX(call->due, model->paused_until);
        if (!call->transfer && due <= g_get_monotonic_time())
            start_attempt(model, call);
        else if (!call->transfer)
            deadline = MIN(deadline, due);
    }
    curl_multi_perform(model->transfers, &running);
    return deadline;
}

void model_send(struct model *model, const struct model_question *question, void *context)
{
    struct call *call = g_new(struct call, 1);
    *call = (struct call){context, model->endpoint.api->request(model->name, question),
                          .reply = g_string_new(NULL)};
    g_ptr_array_add(model->calls, call);
    advance(model, 0);
}

static struct model_answer read_attempt(struct model *model, struct call *call, CURLcode code,
                                        bool *passes)
{
    long status = 0, sent = 0;

    curl_easy_getinfo(call->transfer, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(call->transfer, CURLINFO_REQUEST_SIZE, &sent);
    *passes = false;
    if (code == CURLE_WRITE_ERROR)
        return (struct model_answer){MODEL_BROKEN, g_strdup("the server's reply is over 16 MiB")};
    if (code != CURLE_OK) {
        *passes = true;
        call->lost_attempts += sent > 0;
        return (struct model_answer){MODEL_FAILED, g_strdup(curl_easy_strerror(code))};
    }
    json_auto_t *body = json_loadb(call->reply->str, call->reply->len, 0, NULL);
    return status / 100 == 2 ? model->endpoint.api->read(body)
                             : api_read_error(status, body, passes);
}

/* Sets the time of another attempt, if one is left. */
static bool plan_retry(struct model *model, struct call *call)
{
    gint64 now = g_get_monotonic_time();
    curl_off_t asked = 0;

    curl_easy_getinfo(call->transfer, CURLINFO_RETRY_AFTER, &asked);
    if (asked > 0) {
        model->paused_until =
            MAX(model->paused_until, now + MIN(asked, LONGEST_RETRY_AFTER) * G_USEC_PER_SEC);
        return ++call->asked_waits <= MOST_ASKED_WAITS;
    }
    call->due = now + (gint64)(g_random_double_range(0.75, 1.25) * FIRST_BACKOFF *
                               (1 << 2 * MIN(call->attempts, 4)));
    return ++call->attempts < model->attempts;
}

/* The question says in words what the schema does, so it can do without. */
static bool drops_schema(struct model *model, const struct call *call, const char *complaint)
{
    bool drops = json_object_get(call->request, "response_format") &&
                 (strstr(complaint, "response_format") || strstr(complaint, "json_schema"));
    model->lacks_schemas |= drops;
    return drops;
}

/* Returns whether the call has ended. */
static bool conclude_attempt(struct model *model, struct call *call, CURLcode code,
                             struct model_answer *answer)
{
    bool passes;

    *answer = read_attempt(model, call, code, &passes);
    g_autofree char *text = g_steal_pointer(&answer->text);
    bool goes_on = (answer->outcome == MODEL_FAILED && drops_schema(model, call, text)) ||
                   (passes && plan_retry(model, call));
    end_attempt(model, call);
    if (goes_on)
        return false;
    answer->text = endpoint_hide_key(&model->endpoint, text);
    answer->lost_attempts = call->lost_attempts;
    return true;
}

bool model_receive(struct model *model, int milliseconds, struct model_answer *answer,
                   void **context)
{
    gint64 deadline = g_get_monotonic_time() + milliseconds * INT64_C(1000);

    do {
        gint64 wake = advance(model, deadline);
        struct call *call;
        int left;
        CURLMsg *message = curl_multi_info_read(model->transfers, &left);
        if (!message) {
            int wait = (int)MAX((wake - g_get_monotonic_time() + 999) / 1000, 0);
            curl_multi_poll(model->transfers, NULL, 0, wait, NULL);
            continue;
        }
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        if (conclude_attempt(model, call, message->data.result, answer)) {
            *context = call->context;
            drop_call(model, call);
            return true;
        }
    } while (g_get_monotonic_time() < deadline);
    return false;
}
