#include "daemon/store/db.h"

#include <inttypes.h>
#include <string.h>

#include "daemon/store/address.h"
#include "embedded.h"

const char *db_integer_text(char text[static 24], int64_t number)
{
    snprintf(text, 24, "%" PRId64, number);
    return text;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

static bool fail_with_first_line(enum error_kind kind, const char *message, struct error *err)
{
    return error_set(err, kind, "PostgreSQL: %.*s", (int)strcspn(message, "\n"), message);
}

PGconn *db_connect(const char *conninfo, struct error *err)
{
    /* What stands before dbname is a default that conninfo can change. The time-outs let go of a
     * server that vanished without closing the connection. */
    const char *keys[] = {
        "connect_timeout",           "keepalives_idle", "keepalives_interval", "tcp_user_timeout",
        "fallback_application_name", "dbname",          "client_encoding",     NULL};
    const char *values[] = {"5", "10", "5", "30000", "relix", conninfo, "UTF8", NULL};
    PGconn *db = PQconnectdbParams(keys, values, 1);

    PQsetNoticeProcessor(db, ignore_notice, NULL);
    if (PQstatus(db) == CONNECTION_OK)
        PQclear(PQexec(db, sql_store_prepare_session)); /* not every system has it */
    if (PQstatus(db) != CONNECTION_OK) {
        fail_with_first_line(ERR_UNAVAILABLE, PQerrorMessage(db), err);
        PQfinish(db);
        return NULL;
    }
    return db;
}

#define READ_ONLY "25006"

/* Connection trouble, a deadlock, no disk or memory, a shutdown, failed I/O, a standby after a
 * failover. */
static bool may_pass(const char *sqlstate)
{
    static const char *const classes[] = {"08", "40", "53", "57", "58030", READ_ONLY};
    for (size_t i = 0; sqlstate && i < G_N_ELEMENTS(classes); i++) {
        if (g_str_has_prefix(sqlstate, classes[i]))
            return true;
    }
    return !sqlstate;
}

/* Citus calls it an internal error when a worker vanishes in mid-query. */
static bool lost_worker(const char *sqlstate, const char *raised_in)
{
    static const char *const files[] = {"remote_commands.c", "remote_transaction.c",
                                        "placement_connection.c", "adaptive_executor.c", NULL};
    return g_strcmp0(sqlstate, "XX000") == 0 && raised_in && g_strv_contains(files, raised_in);
}

static enum error_kind kind_of(const char *sqlstate, const char *raised_in)
{
    if (g_strcmp0(sqlstate, "55P03") == 0)
        return ERR_LOCKED;
    return may_pass(sqlstate) || lost_worker(sqlstate, raised_in) ? ERR_UNAVAILABLE : ERR_DATABASE;
}

PGresult *db_checked(PGconn *db, PGresult *result, struct error *err)
{
    ExecStatusType status = PQresultStatus(result);
    if (status != PGRES_FATAL_ERROR && status != PGRES_BAD_RESPONSE)
        return result;

    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    fail_with_first_line(kind_of(sqlstate, PQresultErrorField(result, PG_DIAG_SOURCE_FILE)),
                         message ? message : PQerrorMessage(db), err);
    if (strstr(err->message, ".so: undefined symbol"))
        error_set(err, err->kind, "%s; PostgreSQL was upgraded while it ran, so restart it",
                  err->message);
    if (g_strcmp0(sqlstate, READ_ONLY) == 0 && address_is_replica(db))
        error_set(err, err->kind, "%s; this server is a replica, so name the primary",
                  err->message);
    PQclear(result);
    return NULL;
}

PGresult *db_query(PGconn *db, const char *sql, struct db_args args, struct error *err)
{
    if (args.count == 0)
        return db_checked(db, PQexec(db, sql), err);
    return db_checked(db, PQexecParams(db, sql, args.count, NULL, args.values, NULL, NULL, 0), err);
}

bool db_run(PGconn *db, const char *sql, struct db_args args, struct error *err)
{
    g_autoptr(PGresult) result = db_query(db, sql, args, err);
    return result != NULL;
}

json_t *db_json(PGconn *db, const char *sql, struct db_args args, struct error *err)
{
    g_autoptr(PGresult) result = db_query(db, sql, args, err);
    if (!result)
        return NULL;
    if (PQntuples(result) == 0 || PQgetisnull(result, 0, 0))
        return json_null();

    json_error_t why;
    json_t *value = json_loads(PQgetvalue(result, 0, 0), JSON_DECODE_ANY, &why);
    if (!value)
        error_set(err, ERR_DATABASE, "PostgreSQL returned unreadable JSON: %s", why.text);
    return value;
}

PGresult *db_query_binary(PGconn *db, const char *sql, struct db_args args, GBytes *const *blobs,
                          struct error *err)
{
    enum { MOST_VALUES = 16 };
    const char *values[MOST_VALUES];
    int sizes[MOST_VALUES] = {0}, binary[MOST_VALUES] = {0}, count = 0;

    for (; count < args.count; count++)
        values[count] = args.values[count];
    for (; blobs && *blobs; blobs++, count++) {
        values[count] = g_bytes_get_data(*blobs, NULL);
        sizes[count] = (int)g_bytes_get_size(*blobs);
        binary[count] = 1;
    }
    return db_checked(db, PQexecParams(db, sql, count, NULL, values, sizes, binary, 1), err);
}

bool db_await(PGconn *db, struct error *err)
{
    bool succeeded = true;
    for (PGresult *result; PQstatus(db) == CONNECTION_OK && (result = PQgetResult(db));) {
        if (succeeded)
            succeeded = (result = db_checked(db, result, err)) != NULL;
        PQclear(result);
    }
    if (succeeded && PQstatus(db) != CONNECTION_OK)
        return error_set(err, ERR_UNAVAILABLE, "PostgreSQL: the connection was lost");
    return succeeded;
}

int64_t db_integer(const PGresult *result, int row, int column)
{
    return g_ascii_strtoll(PQgetvalue(result, row, column), NULL, 10);
}

bool db_begin(PGconn *db, struct error *err)
{
    return db_run(db, sql_store_begin, DB_NO_ARGS, err);
}

bool db_begin_impatient(PGconn *db, struct error *err)
{
    g_autofree char *sql = g_strconcat(sql_store_begin, sql_store_limit_lock_wait, NULL);
    return db_run(db, sql, DB_NO_ARGS, err);
}

bool db_begin_disposable(PGconn *db, struct error *err)
{
    return db_run(db, sql_store_begin_disposable, DB_NO_ARGS, err);
}

bool db_begin_reading(PGconn *db, struct error *err)
{
    return db_run(db, sql_store_begin_reading, DB_NO_ARGS, err);
}

bool db_end(PGconn *db, bool succeeded, struct error *err)
{
    if (!succeeded) {
        PQclear(PQexec(db, "ROLLBACK"));
        return false;
    }
    g_autoptr(PGresult) result = db_query(db, "COMMIT", DB_NO_ARGS, err);
    if (result && strcmp(PQcmdStatus(result), "COMMIT") != 0)
        return error_set(err, ERR_DATABASE, "PostgreSQL rolled the transaction back");
    return result != NULL;
}
