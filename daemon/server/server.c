#include "daemon/server/server.h"

#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/server/alerts/alerts.h"
#include "daemon/server/db_monitor.h"
#include "daemon/server/http/routes.h"
#include "daemon/server/judging.h"
#include "daemon/server/log.h"
#include "daemon/server/publisher.h"
#include "daemon/server/retention.h"
#include "daemon/server/watch/watcher.h"
#include "daemon/store/tokens.h"

static const int caught_signals[] = {SIGHUP, SIGINT, SIGTERM};

/* They stop in this order: the last publish holds what the watcher read, and needs the monitor. */
static background_body *const background_bodies[] = {
    retention_run,     watch_directories, judge_by_rules, judge_by_models,
    publish_regularly, alerts_deliver,    db_monitor_run};

struct server {
    config_loader *load;
    void *load_context;
    struct server_config *config;
    struct server_stats stats;
    struct limits limits;
    struct services services;

    struct event_base *base;
    struct request_source requests;
    struct event *signals[G_N_ELEMENTS(caught_signals)];
    struct background *backgrounds[G_N_ELEMENTS(background_bodies)];
};

static struct server_config *load_config(const struct server *server, struct error *err)
{
    json_auto_t *sections = server->load(server->load_context, err);
    return sections ? server_config_new(sections, err) : NULL;
}

static void apply_config(struct server *server, struct server_config *config)
{
    server_config_unref(server->config);
    server->config = config;
    server->limits = config->limits;
    server->services.site = config->site;
}

static void warn_of_fixed_settings(const json_t *old, const json_t *new)
{
    static const char *const fixed[][2] = {
        {"store", "db"}, {"store", "data_dir"}, {"serve", "listen"}, {"serve", "workers"}};

    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++) {
        const json_t *before = config_get(old, fixed[i][0], fixed[i][1]);
        const json_t *after = config_get(new, fixed[i][0], fixed[i][1]);
        if (before != after && !json_equal(before, after))
            LOG(LOG_WARNING, "restart_needed", "{ss}", "setting", fixed[i][1]);
    }
}

static void reload(struct server *server)
{
    struct error err;
    struct server_config *config = load_config(server, &err);
    if (!config) {
        LOG(LOG_ERROR, "reload_failed", "{ss}", "message", err.message);
        return;
    }
    warn_of_fixed_settings(server->config->sections, config->sections);
    apply_config(server, config);
    for (size_t i = 0; i < G_N_ELEMENTS(server->backgrounds); i++)
        background_configure(server->backgrounds[i], config);
    log_event(LOG_INFO, "reloaded", NULL);
}

/* Safe at any moment, as kill -9 is: what was not acknowledged will be sent again. */
static void exit_at_once(int number)
{
    (void)number;
    _exit(2);
}

static void drain(struct server *server)
{
    LOG(LOG_INFO, "draining", "{si}", "timeout", server->config->drain_seconds);
    signal(SIGINT, exit_at_once);
    signal(SIGTERM, exit_at_once);
    signal(SIGALRM, exit_at_once);
    alarm(server->config->drain_seconds);
    http_server_stop_listening(server->requests.server);
    connections_drain(server->requests.connections);
}

static void on_signal(int number, short what, void *context)
{
    struct server *server = context;
    (void)what;
    if (server->stats.draining)
        return;
    if (number == SIGHUP)
        reload(server);
    else
        drain(server);
}

static void on_libevent_message(int severity, const char *message)
{
    if (severity >= EVENT_LOG_WARN)
        LOG(LOG_WARNING, "libevent", "{so}", "message", log_text(message));
}

