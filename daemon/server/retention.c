#include "daemon/server/retention.h"

#include "daemon/server/log.h"
#include "daemon/store/transcripts.h"

static const gint64 PAUSE = 10 * G_TIME_SPAN_MINUTE;

static bool expire(struct store *store, const json_t *config, struct error *err)
{
    PGconn *db = store_connect(store, err);
    bool expired = db && transcripts_expire(db, config, err);
    PQfinish(db);
    return expired;
}

void retention_run(struct background *background, struct store *store, struct server_stats *stats)
{
    struct server_config *config = NULL;
    g_autofree char *trouble = NULL;

    (void)stats;
    do {
        struct error err;
        background_take_config(background, &config);
        log_trouble(&trouble, "retention_failed",
                    expire(store, config->sections, &err) ? NULL : err.message);
    } while (background_wait(background, g_get_monotonic_time() + PAUSE, -1));
    server_config_unref(config);
}
