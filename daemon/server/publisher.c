#include "daemon/server/publisher.h"

#include <unistd.h>

#include "daemon/analysis/benchmark_method.h"
#include "daemon/analysis/refresh.h"
#include "daemon/publish/site.h"
#include "daemon/server/hook.h"
#include "daemon/server/log.h"
#include "daemon/server/setup.h"
#include "daemon/store/status.h"

enum { HOOK_RETRY_INTERVALS = 12 };

struct publisher {
    struct store *store;
    struct server_stats *stats;
    struct refresher *refresher;
    PGconn *db;
    json_t *config;
    bool rules_stored;
    int64_t published; /* a snapshot, or -1 when the site must be written whatever it holds */
    gint64 hook_due;   /* a monotonic time, or 0 when the command is not owed */
    char *trouble;
};

static bool site_exists(const struct publisher *publisher)
{
    g_autofree char *front =
        g_build_filename(setup_site_directory(publisher->config), "index.html", NULL);
    return access(front, R_OK) == 0;
}

static bool write_site(struct publisher *publisher, struct error *err)
{
    const char *directory = setup_site_directory(publisher->config);
    struct snapshot *snapshot = snapshot_open(publisher->db, err);
    if (!snapshot)
        return false;

    int64_t number = json_integer_value(json_object_get(snapshot_index(snapshot), "snapshot"));
    bool written = site_publish(snapshot, publisher->config, directory, err);
    snapshot_free(snapshot);
    if (!written || !status_record_publish(publisher->db, directory, number, NULL, err))
        return false;
    publisher->published = number;
    publisher->hook_due = g_get_monotonic_time();
    publisher->stats->snapshot = number;
    publisher->stats->published_at = g_get_real_time() / G_USEC_PER_SEC;
    publisher->stats->publishes++;
    return true;
}

static bool bring_up_to_date(struct publisher *publisher, struct error *err)
{
    gint64 started = g_get_monotonic_time();
    struct refresh_outcome outcome = {0};

    if (!store_reconnect(publisher->store, &publisher->db, err))
        return false;
    if (!publisher->rules_stored && !shared_settings_store(publisher->db, publisher->config, err))
        return false;
    publisher->rules_stored = true;
    if (!refresh(publisher->refresher, REFRESH_SKIP, &outcome, err))
        return false;
    publisher->stats->results_computed += outcome.samples;
    /* With no snapshot yet, another daemon is making the first. */
    if (outcome.snapshot == 0 ||
        (outcome.snapshot == publisher->published && site_exists(publisher)))
        return true;
    if (!write_site(publisher, err))
        return false;
    LOG(LOG_INFO, "published", "{sI, sI, sI}", "snapshot", (json_int_t)publisher->published,
        "results_computed", (json_int_t)outcome.samples, "ms",
        (json_int_t)(g_get_monotonic_time() - started) / 1000);
    return true;
}

static void note_failure(struct publisher *publisher, const struct error *failure)
{
    struct error unused;
    publisher->published = -1;
    publisher->stats->publish_failures++;
    if (publisher->db &&
        !status_record_publish(publisher->db, setup_site_directory(publisher->config), 0,
                               failure->message, &unused))
        g_clear_pointer(&publisher->db, PQfinish);
}

/* On this thread, so that the site holds still while the command copies it. */
static void run_hook(struct publisher *publisher)
{
    const json_t *config = publisher->config;
    const char *command = json_string_value(config_get(config, "serve", "after_publish"));
    struct error err;

    publisher->hook_due = 0;
    if (!command || hook_run(command, setup_site_directory(config), publisher->stats->snapshot,
                             setup_microseconds(config, "after_publish_timeout"), &err))
        return;
    LOG(LOG_ERROR, "after_publish_failed", "{ss}", "message", err.message);
    publisher->stats->after_publish_failures++;
    publisher->hook_due =
        g_get_monotonic_time() + HOOK_RETRY_INTERVALS * setup_microseconds(config, "interval");
}

static void do_round(struct publisher *publisher)
{
    struct error err;
    if (!server_stats_database_is_up(publisher->stats))
        return;

    bool fresh = bring_up_to_date(publisher, &err);
    log_trouble(&publisher->trouble, "publish_failed", fresh ? NULL : err.message);
    if (fresh)
        publisher->stats->fresh_at = g_get_real_time() / G_USEC_PER_SEC;
    else
        note_failure(publisher, &err);
    if (!fresh || publisher->published > 0)
        publisher->stats->site_ready = true;
    if (publisher->hook_due && g_get_monotonic_time() >= publisher->hook_due)
        run_hook(publisher);
}

/* Rounds that overrun the interval leave a fifth of the time to ingestion. */
static gint64 next_round(const struct publisher *publisher, gint64 started)
{
    gint64 now = g_get_monotonic_time(),
           interval = setup_microseconds(publisher->config, "interval");
    if (publisher->published < 0 && !publisher->trouble)
        interval = MIN(interval, G_TIME_SPAN_SECOND / 4);
    return MAX(started + interval, now + (now - started) / 4);
}

void publish_regularly(struct background *background, struct store *store,
                       struct server_stats *stats)
{
    struct publisher publisher = {store, stats, refresher_new(store)};
    gint64 started;

    do {
        if (background_take_config(background, &publisher.config)) {
            publisher.rules_stored = false;
            publisher.published = -1;
        }
        if (site_exists(&publisher))
            stats->site_ready = true;
        started = g_get_monotonic_time();
        do_round(&publisher);
    } while (background_wait(background, next_round(&publisher, started), -1));

    do_round(&publisher); /* so that the site holds every run that was acknowledged */
    refresher_free(publisher.refresher);
    PQfinish(publisher.db);
    json_decref(publisher.config);
    g_free(publisher.trouble);
}
