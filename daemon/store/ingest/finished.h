/* Spares an ingest the reading of paths that have not changed since the last one. It is all or
 * nothing, because what one file of a tree gives can depend on any file that was read before it. */
#ifndef STORE_INGEST_FINISHED_H
#define STORE_INGEST_FINISHED_H
#include "daemon/store/db.h"
#include "daemon/store/ingest/ingest.h"

/* Borrows all but `found`, which the caller releases. */
struct finished_ingest {
    char *const *paths; /* NULL-ended */
    const struct ingest_options *options;
    json_t *found; /* what the store said before the reading */
};

/* Call it before the reading. */
bool finished_ingest_find(PGconn *db, struct finished_ingest *finished,
                          struct error *err) MUST_CHECK;

/* The receipt that a reading would give, if it would change nothing; otherwise NULL. */
struct receipt *finished_ingest_receipt(const struct finished_ingest *finished);

/* Call it once the reading is durable, and has filled options->inventory. */
bool finished_ingest_record(PGconn *db, const struct finished_ingest *finished,
                            const struct receipt *receipt, struct error *err) MUST_CHECK;
#endif
