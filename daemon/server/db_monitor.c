#include "daemon/server/db_monitor.h"

#include "daemon/server/log.h"
#include "daemon/store/ingest/write_check.h"
#include "daemon/store/status.h"

static const gint64 PAUSE_WHILE_UP = G_TIME_SPAN_SECOND;
static const gint64 PAUSE_WHILE_DOWN = G_TIME_SPAN_SECOND / 4;
static const gint64 PAUSE_BETWEEN_WRITE_CHECKS = 5 * G_TIME_SPAN_SECOND;
static const gint64 LONGEST_SILENCE = 10 * G_TIME_SPAN_SECOND;

void db_monitor_mark_up(struct server_stats *stats)
{
    stats->database_up_until = g_get_monotonic_time() + LONGEST_SILENCE;
}

/* A lost connection counts as down first, because connecting again can take long. */
static bool ping(struct store *store, PGconn **db, struct error *err)
{
    if (store_is_outdated(store)) {
        log_event(LOG_WARNING, "database_upgraded", NULL);
        g_clear_pointer(db, PQfinish);
    }
    if (!*db)
        *db = store_connect(store, err);
    if (*db && status_ping(*db, err))
        return true;
    g_clear_pointer(db, PQfinish);
    return false;
}

struct write_checks {
    gint64 due;
    char *trouble;
};

static void check_writing(struct write_checks *checks, PGconn *db, struct server_stats *stats)
{
    bool in_doubt = atomic_exchange(&stats->store_failed, false) || stats->cannot_store;
    struct error err;

    if (!in_doubt && g_get_monotonic_time() >= checks->due) {
        checks->due = g_get_monotonic_time() + PAUSE_BETWEEN_WRITE_CHECKS;
        in_doubt = !write_check_quick(db);
    }
    if (!in_doubt)
        return;
    bool stored = write_check_full(db, &err);
    if (!stored && (err.kind == ERR_LOCKED || PQstatus(db) != CONNECTION_OK))
        return;
    if (stored && checks->trouble)
        log_event(LOG_INFO, "database_writable", NULL);
    log_trouble(&checks->trouble, "database_unwritable", stored ? NULL : err.message);
    stats->cannot_store = !stored;
}

void db_monitor_run(struct background *background, struct store *store, struct server_stats *stats)
{
    g_autofree char *trouble = NULL;
    struct write_checks checks = {0};
    PGconn *db = NULL;
    gint64 pause;

    do {
        struct error err;
        bool was_connected = db != NULL, up = ping(store, &db, &err);
        if (up && trouble)
            log_event(LOG_INFO, "database_up", NULL);
        log_trouble(&trouble, "database_down", up ? NULL : err.message);
        if (up)
            db_monitor_mark_up(stats);
        else
            stats->database_up_until = 0;
        if (up)
            check_writing(&checks, db, stats);
        pause = up ? PAUSE_WHILE_UP : was_connected ? 0 : PAUSE_WHILE_DOWN;
    } while (background_wait(background, g_get_monotonic_time() + pause, PQsocket(db)));
    PQfinish(db);
    g_free(checks.trouble);
}
