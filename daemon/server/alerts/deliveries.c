#include "daemon/server/alerts/deliveries.h"

#include "embedded.h"

bool deliveries_add_receiver(PGconn *db, const struct receiver *receiver, gint64 age,
                             struct error *err)
{
    return db_run(db, sql_alerts_add_receiver, DB_ARGS(receiver->name, DB_INTEGER(age)), err);
}

/* The claim is a statement of its own, so that the next sees what its last holder committed. */
bool deliveries_claim(PGconn *db, const struct receiver *receiver, struct owed_events *owed,
                      struct error *err)
{
    json_auto_t *names = json_texts(receiver->benchmarks);
    g_autofree char *benchmarks = json_to_text(names);
    json_auto_t *claimed = db_json(db, sql_alerts_claim, DB_ARGS(receiver->name), err);
    g_autoptr(PGresult) row =
        claimed
            ? db_query(db, sql_alerts_owed,
                       DB_ARGS(receiver->name, benchmarks, receiver->only_worse ? "t" : "f"), err)
            : NULL;

    if (row)
        *owed = (struct owed_events){db_integer(row, 0, 0),
                                     json_is_true(claimed) ? db_integer(row, 0, 1) : 0};
    return row != NULL;
}

bool deliveries_record(PGconn *db, const struct receiver *receiver, int64_t event,
                       const char *failure, struct error *err)
{
    return db_run(db, sql_alerts_record, DB_ARGS(receiver->name, DB_INTEGER(event), failure), err);
}
