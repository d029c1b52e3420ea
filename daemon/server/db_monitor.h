/* Keeps vitals.database_up_until true, and so lets the event loop answer without asking. */
#ifndef SERVER_DB_MONITOR_H
#define SERVER_DB_MONITOR_H
#include "daemon/server/background.h"

chore_body monitor_database;

/* Notes that the database has just answered. */
void monitor_mark_up(struct vitals *vitals);
#endif
