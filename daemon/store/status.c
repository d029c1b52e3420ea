#include "daemon/store/status.h"

#include "embedded.h"

json_t *status_summary(PGconn *db, struct error *err)
{
    json_auto_t *summary =
        db_begin_reading(db, err) ? db_json(db, sql_status_summary, DB_NO_ARGS, err) : NULL;
    return db_end(db, summary != NULL, err) ? json_incref(summary) : NULL;
}

bool status_ping(PGconn *db, struct error *err)
{
    json_auto_t *writable = db_json(db, sql_status_ping, DB_NO_ARGS, err);
    if (json_is_false(writable))
        return error_set(err, ERR_UNAVAILABLE, "PostgreSQL: the server is a read-only standby");
    return writable != NULL;
}

bool status_record_publish(PGconn *db, const char *directory, int64_t snapshot, const char *failure,
                           struct error *err)
{
    g_autofree char *absolute = g_canonicalize_filename(directory, NULL);
    g_autofree char *shown = g_utf8_make_valid(absolute, -1);
    const char *host = g_get_host_name();

    if (failure)
        return db_run(db, sql_status_record_failure, DB_ARGS(host, shown, failure), err);
    return db_run(db, sql_status_record_publish, DB_ARGS(host, shown, DB_INTEGER(snapshot)), err);
}
