#include "daemon/store/transcripts.h"

#include "daemon/base/config.h"
#include "embedded.h"

bool transcripts_expire(PGconn *db, const json_t *config, struct error *err)
{
    const json_t *setting = config_get(config, "store", "transcript_days");
    g_autofree char *days = setting ? json_to_text(setting) : NULL;

    while (days) {
        g_autoptr(PGresult) expired =
            db_query(db, sql_store_expire_transcripts, DB_ARGS(days), err);
        if (!expired || g_str_equal(PQcmdTuples(expired), "0"))
            return expired != NULL;
    }
    return true;
}
