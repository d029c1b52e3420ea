/* Writes batches inside the caller's transaction. */
#ifndef STORE_INGEST_COMMIT_H
#define STORE_INGEST_COMMIT_H
#include "daemon/store/db.h"
#include "daemon/store/ingest/run_buffer.h"

/* Sets each source's tally and next state. After a rollback the same batches may be written again.
 */
bool commit_write(PGconn *db, struct batch *const *batches, size_t count,
                  struct error *err) MUST_CHECK;
#endif
