#include "daemon/store/status.h"

#include "embedded.h"
#include "metrics/catalog.h"

/* A row whose cells are read by the names of their columns. */
struct row {
    const PGresult *rows;
    int number;
    struct arena *arena;
};

static int column(struct row row, const char *name)
{
    int found = PQfnumber(row.rows, name);
    g_assert(found >= 0);
    return found;
}

static const char *text_cell(struct row row, int at)
{
    return PQgetisnull(row.rows, row.number, at)
               ? NULL
               : arena_text(row.arena, PQgetvalue(row.rows, row.number, at));
}

#define NUMBER(member) .member = db_integer(row.rows, row.number, column(row, #member))
#define TEXT(member) .member = text_cell(row, column(row, #member))

static bool read_rows(PGconn *db, struct store_status *out, struct arena *arena, struct error *err)
{
    g_autoptr(PGresult) summary = db_query(db, sql_status_summary, DB_ARGS(formula_version), err);
    g_autoptr(PGresult) sites =
        summary ? db_query(db, sql_status_sites, DB_ARGS(DB_INTEGER(STATUS_MOST_SITES)), err)
                : NULL;
    if (!sites)
        return false;

    struct row row = {summary, 0, arena};
    *out = (struct store_status){
        NUMBER(runs),        NUMBER(pending_runs),     NUMBER(results),
        NUMBER(agents),      NUMBER(benchmarks),       NUMBER(sources),
        NUMBER(rejects),     NUMBER(rejects_last_day), TEXT(last_received_at),
        NUMBER(retractions), NUMBER(stale_results),    NUMBER(snapshot),
        TEXT(snapshot_at),   TEXT(last_published_at),  NUMBER(database_bytes)};
    for (row.rows = sites; row.number < PQntuples(sites); row.number++)
        out->sites[out->site_count++] =
            (struct site_status){TEXT(host),         TEXT(directory), NUMBER(snapshot),
                                 TEXT(published_at), TEXT(failed_at), TEXT(failure)};
    return true;
}

bool status_read(PGconn *db, struct store_status *out, struct arena *arena, struct error *err)
{
    return db_end(db, db_begin_reading(db, err) && read_rows(db, out, arena, err), err);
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
