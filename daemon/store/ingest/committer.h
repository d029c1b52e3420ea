/* A thread with its own connection that commits buffers in the order they come. Those that wait
 * while it is busy share its next transaction. Any thread may submit. */
#ifndef STORE_INGEST_COMMITTER_H
#define STORE_INGEST_COMMITTER_H
#include "daemon/store/ingest/run_buffer.h"
#include "daemon/store/store.h"

struct committer;

/* Called on the committer's thread, so it must not block. failure is NULL once the buffer is
 * durable. After a failure the buffer may or may not be stored; sending it again is safe. */
typedef void commit_done(const struct ingest_counts *counts, const struct error *failure,
                         void *context);

/* Connects at once, and again whenever a buffer finds that there is no connection. */
struct committer *committer_start(struct store *store);
/* The same for many senders. A buffer whose result another transaction has locked is put aside, so
 * that the others go on. Once the lock has lasted, more large buffers for it fail at once with
 * ERR_LOCKED. */
struct committer *committer_start_shared(struct store *store);
/* Writes into the caller's open transaction and commits nothing. The caller leaves db alone until
 * the committer has stopped. */
struct committer *committer_start_dry_run(PGconn *db);
/* Finishes what was submitted first. */
void committer_stop(struct committer *committer);

/* Takes the buffer. A source's next buffer may be submitted only once this one is done. */
void committer_submit(struct committer *committer, struct run_buffer *buffer, commit_done *done,
                      void *context);

/* A transaction on another connection, for the calling thread, which may stay open while buffers
 * are committed. In a dry run it is the caller's own, to be used only while no buffer is under way.
 */
PGconn *committer_begin_beside(struct committer *committer, struct error *err);
/* As db_end, and takes the connection back. */
bool committer_end_beside(struct committer *committer, PGconn *db, bool succeeded,
                          struct error *err);
#endif
