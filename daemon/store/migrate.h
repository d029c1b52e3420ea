/* Brings a database up to this program's schema. */
#ifndef STORE_MIGRATE_H
#define STORE_MIGRATE_H
#include "daemon/store/db.h"

/* Applies, in one transaction and under a lock, the numbered migrations that the database lacks,
 * and then sql/functions, sql/views and, in a distributed store, sql/shards again; so a change to
 * those needs a new migration number. Writes the metric catalogue whenever it differs. Refuses a
 * database that a newer relix has migrated. */
bool migrate(PGconn *db, struct error *err) MUST_CHECK;

/* Runs the files of a folder of definitions, such as "sql/views/", in the caller's transaction.
 * Citus does not repeat them on its workers. */
bool migrate_define(PGconn *db, const char *folder, struct error *err) MUST_CHECK;

bool migrate_is_distributed(PGconn *db, bool *is_distributed, struct error *err) MUST_CHECK;

/* Whether the server's version and the database's encoding will do. migrate() checks this too. */
bool migrate_check_server(PGconn *db, struct error *err) MUST_CHECK;
#endif
