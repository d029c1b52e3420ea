/* Keeps database_up_until and cannot_store in the server's stats true, and so lets the event loop
 * answer without asking. */
#ifndef SERVER_DB_MONITOR_H
#define SERVER_DB_MONITOR_H
#include "daemon/server/background.h"

background_body db_monitor_run;

/* Notes that the database has just answered. */
void db_monitor_mark_up(struct server_stats *stats);
#endif
