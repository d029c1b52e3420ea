/* Writes buffers inside the caller's transaction. */
#ifndef STORE_INGEST_COMMIT_H
#define STORE_INGEST_COMMIT_H
#include "daemon/store/db.h"
#include "daemon/store/ingest/run_buffer.h"

/* Sets each source's counts and next state. After a rollback the same buffers may be written again.
 */
bool commit_write(PGconn *db, struct run_buffer *const *buffers, size_t count,
                  struct error *err) MUST_CHECK;
#endif