static void prepare_process(void)
{
    enum { LARGE_BLOCK_BYTES = 4 << 20 };
    struct rlimit files;

    signal(SIGXFSZ, SIG_IGN);
    event_set_log_callback(on_libevent_message);
    /* Left to itself, malloc would raise this and keep the memory of large uploads. */
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BLOCK_BYTES);
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static void open_loop(struct server *server)
{
    server->base = event_base_new();
    server->requests = (struct request_source){
        .base = server->base,
        .connections = connections_new(server->base, &server->limits, &server->stats),
        .limits = &server->limits,
        .stats = &server->stats,
        .on_headers = routes_dispatch,
        .context = &server->services,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(caught_signals); i++) {
        server->signals[i] = evsignal_new(server->base, caught_signals[i], on_signal, server);
        event_add(server->signals[i], NULL);
    }
}

struct server *server_new(config_loader *load, void *context, struct error *err)
{
    struct server *server = g_new(struct server, 1);
    *server = (struct server){load, context};
    server_stats_init(&server->stats);
    prepare_process();
    open_loop(server);

    struct server_config *config = load_config(server, err);
    struct http_callbacks callbacks = request_callbacks(&server->requests);
    if (config) {
        apply_config(server, config);
        server->requests.server = http_server_new(server->base, config->listen, &callbacks, err);
    }
    if (server->requests.server)
        return server;
    server_free(server);
    return NULL;
}

void server_free(struct server *server)
{
    http_server_free(server->requests.server);
    connections_free(server->requests.connections);
    for (size_t i = 0; i < G_N_ELEMENTS(server->signals); i++)
        event_free(server->signals[i]);
    event_base_free(server->base);
    server_config_unref(server->config);
    server_stats_clear(&server->stats);
    g_free(server);
}

static gboolean is_in_use(void *hash, void *token, void *unused)
{
    (void)hash, (void)unused;
    return !((const struct token *)token)->revoked;
}

static bool check_tokens(const struct server *server, PGconn *db, struct error *err)
{
    g_autoptr(GHashTable) tokens = tokens_by_hash(db, err);

    if (!tokens || http_server_is_on_loopback(server->requests.server) ||
        g_hash_table_find(tokens, is_in_use, NULL))
        return tokens != NULL;
    return error_set(
        err, ERR_USAGE,
        "listening beyond loopback needs a token: run 'relix token create NAME' first");
}

/* A database that is merely down is waited for. Beyond loopback no run gets in without a token. */
static bool check_database(struct server *server, struct store *store, struct error *err)
{
    PGconn *db = store_connect(store, err);
    bool sound = db && check_tokens(server, db, err);

    PQfinish(db);
    if (sound)
        db_monitor_mark_up(&server->stats);
    return sound || err->kind == ERR_UNAVAILABLE;
}

static struct upload_services start_uploads(const struct server *server, struct store *store)
{
    return (struct upload_services){
        .access =
            access_new(server->base, store, http_server_is_on_loopback(server->requests.server)),
        .workers = workers_start(server->base, store, server->config->workers),
        .committer = committer_start_shared(store),
    };
}

/* Each part hands its last work to the next. */
static void stop_uploads(struct upload_services *uploads)
{
    access_free(uploads->access);
    workers_stop(uploads->workers);
    committer_stop(uploads->committer);
    workers_free(uploads->workers);
}

bool server_run(struct server *server, struct store *store, struct error *err)
{
    if (!check_database(server, store, err))
        return false;
    *err = (struct error){0};

    server->services.uploads = start_uploads(server, store);
    LOG(LOG_INFO, "listening", "{ss, ss, si}", "url", http_server_url(server->requests.server),
        "site", server->services.site, "pid", (int)getpid());
    for (size_t i = 0; i < G_N_ELEMENTS(background_bodies); i++)
        server->backgrounds[i] =
            background_start(background_bodies[i], store, &server->stats, server->config);

    event_base_dispatch(server->base);

    stop_uploads(&server->services.uploads);
    for (size_t i = 0; i < G_N_ELEMENTS(server->backgrounds); i++)
        background_stop(server->backgrounds[i]);
    alarm(0);
    log_event(LOG_INFO, "stopped", NULL);
    return true;
}
