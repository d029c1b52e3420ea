#include "daemon/runner/proxy/upstream.h"

#include <curl/curl.h>
#include <pthread.h>
#include <string.h>

enum { CONNECT_SECONDS = 30, LONGEST_SECONDS = 3600, KEPT_CONNECTIONS = 256 };

struct upstream {
    struct event_base *base;
    CURLM *library;
    struct event *due;
    char *url;        /* with no slash at its end */
    bool has_version; /* its path has a part such as /v1, which takes the place of the client's */
};

struct transfer {
    struct upstream *upstream;
    struct transfer_request request;
    CURL *handle;
    struct curl_slist *sent_headers;
    GPtrArray *headers; /* of the response; NULL once they were handed over */
    bool paused;
    char failure[CURL_ERROR_SIZE];
};

bool upstream_check_url(const char *url, struct error *err)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);

    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri) ||
        !g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)))
        return error_set(err, ERR_USAGE,
                         "expected a URL such as https://api.openai.com/v1 or "
                         "http://127.0.0.1:8080/v1");
    if (g_uri_get_userinfo(uri) || g_uri_get_query(uri) || g_uri_get_fragment(uri))
        return error_set(err, ERR_USAGE,
                         "the URL must have no password and no query; the agent sends its own key");
    return true;
}

static void advance(struct upstream *upstream, curl_socket_t socket, int events)
{
    int count;

    curl_multi_socket_action(upstream->library, socket, events, &count);
    for (CURLMsg *done; (done = curl_multi_info_read(upstream->library, &count));) {
        struct transfer *transfer;
        curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &transfer);
        const char *cause =
            *transfer->failure ? transfer->failure : curl_easy_strerror(done->data.result);
        transfer->request.on_end(transfer->request.context, done->data.result ? cause : NULL);
    }
}

static void on_event(int socket, short what, void *upstream)
{
    advance(upstream, what & EV_TIMEOUT ? CURL_SOCKET_TIMEOUT : socket,
            (what & EV_READ ? CURL_CSELECT_IN : 0) | (what & EV_WRITE ? CURL_CSELECT_OUT : 0));
}

static int watch_socket(CURL *handle, curl_socket_t socket, int wanted, void *context, void *old)
{
    struct upstream *upstream = context;
    (void)handle;

    if (old)
        event_free(old);
    if (wanted == CURL_POLL_REMOVE)
        return 0;
    int what = (wanted & CURL_POLL_IN ? EV_READ : 0) | (wanted & CURL_POLL_OUT ? EV_WRITE : 0);
    struct event *event =
        event_new(upstream->base, socket, (short)(what | EV_PERSIST), on_event, upstream);
    curl_multi_assign(upstream->library, socket, event);
    return event_add(event, NULL);
}

static int set_timer(CURLM *library, long ms, void *context)
{
    struct upstream *upstream = context;
    (void)library;
    return ms < 0 ? event_del(upstream->due)
                  : event_add(upstream->due, &(struct timeval){ms / 1000, ms % 1000 * 1000});
}

