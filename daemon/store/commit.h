/* Writes batches inside the caller's transaction. */
#ifndef STORE_COMMIT_H
#define STORE_COMMIT_H
#include "daemon/store/batch.h"
#include "daemon/store/db.h"

/* Sets each source's tally and next state. After a rollback the same batches may be written again.
 */
bool commit_write(PGconn *db, struct batch *const *batches, size_t count,
                  struct error *err) MUST_CHECK;
#endif
