/* The versions, stored or just written, of the runs in one commit: it tells a new run from a
 * duplicate and from a revision. It lives inside the commit's transaction, on its thread. */
#ifndef STORE_INGEST_VERSION_INDEX_H
#define STORE_INGEST_VERSION_INDEX_H
#include "daemon/store/db.h"
#include "daemon/store/ingest/run_buffer.h"

/* A row of relix_store.results that this transaction has locked. */
struct locked_result {
    int32_t id;
    int64_t arrivals;
    bool changed, mixed_models;
    json_t *details, *agent_versions;
};

enum entry_kind { ENTRY_NEW, ENTRY_DUPLICATE, ENTRY_REVISION };

struct entry {
    enum entry_kind kind;
    int64_t arrival; /* of the row to write, or of the one that a duplicate repeats */
    int32_t precedence;
    bool retracted;   /* a duplicate of a retracted version */
    bool other_trial; /* a revision of a version with another trial number */
};

struct version_index;

/* Looks up what is stored of the buffers' runs. Their results must be locked. */
struct version_index *version_index_load(PGconn *db, struct run_buffer *const *buffers,
                                         size_t count, struct error *err);
void version_index_free(struct version_index *index);

/* Call it for each run in turn. A new version takes its result's next arrival. */
struct entry version_index_add(struct version_index *index, const struct buffered_run *run,
                               bool replace);
#endif
