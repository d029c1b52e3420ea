#include "daemon/store/each_row.h"

bool db_each_row(PGconn *db, const char *sql, struct db_args args, row_visitor *visit,
                 void *context, struct error *err)
{
    PGresult *row;

    /* A failure to send shows when the results are read. */
    PQsendQueryParams(db, sql, args.count, NULL, args.values, NULL, NULL, 1);
    PQsetSingleRowMode(db);
    while (PQresultStatus(row = PQgetResult(db)) == PGRES_SINGLE_TUPLE) {
        bool goes_on = visit(row, context, err);
        PQclear(row);
        if (!goes_on)
            return false;
    }
    g_autoptr(PGresult) end = db_checked(db, row, err);
    struct error after_failure;
    return db_await(db, end ? err : &after_failure) && end;
}