static void start_library(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

struct upstream *upstream_new(struct event_base *base, const char *checked_url)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    struct upstream *upstream = g_new(struct upstream, 1);
    size_t length = strlen(checked_url);

    pthread_once(&started, start_library);
    while (checked_url[length - 1] == '/')
        length--;
    *upstream = (struct upstream){base, curl_multi_init(), evtimer_new(base, on_event, upstream),
                                  g_strndup(checked_url, length),
                                  g_regex_match_simple("//.+/v\\d", checked_url, 0, 0)};
    curl_multi_setopt(upstream->library, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(upstream->library, CURLMOPT_SOCKETDATA, upstream);
    curl_multi_setopt(upstream->library, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(upstream->library, CURLMOPT_TIMERDATA, upstream);
    curl_multi_setopt(upstream->library, CURLMOPT_MAXCONNECTS, (long)KEPT_CONNECTIONS);
    return upstream;
}

void upstream_free(struct upstream *upstream)
{
    if (!upstream)
        return;
    curl_multi_cleanup(upstream->library);
    event_free(upstream->due);
    g_free(upstream->url);
    g_free(upstream);
}

static size_t take_header(char *bytes, size_t one, size_t size, void *context)
{
    struct transfer *transfer = context;
    g_autofree char *line = g_strchomp(g_strndup(bytes, one * size));
    long status;

    if (!transfer->headers)
        return size;
    if (g_str_has_prefix(line, "HTTP/"))
        g_ptr_array_set_size(transfer->headers, 0);
    else if (*line)
        g_ptr_array_add(transfer->headers, g_steal_pointer(&line));
    else if (!curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status) && status >= 200)
        transfer->request.on_headers(transfer->request.context, (unsigned)status,
                                     g_steal_pointer(&transfer->headers));
    return size;
}

static size_t take_data(char *bytes, size_t one, size_t size, void *context)
{
    struct transfer *transfer = context;
    transfer->paused = !transfer->request.on_data(transfer->request.context, bytes, one * size);
    return transfer->paused ? CURL_WRITEFUNC_PAUSE : size;
}

static void set_request(struct transfer *transfer, const struct transfer_request *request)
{
    /* An empty value keeps libcurl from adding a header of its own. */
    static const char *const unwanted[] = {"Expect:", "Accept:", "Content-Type:"};
    const struct upstream *upstream = transfer->upstream;
    bool drops_version = upstream->has_version && g_str_has_prefix(request->target, "/v1/");
    g_autofree char *url =
        g_strconcat(upstream->url, request->target + (drops_version ? strlen("/v1") : 0), NULL);
    CURL *handle = transfer->handle;

    for (guint i = 0; i < request->headers->len; i++)
        transfer->sent_headers =
            curl_slist_append(transfer->sent_headers, request->headers->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        transfer->sent_headers = curl_slist_append(transfer->sent_headers, unwanted[i]);
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->sent_headers);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(handle, CURLOPT_NOBODY, (long)g_str_equal(request->method, "HEAD"));
    if (request->body->len > 0 || g_str_equal(request->method, "POST")) {
        curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body->len);
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body->str);
    }
}

struct transfer *transfer_start(struct upstream *upstream, const struct transfer_request *request)
{
    struct transfer *transfer = g_new(struct transfer, 1);
    CURL *handle = curl_easy_init();

    *transfer = (struct transfer){upstream, *request, handle,
                                  .headers = g_ptr_array_new_with_free_func(g_free)};
    set_request(transfer, request);
    /* A proxy from the environment could read plain HTTP, keys included. */
    if (g_ascii_strncasecmp(upstream->url, "http:", strlen("http:")) == 0)
        curl_easy_setopt(handle, CURLOPT_PROXY, "");
    if (g_getenv("SSL_CERT_FILE"))
        curl_easy_setopt(handle, CURLOPT_CAINFO, g_getenv("SSL_CERT_FILE"));
    /* On a shared HTTP/2 connection, one slow reader would make libcurl hold all that it is sent.
     */
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT, (long)LONGEST_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->failure);
    curl_easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_data);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    curl_multi_add_handle(upstream->library, handle);
    return transfer;
}

void transfer_resume(struct transfer *transfer)
{
    if (transfer && transfer->paused) {
        transfer->paused = false;
        curl_easy_pause(transfer->handle, CURLPAUSE_CONT);
    }
}

void transfer_free(struct transfer *transfer)
{
    if (!transfer)
        return;
    curl_multi_remove_handle(transfer->upstream->library, transfer->handle);
    curl_easy_cleanup(transfer->handle);
    curl_slist_free_all(transfer->sent_headers);
    g_clear_pointer(&transfer->headers, g_ptr_array_unref);
    g_free(transfer);
}
