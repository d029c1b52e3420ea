#include "daemon/server/server_stats.h"

#include <sys/eventfd.h>
#include <unistd.h>

/* Upper bounds in seconds; the last bucket has none. */
static const double bucket_bounds[SERVER_STATS_BUCKETS - 1] = {0.005, 0.02, 0.1, 0.5, 2, 10, 60};

struct series {
    const char *name, *labels;
    size_t member;
    const char *help; /* NULL when it goes on from the row above */
};
#define AT(member) offsetof(struct server_stats, member)

static const struct series series_table[] = {
    {"relix_runs_total", "{outcome=\"accepted\"}", AT(accepted), "Runs received, by outcome."},
    {"relix_runs_total", "{outcome=\"duplicate\"}", AT(duplicates)},
    {"relix_runs_total", "{outcome=\"revised\"}", AT(revised)},
    {"relix_runs_total", "{outcome=\"rejected\"}", AT(rejected)},
    {"relix_connections", "", AT(connections), "Open HTTP connections."},
    {"relix_queued_bytes", "", AT(queued_bytes), "Bytes of requests not yet answered."},
    {"relix_watched_files", "", AT(watched_files), "Files in the watched directories."},
    {"relix_watched_files_waiting", "", AT(waiting_files), "Watched files that wait to be read."},
    {"relix_watched_reads_total", "", AT(files_read), "Readings of watched files."},
    {"relix_results_computed_total", "", AT(results_computed), "Stale results recomputed here."},
    {"relix_publishes_total", "", AT(publishes), "Publishes of the site."},
    {"relix_publish_failures_total", "", AT(publish_failures), "Failed attempts to publish."},
    {"relix_after_publish_failures_total", "", AT(after_publish_failures),
     "Failures of the after_publish command."},
    {"relix_alerts_delivered_total", "", AT(alerts_delivered), "Events that a receiver took."},
    {"relix_alert_failures_total", "", AT(alert_failures), "Failed attempts to deliver an event."},
    {"relix_alerts_waiting", "", AT(alerts_waiting), "Deliveries that are still owed."},
    {"relix_snapshot", "", AT(snapshot), "The snapshot on the site."},
    {"relix_last_publish_timestamp_seconds", "", AT(published_at), "When the site last changed."},
    {"relix_site_fresh_timestamp_seconds", "", AT(fresh_at),
     "When the site was last found or made up to date."},
};

void server_stats_init(struct server_stats *stats)
{
    stats->new_runs_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

bool server_stats_database_is_up(const struct server_stats *stats)
{
    return g_get_monotonic_time() < stats->database_up_until;
}

void server_stats_add_counts(struct server_stats *stats, const struct ingest_counts *counts)
{
    stats->accepted += counts->accepted;
    stats->duplicates += counts->duplicates;
    stats->revised += counts->revised;
    stats->rejected += counts->rejected;
    if (counts->accepted + counts->revised > 0 && !atomic_exchange(&stats->has_new_runs, true))
        eventfd_write(stats->new_runs_fd, 1);
}

bool server_stats_take_new_runs(struct server_stats *stats)
{
    eventfd_t count;
    eventfd_read(stats->new_runs_fd, &count);
    return atomic_exchange(&stats->has_new_runs, false);
}

void server_stats_add_upload_time(struct server_stats *stats, gint64 microseconds)
{
    size_t bucket = 0;
    while (bucket < SERVER_STATS_BUCKETS - 1 &&
           microseconds > bucket_bounds[bucket] * G_USEC_PER_SEC)
        bucket++;
    stats->upload_buckets[bucket]++;
    stats->upload_microseconds += microseconds;
}

void server_stats_append_heading(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void append_series(GString *out, const struct server_stats *stats,
                          const struct series *series)
{
    const atomic_llong *value = (const atomic_llong *)((const char *)stats + series->member);
    if (series->help)
        server_stats_append_heading(out, series->name,
                                    g_str_has_suffix(series->name, "_total") ? "counter" : "gauge",
                                    series->help);
    g_string_append_printf(out, "%s%s %lld\n", series->name, series->labels, atomic_load(value));
}

static void append_responses(GString *out, const struct server_stats *stats)
{
    server_stats_append_heading(out, "relix_http_responses_total", "counter",
                                "HTTP responses, by status.");
    for (int status = 0; status < SERVER_STATS_STATUSES; status++) {
        long long count = stats->responses[status];
        if (count > 0)
            g_string_append_printf(out, "relix_http_responses_total{code=\"%d\"} %lld\n", status,
                                   count);
    }
}

static void append_upload_times(GString *out, const struct server_stats *stats)
{
    long long count = 0;

    server_stats_append_heading(out, "relix_upload_seconds", "histogram",
                                "From a whole body to its answer.");
    for (size_t i = 0; i < SERVER_STATS_BUCKETS - 1; i++) {
        count += stats->upload_buckets[i];
        g_string_append_printf(out, "relix_upload_seconds_bucket{le=\"%g\"} %lld\n",
                               bucket_bounds[i], count);
    }
    count += stats->upload_buckets[SERVER_STATS_BUCKETS - 1];
    g_string_append_printf(out,
                           "relix_upload_seconds_bucket{le=\"+Inf\"} %lld\n"
                           "relix_upload_seconds_sum %.6f\n"
                           "relix_upload_seconds_count %lld\n",
                           count, (double)stats->upload_microseconds / G_USEC_PER_SEC, count);
}

void server_stats_set_gauges(struct server_stats *stats, char *text)
{
    g_free(atomic_exchange(&stats->new_gauges, text));
}

void server_stats_clear(struct server_stats *stats)
{
    close(stats->new_runs_fd);
    g_free(stats->new_gauges);
    g_free(stats->gauges);
}

static const char *latest_gauges(struct server_stats *stats)
{
    char *text = atomic_exchange(&stats->new_gauges, NULL);
    if (text) {
        g_free(stats->gauges);
        stats->gauges = text;
    }
    return stats->gauges ?: "";
}

char *server_stats_to_text(struct server_stats *stats)
{
    GString *out = g_string_new(NULL);

    server_stats_append_heading(out, "relix_database_up", "gauge", "1 while PostgreSQL answers.");
    g_string_append_printf(out, "relix_database_up %d\n", server_stats_database_is_up(stats));
    server_stats_append_heading(out, "relix_database_writable", "gauge",
                                "1 while runs can be stored.");
    g_string_append_printf(out, "relix_database_writable %d\n",
                           server_stats_database_is_up(stats) && !stats->cannot_store);
    for (size_t i = 0; i < G_N_ELEMENTS(series_table); i++)
        append_series(out, stats, &series_table[i]);
    append_responses(out, stats);
    append_upload_times(out, stats);
    return g_string_free(g_string_append(out, latest_gauges(stats)), FALSE);
}
