/* Withdrawing runs from the metrics, on the record. Ingests of what it touches wait meanwhile.
 *
 * An OUTCOME is {id, sources, runs, deleted, kept, results: [{agent, benchmark, runs, deleted}]}.
 * `runs` counts the versions of runs that were withdrawn or brought back, and `kept` those that
 * stay because another source sent them too. That of an annotator changes no run: it has
 * `annotator`, and `annotations` in all and for each result. Where votes came or went, `votes` and
 * `deleted_votes` count them. */
#ifndef STORE_RETRACTION_H
#define STORE_RETRACTION_H
#include "daemon/store/db.h"

/* Text is UTF-8, or NULL where it does not apply. */
struct retraction {
    const char *source; /* a name, digest, number, file or directory; NULL for a batch */
    const char *batch, *agent, *benchmark;
    const char *reason;
    bool purge;
    const char *annotator; /* in place of a source or a batch */
};

/* Both return an OUTCOME, or NULL on failure. A dry run changes nothing. */
json_t *retraction_make(PGconn *db, const struct retraction *retraction, bool dry_run,
                        struct error *err);
json_t *retraction_undo(PGconn *db, int64_t id, bool dry_run, struct error *err);

/* Rows of relix_store.retractions, oldest first, with a `state`: retracted, undone or purged. */
json_t *retraction_list(PGconn *db, struct error *err);
#endif
