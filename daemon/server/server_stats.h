/* What the daemon's threads tell each other and Prometheus. Every member that they change
 * is atomic, but the last. */
#ifndef SERVER_SERVER_STATS_H
#define SERVER_SERVER_STATS_H
#include <stdatomic.h>

#include "daemon/store/ingest/run_buffer.h"

enum { SERVER_STATS_STATUSES = 600, SERVER_STATS_BUCKETS = 8 };

struct server_stats {
    atomic_bool draining, site_ready;
    atomic_bool store_failed;       /* since the monitor last looked */
    atomic_bool cannot_store;       /* though the database answers */
    atomic_llong database_up_until; /* monotonic time; a server that hangs lets it pass */
    atomic_llong connections, queued_bytes;
    atomic_llong responses[SERVER_STATS_STATUSES];
    atomic_llong accepted, duplicates, revised, rejected;
    atomic_llong upload_buckets[SERVER_STATS_BUCKETS], upload_microseconds;
    atomic_llong watched_files, waiting_files, files_read;
    atomic_llong results_computed, publishes, publish_failures, after_publish_failures;
    atomic_llong snapshot, published_at, fresh_at; /* the last two in seconds since 1970 */
    atomic_llong alerts_delivered, alert_failures, alerts_waiting;
    atomic_bool has_new_runs; /* since the publisher last looked */
    _Atomic(char *) new_gauges;
    int new_runs_fd; /* an eventfd that is readable while has_new_runs is set */
    char *gauges;    /* the event loop's */
};

void server_stats_init(struct server_stats *stats);
bool server_stats_database_is_up(const struct server_stats *stats);
void server_stats_add_counts(struct server_stats *stats, const struct ingest_counts *counts);
/* Whether runs have been stored since the last call. */
bool server_stats_take_new_runs(struct server_stats *stats);
void server_stats_add_upload_time(struct server_stats *stats, gint64 microseconds);

/* Takes the text, which /metrics shows until the next. */
void server_stats_set_gauges(struct server_stats *stats, char *text);
void server_stats_clear(struct server_stats *stats);

/* In Prometheus's text format. For the event loop's thread; the caller frees it. */
char *server_stats_to_text(struct server_stats *stats);
void server_stats_append_heading(GString *out, const char *name, const char *type,
                                 const char *help);
#endif
