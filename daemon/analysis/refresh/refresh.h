/* Brings the stored metrics up to date. Any number of processes may do so on one database: each
 * piece of work is claimed with a lock that ends with its transaction, or with its holder.
 * A refresher belongs to one thread at a time, and spreads its work over more. */
#ifndef ANALYSIS_REFRESH_REFRESH_H
#define ANALYSIS_REFRESH_REFRESH_H
#include "daemon/store/store.h"

struct refresher;

/* Borrows the store, and a connection that must be in no transaction during a refresh. It replaces
 * that one after a failure, and opens more when it needs them. */
struct refresher *refresher_new(struct store *store, PGconn **db);
void refresher_free(struct refresher *refresher);

enum refresh_patience {
    REFRESH_WAIT, /* for work that others have claimed: all that was stored before is then in */
    REFRESH_SKIP, /* leave such work to them, as a daemon does */
};

struct refresh_outcome {
    size_t samples, assessments, boards; /* made by this call */
    bool made_snapshot;
    int64_t snapshot;        /* the latest, whoever made it; 0 when there is none yet */
    int64_t builds_revision; /* differs once any build or event has changed, whoever changed it */
};

/* Recomputes what is stale, makes a snapshot if anything changed, and thins the old ones. Then it
 * brings builds and events up to date. With nothing stale it costs a few small queries. */
bool refresh(struct refresher *refresher, enum refresh_patience patience,
             struct refresh_outcome *outcome, struct error *err) MUST_CHECK;

/* Only as much as benchmark_samples_load() needs. A NULL benchmark means all. It waits. */
bool refresh_samples(struct refresher *refresher, const char *benchmark,
                     struct error *err) MUST_CHECK;
/* Only the ratings by votes. It waits. */
bool refresh_ratings(struct refresher *refresher, struct error *err) MUST_CHECK;
#endif
