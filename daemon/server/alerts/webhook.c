#include "daemon/server/alerts/webhook.h"

#include <curl/curl.h>
#include <glib.h>
#include <string.h>

enum { QUOTED_REPLY_BYTES = 200 };

static bool has_scheme(const char *url, const char *scheme)
{
    return g_strcmp0(g_uri_peek_scheme(url), scheme) == 0;
}

bool webhook_check_url(const char *url, struct error *err)
{
    CURLU *parsed = curl_url();
    bool valid = curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;

    curl_url_cleanup(parsed);
    return (valid && (has_scheme(url, "http") || has_scheme(url, "https"))) ||
           error_set(err, ERR_USAGE,
                     "webhook: expected a URL that starts with https:// or http://");
}

static struct curl_slist *add_header(struct curl_slist *headers, const char *start,
                                     const char *value)
{
    g_autofree char *line = g_strconcat(start, value, NULL);
    return curl_slist_append(headers, line);
}

static struct curl_slist *headers_of(const struct webhook_post *post)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");

    headers = add_header(headers, "X-Relix-Event: ", post->event_id);
    if (!post->secret)
        return headers;
    g_autofree char *signature = g_compute_hmac_for_string(
        G_CHECKSUM_SHA256, (const guchar *)post->secret, strlen(post->secret), post->body, -1);
    return add_header(headers, "X-Relix-Signature: sha256=", signature);
}

static size_t keep_start(char *bytes, size_t size, size_t count, void *context)
{
    GString *reply = context;
    g_string_append_len(reply, bytes, (gssize)MIN(size * count, QUOTED_REPLY_BYTES - reply->len));
    return size * count;
}

static CURLcode perform(CURL *transfer, const struct webhook_post *post, GString *reply)
{
    struct curl_slist *headers = headers_of(post);

    curl_easy_setopt(transfer, CURLOPT_URL, post->url);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, post->body);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, "relix/" PACKAGE_VERSION);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, keep_start);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, reply);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, (long)(post->timeout / 1000));
    /* A proxy from the environment could read plain HTTP; of HTTPS it only carries the tunnel. */
    if (!has_scheme(post->url, "https"))
        curl_easy_setopt(transfer, CURLOPT_PROXY, "");
    CURLcode outcome = curl_easy_perform(transfer);
    curl_slist_free_all(headers);
    return outcome;
}

bool webhook_send(const struct webhook_post *post, struct error *err)
{
    g_autoptr(GString) reply = g_string_new(NULL);
    CURL *transfer = curl_easy_init();
    CURLcode outcome = perform(transfer, post, reply);
    long status = 0;

    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(transfer);
    if (status / 100 == 2)
        return true;
    if (outcome != CURLE_OK)
        return error_set(err, ERR_SYSTEM, "%s", curl_easy_strerror(outcome));
    return error_set(err, ERR_SYSTEM, "the webhook answered %ld: %s", status,
                     g_strstrip(reply->str));
}
