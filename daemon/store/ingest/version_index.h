/* The versions, stored or just written, of the runs in one commit: it tells a new run from a
 * duplicate and from a revision. It lives inside the commit's transaction, on its thread. */
#ifndef STORE_INGEST_VERSION_INDEX_H
#define STORE_INGEST_VERSION_INDEX_H
#include "daemon/store/ingest/commit_steps.h"

enum entry_kind { ENTRY_NEW, ENTRY_DUPLICATE, ENTRY_REVISION };

struct entry {
    enum entry_kind kind;
    int64_t arrival; /* of the row to write, or of the one that a duplicate repeats */
    int32_t precedence;
    /* That withdraws a duplicate's version, or all the earlier versions of a revision; or 0. */
    int32_t retraction;
    int64_t displaced; /* the arrival of the version that a revision may take over from, or 0 */
    bool other_trial;  /* a revision of a version with another trial number */
    bool lacks_own_details; /* a duplicate of a version that has those of its format-1 result */
};

struct version_index;

/* Looks up what is stored of the commit's runs. Their results must be locked. */
struct version_index *version_index_load(const struct commit *commit, struct error *err);
void version_index_free(struct version_index *index);

/* Call it for each run in turn. A new version takes its result's next arrival. */
struct entry version_index_add(struct version_index *index, const struct buffered_run *run,
                               bool replace);
/* After the last: counts into their sources the runs that came only as a superseded version. */
void version_index_count_superseded(const struct version_index *index);
#endif
