/* A query whose rows are too many to hold. */
#ifndef STORE_EACH_ROW_H
#define STORE_EACH_ROW_H
#include "daemon/store/db.h"

/* Gets a binary result (see wire.h) of one row, which lives for the call alone. */
typedef bool row_visitor(const PGresult *row, void *context, struct error *err);

/* The connection is busy meanwhile. When the visitor returns false, so does this, and the
 * connection is of no further use. */
bool db_each_row(PGconn *db, const char *sql, struct db_args args, row_visitor *visit,
                 void *context, struct error *err) MUST_CHECK;
#endif
