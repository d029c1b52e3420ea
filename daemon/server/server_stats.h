/* What the daemon's threads tell each other and Prometheus. Every member is atomic. */
#ifndef SERVER_SERVER_STATS_H
#define SERVER_SERVER_STATS_H
#include <stdatomic.h>

#include "daemon/store/ingest/run_buffer.h"

enum { VITALS_STATUSES = 600, VITALS_BUCKETS = 8 };

struct vitals {
    atomic_bool draining, site_ready;
    atomic_llong database_up_until; /* monotonic time; a server that hangs lets it pass */
    atomic_llong connections, queued_bytes;
    atomic_llong responses[VITALS_STATUSES];
    atomic_llong accepted, duplicates, revised, rejected;
    atomic_llong upload_buckets[VITALS_BUCKETS], upload_microseconds;
    atomic_llong watched_files, waiting_files, files_read;
    atomic_llong results_computed, publishes, publish_failures, after_publish_failures;
    atomic_llong snapshot, published_at, fresh_at; /* the last two in seconds since 1970 */
};

bool vitals_database_is_up(const struct vitals *vitals);
void vitals_add_tally(struct vitals *vitals, const struct tally *tally);
void vitals_add_upload_time(struct vitals *vitals, gint64 microseconds);

/* In Prometheus's text format. The caller frees it. */
char *vitals_to_text(const struct vitals *vitals);
#endif
