/* How the store is doing, and when each site was last published. */
#ifndef STORE_STATUS_H
#define STORE_STATUS_H
#include "daemon/base/arena.h"
#include "daemon/store/db.h"

enum { STATUS_MOST_SITES = 10 };

/* Here and below, a time is ISO 8601 text, and what has never happened is NULL or 0. */
struct site_status {
    const char *host, *directory;
    int64_t snapshot;
    const char *published_at;
    const char *failed_at, *failure; /* NULL unless the latest attempt failed */
};

struct store_status {
    size_t runs, pending_runs, results, agents, benchmarks;
    size_t sources, rejects, rejects_last_day;
    const char *last_received_at;
    size_t retractions, stale_results;
    int64_t snapshot;
    const char *snapshot_at, *last_published_at;
    size_t database_bytes;
    struct site_status sites[STATUS_MOST_SITES]; /* the latest first */
    size_t site_count;
};

/* Its texts go into the arena. */
bool status_read(PGconn *db, struct store_status *out, struct arena *arena,
                 struct error *err) MUST_CHECK;

/* Succeeds if the database answers and is no standby. */
bool status_ping(PGconn *db, struct error *err) MUST_CHECK;

/* Notes that this host published the snapshot to the directory or, if failure is not NULL, that it
 * could not. */
bool status_record_publish(PGconn *db, const char *directory, int64_t snapshot, const char *failure,
                           struct error *err) MUST_CHECK;
#endif
