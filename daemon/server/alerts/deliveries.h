/* Which events each receiver has been told of. The database keeps it, for all daemons. */
#ifndef SERVER_ALERTS_DELIVERIES_H
#define SERVER_ALERTS_DELIVERIES_H
#include "daemon/server/alerts/receivers.h"
#include "daemon/store/db.h"

/* One that is new to the database is owed the events from `age` microseconds ago on. */
bool deliveries_add_receiver(PGconn *db, const struct receiver *receiver, gint64 age,
                             struct error *err) MUST_CHECK;

struct owed_events {
    int64_t count;
    int64_t next; /* the number of the one to send; 0 if none is due, or another daemon is at it */
};
/* In a transaction, which then holds the receiver against other daemons. */
bool deliveries_claim(PGconn *db, const struct receiver *receiver, struct owed_events *owed,
                      struct error *err) MUST_CHECK;
/* In the same one. failure is NULL if it was delivered; else it is due again later. */
bool deliveries_record(PGconn *db, const struct receiver *receiver, int64_t event,
                       const char *failure, struct error *err) MUST_CHECK;
#endif
