#include "daemon/server/publisher.h"

#include <unistd.h>

#include "daemon/analysis/refresh/refresh.h"
#include "daemon/analysis/settings/section_warnings.h"
#include "daemon/analysis/settings/shared_settings.h"
#include "daemon/analysis/show/published.h"
#include "daemon/publish/site.h"
#include "daemon/server/alerts/gauges.h"
#include "daemon/server/log.h"
#include "daemon/server/shell_command.h"
#include "daemon/store/status.h"

enum { COMMAND_RETRY_INTERVALS = 12, SITE_CHECK_SPACING = 50 };
static const gint64 LEAST_TERM = 2 * G_TIME_SPAN_MINUTE;

struct publisher {
    struct store *store;
    struct server_stats *stats;
    struct refresher *refresher;
    PGconn *db;
    struct server_config *config;
    bool settings_stored;
    int64_t published;       /* a snapshot, or -1 when the site must be written whatever it holds */
    int64_t builds_revision; /* that was published with it */
    char *runs_version;      /* of the runs that were published with it */
    gint64 command_due;      /* a monotonic time, or 0 when the command is not owed */
    gint64 check_due;        /* a monotonic time */
    GPtrArray *warnings;     /* about the config's sections, as last logged */
    char *trouble;
};

static bool site_exists(const struct publisher *publisher)
{
    g_autofree char *front = g_build_filename(publisher->config->site, "index.html", NULL);
    return access(front, R_OK) == 0;
}

/* It looks at every file, so a large site is checked less often than each round. */
static bool site_is_intact(struct publisher *publisher)
{
    gint64 started = g_get_monotonic_time();
    if (started < publisher->check_due)
        return site_exists(publisher);
    bool intact = manifest_site_is_intact(publisher->config->site);
    publisher->check_due = started + SITE_CHECK_SPACING * (g_get_monotonic_time() - started);
    return intact;
}

static void log_site_warning(const char *text)
{
    LOG(LOG_WARNING, "site_warning", "{so}", "message", log_text(text));
}

static bool warn_of_sections(struct publisher *publisher, struct error *err)
{
    GPtrArray *warnings = section_warnings(publisher->db, publisher->config->sections, err);
    if (!warnings)
        return false;
    for (size_t i = 0; i < warnings->len; i++) {
        if (!publisher->warnings || !g_ptr_array_find_with_equal_func(
                                        publisher->warnings, warnings->pdata[i], g_str_equal, NULL))
            LOG(LOG_WARNING, "config_warning", "{ss}", "message", warnings->pdata[i]);
    }
    g_clear_pointer(&publisher->warnings, g_ptr_array_unref);
    publisher->warnings = warnings;
    return true;
}

static bool set_gauges(struct publisher *publisher, const struct snapshot *snapshot,
                       struct error *err)
{
    char *text = gauges_to_text(publisher->db,
                                publisher->config->hidden_gauges ? snapshot_index(snapshot)
                                                                 : snapshot_public_index(snapshot),
                                err);
    if (text)
        server_stats_set_gauges(publisher->stats, text);
    return text != NULL;
}

