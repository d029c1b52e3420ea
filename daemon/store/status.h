/* How the store is doing, and when each site was last published. */
#ifndef STORE_STATUS_H
#define STORE_STATUS_H
#include "daemon/store/db.h"

/* The document of `relix status --json`. */
json_t *status_summary(PGconn *db, struct error *err);

/* Succeeds if the database answers and is no standby. */
bool status_ping(PGconn *db, struct error *err) MUST_CHECK;

/* Notes that this host published the snapshot to the directory or, if failure is not NULL, that it
 * could not. */
bool status_record_publish(PGconn *db, const char *directory, int64_t snapshot, const char *failure,
                           struct error *err) MUST_CHECK;
#endif
