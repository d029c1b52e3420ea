/* A store whose runs and transcripts Citus spreads over its workers; see docs/scaling.md. */
#ifndef STORE_SHARDS_H
#define STORE_SHARDS_H
#include "daemon/store/db.h"

struct shard_layout {
    int64_t shards, workers;
    bool is_new; /* false when the store was distributed already */
};

/* Distributes a migrated store over this many shards, in one transaction. */
bool shards_create(PGconn *db, size_t shards, struct shard_layout *out,
                   struct error *err) MUST_CHECK;

/* Where the database has Citus, keeps what a program defines at this address off the workers. */
bool shards_stay_local(PGconn *db, json_t *address, struct error *err) MUST_CHECK;

/* Keeps the runs of a distributed store from changing until the caller's transaction ends. */
bool shards_hold_writers(PGconn *db, struct error *err) MUST_CHECK;

/* The backup of a distributed store has plain tables, but the views that fetch from shards. This
 * gives it those of one server. */
bool shards_forget(PGconn *db, struct error *err) MUST_CHECK;
#endif
