#include "daemon/model/endpoint.h"

#include <glib.h>
#include <string.h>

#include "daemon/logs/record/secrets.h"

/* Local servers take any word for a key, and an answer may well hold such a word. */
enum { SHORTEST_REAL_KEY = 8 };

static char *url_part(CURLU *url, CURLUPart part)
{
    char *text = NULL;
    curl_url_get(url, part, &text, 0);
    char *copy = g_strdup(text ?: "");
    curl_free(text);
    return copy;
}

static bool choose_api(struct endpoint *endpoint, const char *name, const char *path,
                       struct error *err)
{
    g_autofree char *host = url_part(endpoint->url, CURLUPART_HOST);
    bool is_anthropic = name ? g_ascii_strcasecmp(name, api_anthropic.name) == 0
                             : g_ascii_strcasecmp(host, "api.anthropic.com") == 0 ||
                                   g_str_has_suffix(path, api_anthropic.path);

    endpoint->api = is_anthropic ? &api_anthropic : &api_openai;
    return !name || g_ascii_strcasecmp(name, endpoint->api->name) == 0 ||
           error_set(err, ERR_USAGE, "api: expected openai or anthropic, not '%s'", name);
}

/* The error does not quote the URL, which may hold a password. */
static bool parse_url(struct endpoint *endpoint, const struct model_settings *settings,
                      struct error *err)
{
    bool parsed = curl_url_set(endpoint->url, CURLUPART_URL, settings->endpoint, 0) == CURLUE_OK;
    g_autofree char *scheme = url_part(endpoint->url, CURLUPART_SCHEME);
    g_autofree char *base = url_part(endpoint->url, CURLUPART_PATH);

    endpoint->is_encrypted = g_str_equal(scheme, "https");
    if (!parsed || !(endpoint->is_encrypted || g_str_equal(scheme, "http")))
        return error_set(err, ERR_USAGE,
                         "endpoint: expected a URL such as http://127.0.0.1:8080/v1");
    while (g_str_has_suffix(base, "/"))
        base[strlen(base) - 1] = '\0';
    endpoint->api = &api_echo;
    if (!settings->echoes && !choose_api(endpoint, settings->api, base, err))
        return false;

    const char *rest = g_str_has_suffix(base, endpoint->api->path) ? "" : endpoint->api->path;
    bool lacks_version =
        *rest && !g_str_has_suffix(base, "/v1") && (!*base || endpoint->api == &api_anthropic);
    g_autofree char *path = g_strconcat(base, lacks_version ? "/v1" : "", rest, NULL);
    curl_url_set(endpoint->url, CURLUPART_PATH, path, 0);
    return true;
}

static void add_header(struct endpoint *endpoint, const char *header)
{
    if (header)
        endpoint->headers = curl_slist_append(endpoint->headers, header);
}

static bool take_key(struct endpoint *endpoint, const char *named, struct error *err)
{
    const char *variable = named ?: endpoint->api->key_variable;
    g_autofree char *key = g_strstrip(g_strdup(g_getenv(variable) ?: ""));

    /* What was given for the variable's name may be the key itself, so it is not quoted. */
    if (!*key)
        return !named || error_set(err, ERR_USAGE,
                                   "key-variable: the environment has no variable of that name");
    if (strpbrk(key, "\r\n"))
        return error_set(err, ERR_USAGE, "the key in %s has more than one line", variable);
    g_autofree char *header = g_strconcat(endpoint->api->key_header, key, NULL);
    add_header(endpoint, header);
    endpoint->key = g_steal_pointer(&key);
    return true;
}

bool endpoint_init(struct endpoint *endpoint, const struct model_settings *settings,
                   struct error *err)
{
    *endpoint = (struct endpoint){.url = curl_url()};
    if (!parse_url(endpoint, settings, err))
        return false;
    add_header(endpoint, "Content-Type: application/json");
    add_header(endpoint, "Expect:");
    add_header(endpoint, endpoint->api->fixed_header);
    return take_key(endpoint, settings->key_variable, err);
}

void endpoint_clear(struct endpoint *endpoint)
{
    curl_url_cleanup(endpoint->url);
    curl_slist_free_all(endpoint->headers);
    g_free(endpoint->key);
}

char *endpoint_hide_key(const struct endpoint *endpoint, const char *text)
{
    GString *copy = g_string_new(text);
    if (endpoint->key && strlen(endpoint->key) >= SHORTEST_REAL_KEY)
        g_string_replace(copy, endpoint->key, SECRETS_REDACTED, 0);
    return g_string_free(copy, FALSE);
}
