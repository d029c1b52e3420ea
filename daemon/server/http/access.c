#include "daemon/server/http/access.h"

#include <string.h>

#include "daemon/net/socket_address.h"
#include "daemon/server/http/workers.h"
#include "daemon/store/tokens.h"

struct check {
    gint64 arrived;
    const struct credentials *credentials;
    access_decided *then;
    void *context;
};

struct access {
    struct job load; /* first, so that the job is its access */
    struct workers *loader;
    bool on_loopback, stopping;
    GHashTable *tokens;
    gint64 tokens_expire;
    GQueue waiting; /* checks, oldest first; the load runs for as long as there are any */

    /* The loader's, while it runs. */
    GHashTable *loaded;
    gint64 asked;
    struct error failure;
};

static char *bearer_token_hash(const char *header)
{
    const char scheme[] = "Bearer ";
    if (!header || g_ascii_strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    g_autofree char *token = g_strstrip(g_strdup(header + strlen(scheme)));
    return *token ? tokens_hash(token) : NULL;
}

/* A browser names the page that posts in Origin. Host gives away a page whose own name has been
 * pointed at this machine. */
static bool is_foreign(const struct request *request)
{
    static const char *const signs[] = {"Origin", "Sec-Fetch-Site", "Forwarded", "X-Forwarded-For"};

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (request_header(request, signs[i]))
            return true;
    }
    return request->host && !socket_address_is_loopback(request->host);
}

struct credentials credentials_of(const struct request *request)
{
    return (struct credentials){bearer_token_hash(request_header(request, "Authorization")),
                                is_foreign(request)};
}

static struct permission without_token(const struct access *access, bool foreign)
{
    if (!access->on_loopback || g_hash_table_size(access->tokens) > 0)
        return (struct permission){STATUS_UNAUTHORIZED,
                                   "send a token, as 'Authorization: Bearer TOKEN'"};
    if (foreign)
        return (struct permission){
            STATUS_FORBIDDEN,
            "without a token, runs are taken only from programs on this machine that address "
            "it as localhost, not from web pages or proxies; see 'relix token --help'"};
    return (struct permission){STATUS_OK};
}

/* Looking up a hash takes no time that depends on the secret. */
static struct permission with_token(const struct access *access, const char *hash)
{
    const struct token *token = g_hash_table_lookup(access->tokens, hash);
    if (!token || token->revoked)
        return (struct permission){STATUS_UNAUTHORIZED,
                                   token ? "this token is revoked" : "this token is unknown"};
    return (struct permission){STATUS_OK, NULL, token->name, token->benchmark};
}

static void decide(const struct access *access, const struct check *check)
{
    const struct credentials *shown = check->credentials;
    struct permission permission = shown->token_hash ? with_token(access, shown->token_hash)
                                                     : without_token(access, shown->foreign);
    check->then(&permission, check->context);
}

void access_check(struct access *access, const struct credentials *credentials,
                  access_decided *then, void *context)
{
    struct check check = {g_get_monotonic_time(), credentials, then, context};

    if (check.arrived < access->tokens_expire) {
        decide(access, &check);
        return;
    }
    g_queue_push_tail(&access->waiting, g_memdup2(&check, sizeof check));
    if (access->waiting.length == 1 && !access->stopping)
        workers_submit(access->loader, &access->load);
}

static void load_tokens(struct job *job, struct worker *worker)
{
    struct access *access = (struct access *)job;
    PGconn *db = worker_db(worker, &access->failure);

    access->asked = g_get_monotonic_time();
    access->loaded = db ? tokens_by_hash(db, &access->failure) : NULL;
    job_done(job);
}

static void fail_checks(GQueue *checks, const char *why)
{
    for (struct check *check; (check = g_queue_pop_head(checks)); g_free(check))
        check->then(&(struct permission){STATUS_UNAVAILABLE, why}, check->context);
}

/* A check that came too long after the database was asked waits for the next load. */
static void take_tokens(struct job *job)
{
    struct access *access = (struct access *)job;
    GQueue checks = access->waiting;

    g_queue_init(&access->waiting);
    if (!access->loaded) {
        fail_checks(&checks, access->failure.message);
        return;
    }
    g_clear_pointer(&access->tokens, g_hash_table_unref);
    access->tokens = g_steal_pointer(&access->loaded);
    access->tokens_expire = access->asked + TOKENS_LEASE_MICROSECONDS;
    for (struct check *check; (check = g_queue_pop_head(&checks)); g_free(check)) {
        if (check->arrived < access->tokens_expire)
            decide(access, check);
        else
            access_check(access, check->credentials, check->then, check->context);
    }
}

struct access *access_new(struct event_base *base, struct store *store, bool on_loopback)
{
    struct access *access = g_new(struct access, 1);
    *access =
        (struct access){{load_tokens, take_tokens}, workers_start(base, store, 1), on_loopback};
    return access;
}

void access_free(struct access *access)
{
    access->stopping = true;
    workers_stop(access->loader);
    workers_free(access->loader);
    fail_checks(&access->waiting, "the daemon is stopping");
    g_clear_pointer(&access->tokens, g_hash_table_unref);
    g_free(access);
}
