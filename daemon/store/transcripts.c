#include "daemon/store/transcripts.h"

#include "daemon/base/config.h"
#include "embedded.h"

/* Each statement takes a bounded share. */
static bool expire_all(PGconn *db, const char *sql, const char *days, struct error *err)
{
    for (;;) {
        g_autoptr(PGresult) expired = db_query(db, sql, DB_ARGS(days), err);
        if (!expired || g_str_equal(PQcmdTuples(expired), "0"))
            return expired != NULL;
    }
}

bool transcripts_expire(PGconn *db, const json_t *config, struct error *err)
{
    const json_t *setting = config_get(config, "store", "transcript_days");
    g_autofree char *days = setting ? json_to_text(setting) : NULL;

    return (!days || expire_all(db, sql_store_expire_transcripts, days, err)) &&
           expire_all(db, sql_spans_expire, days, err);
}
