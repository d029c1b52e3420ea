/* How long transcripts and spans are kept. ingest/ stores them, and runs.h reads them. */
#ifndef STORE_TRANSCRIPTS_H
#define STORE_TRANSCRIPTS_H
#include "daemon/store/db.h"

/* Deletes those that have been stored for longer than the config's `transcript_days`, if it has
 * any. Call it outside a transaction. */
bool transcripts_expire(PGconn *db, const json_t *config, struct error *err) MUST_CHECK;
#endif
