/* Whether runs can be stored, asked of a database that answers. Neither check changes it. */
#ifndef STORE_INGEST_WRITE_CHECK_H
#define STORE_INGEST_WRITE_CHECK_H
#include "daemon/store/db.h"

/* Cheap enough to repeat for ever. False is only a reason for the full check. */
bool write_check_quick(PGconn *db);

/* Stores some made-up runs, and rolls them back. ERR_LOCKED says nothing either way. */
bool write_check_full(PGconn *db, struct error *err) MUST_CHECK;
#endif
