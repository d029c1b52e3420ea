/* One connection to PostgreSQL, for one thread at a time. Statements are unnamed and locks last
 * one transaction, so that a pooler in transaction mode is harmless. A lost connection fails with
 * ERR_UNAVAILABLE and stays lost: close it and connect again. */
#ifndef STORE_DB_H
#define STORE_DB_H
#include <glib.h>
#include <libpq-fe.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

/* A statement's $n values as text; NULL is SQL's. */
struct db_args {
    int count;
    const char *const *values;
};
#define DB_ARGS(...) \
    ((struct db_args){G_N_ELEMENTS(((const char *[]){__VA_ARGS__})), (const char *[]){__VA_ARGS__}})
#define DB_NO_ARGS ((struct db_args){0})

/* An integer as text that lasts to the end of the caller's block. */
#define DB_INTEGER(number) db_integer_text((char[24]){0}, (number))
const char *db_integer_text(char text[static 24], int64_t number);

PGconn *db_connect(const char *conninfo, struct error *err);

/* Takes a result, NULL included. Returns it if it is a success, else clears it and explains. */
PGresult *db_checked(PGconn *db, PGresult *result, struct error *err);

/* Without args, sql may hold several statements. Each returns NULL or false on failure. */
PGresult *db_query(PGconn *db, const char *sql, struct db_args args, struct error *err);
bool db_run(PGconn *db, const char *sql, struct db_args args, struct error *err) MUST_CHECK;
/* The first cell as a new JSON value; JSON's null when it is NULL or there is no row. */
json_t *db_json(PGconn *db, const char *sql, struct db_args args, struct error *err);

/* Gives a binary result (see wire.h). The NULL-ended blobs, if any, follow args as binary values.
 */
PGresult *db_query_binary(PGconn *db, const char *sql, struct db_args args, GBytes *const *blobs,
                          struct error *err);
/* Reads what is left of a COPY or of a query that was only sent. */
bool db_await(PGconn *db, struct error *err) MUST_CHECK;

int64_t db_integer(const PGresult *result, int row, int column);

/* A durable, read-committed transaction. */
bool db_begin(PGconn *db, struct error *err) MUST_CHECK;
/* The same, but a statement that would wait long for a lock fails with ERR_LOCKED. */
bool db_begin_impatient(PGconn *db, struct error *err) MUST_CHECK;
/* The same as db_begin for work that can be done again, and so need not wait for the disk. */
bool db_begin_disposable(PGconn *db, struct error *err) MUST_CHECK;
/* A read-only transaction that sees one moment throughout. */
bool db_begin_reading(PGconn *db, struct error *err) MUST_CHECK;
/* Commits if the work succeeded, else rolls back and leaves err alone. True once committed. */
bool db_end(PGconn *db, bool succeeded, struct error *err);
#endif
