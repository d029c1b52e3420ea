#include "daemon/server/http/access.h"

#include <pthread.h>
#include <string.h>

#include "daemon/server/http/listener.h"
#include "daemon/store/tokens.h"

struct access {
    struct store *store;
    bool on_loopback;
    pthread_mutex_t lock; /* over all below */
    PGconn *db;
    json_t *keyring;
    gint64 keyring_expires;
};

static char *bearer_token(const char *header)
{
    const char scheme[] = "Bearer ";
    if (!header || g_ascii_strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    g_autofree char *token = g_strstrip(g_strdup(header + strlen(scheme)));
    return *token ? g_steal_pointer(&token) : NULL;
}

/* A browser names the page that posts in Origin. Host gives away a page whose own name has been
 * pointed at this machine. */
static bool is_foreign(struct request request)
{
    static const char *const signs[] = {"Origin", "Sec-Fetch-Site", "Forwarded", "X-Forwarded-For"};
    const char *host = evhttp_request_get_host(request.http);

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (request_header(request, signs[i]))
            return true;
    }
    return host && !listener_is_loopback_name(host);
}

struct credentials credentials_of(struct request request)
{
    char *address;
    uint16_t port;

    evhttp_connection_get_peer(evhttp_request_get_connection(request.http), &address, &port);
    return (struct credentials){bearer_token(request_header(request, "Authorization")),
                                g_strdup(address), is_foreign(request)};
}

void credentials_clear(struct credentials *credentials)
{
    g_free(credentials->token);
    g_free(credentials->client);
}

struct access *access_new(struct store *store, bool on_loopback)
{
    struct access *access = g_new(struct access, 1);
    *access = (struct access){store, on_loopback, PTHREAD_MUTEX_INITIALIZER};
    return access;
}

void access_free(struct access *access)
{
    PQfinish(access->db);
    json_decref(access->keyring);
    g_free(access);
}

static bool renew_keyring(struct access *access, gint64 now, struct error *err)
{
    json_t *keyring =
        store_reconnect(access->store, &access->db, err) ? tokens_keyring(access->db, err) : NULL;
    if (!keyring)
        return false;
    json_decref(access->keyring);
    access->keyring = keyring;
    access->keyring_expires = now + TOKENS_LEASE_MICROSECONDS;
    return true;
}

static enum http_status admit_without_token(const struct access *access,
                                            const struct credentials *credentials,
                                            struct grant *grant, struct error *why)
{
    if (!access->on_loopback || !json_is_null(access->keyring)) {
        error_set(why, ERR_USAGE, "send a token, as 'Authorization: Bearer TOKEN'");
        return STATUS_UNAUTHORIZED;
    }
    if (credentials->foreign) {
        error_set(why, ERR_USAGE,
                  "without a token, runs are taken only from programs on this machine that address "
                  "it as localhost, not from web pages or proxies; see 'relix token --help'");
        return STATUS_FORBIDDEN;
    }
    *grant = (struct grant){g_strdup(credentials->client)};
    return STATUS_OK;
}

/* Looking up a hash takes no time that depends on the secret. */
static enum http_status admit_with_token(const struct access *access, const char *hash,
                                         struct grant *grant, struct error *why)
{
    const json_t *token = json_object_get(access->keyring, hash);
    if (!token || json_true_at(token, "revoked")) {
        error_set(why, ERR_USAGE, "this token is %s", token ? "revoked" : "unknown");
        return STATUS_UNAUTHORIZED;
    }
    *grant = (struct grant){g_strdup(json_text_at(token, "name")),
                            g_strdup(json_text_at(token, "benchmark"))};
    return STATUS_OK;
}

enum http_status access_check(struct access *access, const struct credentials *credentials,
                              struct grant *grant, struct error *why)
{
    g_autofree char *hash = credentials->token ? tokens_hash(credentials->token) : NULL;
    gint64 now = g_get_monotonic_time();
    enum http_status status = STATUS_UNAVAILABLE;

    pthread_mutex_lock(&access->lock);
    if (now < access->keyring_expires || renew_keyring(access, g_get_monotonic_time(), why))
        status = hash ? admit_with_token(access, hash, grant, why)
                      : admit_without_token(access, credentials, grant, why);
    pthread_mutex_unlock(&access->lock);
    return status;
}