static bool write_site(struct publisher *publisher, struct error *err)
{
    const char *directory = publisher->config->site;
    struct snapshot *snapshot = snapshot_open(publisher->db, err);
    if (!snapshot)
        return false;

    int64_t number = snapshot_index(snapshot)->snapshot;
    struct site_settings settings = site_settings_of(publisher->config->sections);
    settings.of_daemon = true;
    bool written = set_gauges(publisher, snapshot, err) &&
                   site_publish(snapshot, settings, log_site_warning, directory, err);
    snapshot_free(snapshot);
    if (!written || !status_record_publish(publisher->db, directory, number, NULL, err))
        return false;
    publisher->published = number;
    publisher->command_due = g_get_monotonic_time();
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
    if (!shared_settings_govern(publisher->db, publisher->config->sections,
                                !publisher->settings_stored,
                                MAX(LEAST_TERM, 4 * publisher->config->interval), err))
        return false;
    publisher->settings_stored = true;
    if (!refresh(publisher->refresher, REFRESH_SKIP, &outcome, err))
        return false;
    publisher->stats->results_computed += outcome.samples;
    g_autofree char *runs_version = published_runs_version(publisher->db, NULL, err);
    if (!runs_version)
        return false;
    /* With no snapshot yet, another daemon is making the first. */
    if (outcome.snapshot == 0 ||
        (outcome.snapshot == publisher->published &&
         outcome.builds_revision == publisher->builds_revision &&
         g_strcmp0(runs_version, publisher->runs_version) == 0 && site_is_intact(publisher)))
        return true;
    if (!warn_of_sections(publisher, err) || !write_site(publisher, err))
        return false;
    publisher->builds_revision = outcome.builds_revision;
    g_free(publisher->runs_version);
    publisher->runs_version = g_steal_pointer(&runs_version);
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
    if (publisher->db && !status_record_publish(publisher->db, publisher->config->site, 0,
                                                failure->message, &unused))
        g_clear_pointer(&publisher->db, PQfinish);
}

/* On this thread, so that the site holds still while the command copies it. */
static void run_after_publish(struct publisher *publisher)
{
    const struct server_config *config = publisher->config;
    g_autofree char *site = g_canonicalize_filename(config->site, NULL);
    const char *variables[] = {"RELIX_SITE", site, "RELIX_SNAPSHOT",
                               DB_INTEGER(publisher->stats->snapshot), NULL};
    const struct shell_command command = {config->after_publish, variables,
                                          config->after_publish_timeout, "after_publish_timeout"};
    struct error err;

    publisher->command_due = 0;
    if (!command.text || shell_command_run(&command, &err))
        return;
    LOG(LOG_ERROR, "after_publish_failed", "{ss}", "message", err.message);
    publisher->stats->after_publish_failures++;
    publisher->command_due = g_get_monotonic_time() + COMMAND_RETRY_INTERVALS * config->interval;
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
    if (publisher->command_due && g_get_monotonic_time() >= publisher->command_due)
        run_after_publish(publisher);
}

/* Rounds that overrun the interval leave a fifth of the time to ingestion. */
static gint64 next_round(const struct publisher *publisher, gint64 started)
{
    gint64 now = g_get_monotonic_time(), interval = publisher->config->interval;
    if (publisher->published < 0 && !publisher->trouble)
        interval = MIN(interval, G_TIME_SPAN_SECOND / 4);
    return MAX(started + interval, now + (now - started) / 4);
}

/* After a round that had nothing to do, new runs start the next one at once. */
static bool take_round_and_wait(struct publisher *publisher, struct background *background)
{
    struct server_stats *stats = publisher->stats;
    gint64 started = g_get_monotonic_time();
    long long publishes = stats->publishes;
    bool had_new_runs = server_stats_take_new_runs(stats);

    do_round(publisher);
    bool was_idle = !had_new_runs && stats->publishes == publishes;
    return background_wait(background, next_round(publisher, started),
                           was_idle ? stats->new_runs_fd : -1);
}

void publish_regularly(struct background *background, struct store *store,
                       struct server_stats *stats)
{
    struct publisher publisher = {store, stats, refresher_new(store, &publisher.db)};

    do {
        if (background_take_config(background, &publisher.config)) {
            publisher.settings_stored = false;
            publisher.published = -1;
        }
        if (site_exists(&publisher))
            stats->site_ready = true;
    } while (take_round_and_wait(&publisher, background));

    do_round(&publisher);    /* so that the site holds every run that was acknowledged */
    struct error unreleased; /* the term then runs out by itself */
    if (publisher.db && server_stats_database_is_up(stats) &&
        !shared_settings_release(publisher.db, publisher.config->sections, &unreleased))
        LOG(LOG_WARNING, "settings_not_released", "{ss}", "message", unreleased.message);
    g_clear_pointer(&publisher.warnings, g_ptr_array_unref);
    refresher_free(publisher.refresher);
    PQfinish(publisher.db);
    server_config_unref(publisher.config);
    g_free(publisher.runs_version);
    g_free(publisher.trouble);
}
