/* What a snapshot is made of, for the files that make and read one. */
#ifndef ANALYSIS_SNAPSHOT_SNAPSHOT_PARTS_H
#define ANALYSIS_SNAPSHOT_SNAPSHOT_PARTS_H
#include <pthread.h>

#include "daemon/analysis/snapshot/snapshot.h"

struct snapshot {
    PGconn *db;
    pthread_mutex_t db_mutex;
    int64_t read_at;
    struct arena *arena;
    struct index index, public_index;
    struct scope scope; /* of a preview */
    /* A preview holds here, as GBytes, the very cells that a stored snapshot reads on demand. A
     * benchmark's `board` and a result's `assessment` are then the place of its first cell. */
    GPtrArray *cells;
};

/* Opens its transaction. */
struct snapshot *snapshot_begin(PGconn *db, struct error *err);
/* Once `index` is filled in, or could not be. Returns the snapshot, or frees it. */
struct snapshot *snapshot_end(struct snapshot *snapshot, bool filled);
#endif
