#include "daemon/store/ingest/write_check.h"

#include "daemon/store/ingest/ingest.h"
#include "embedded.h"

enum { MADE_UP_RUNS = 500 }; /* more than fit in the free part of a table's pages */

bool write_check_quick(PGconn *db)
{
    struct error unused;
    json_auto_t *sound = db_json(db, sql_store_write_check, DB_NO_ARGS, &unused);
    return json_is_true(sound);
}

static bool store_made_up_runs(struct committer *committer, struct error *err)
{
    g_autoptr(GString) log = g_string_new(NULL);
    g_autofree char *name = g_uuid_string_random();
    struct read_options *options = read_options_new();
    struct ingest *ingest = ingest_new(committer, &(struct ingest_options){options});

    for (int i = 0; i < MADE_UP_RUNS; i++)
        g_string_append_printf(
            log, "{\"agent\":\"%s\",\"benchmark\":\"%s\",\"task\":\"%d\",\"success\":true}\n", name,
            name, i);
    bool stored = logs_read_buffer(name, log->str, log->len, options, ingest_sink(ingest), err) &&
                  ingest_finish(ingest, err);
    ingest_free(ingest);
    read_options_free(options);
    return stored;
}

bool write_check_full(PGconn *db, struct error *err)
{
    bool stored = db_begin_impatient(db, err);
    if (stored) {
        struct committer *committer = committer_start_dry_run(db);
        stored = store_made_up_runs(committer, err);
        committer_stop(committer);
    }
    db_end(db, false, NULL);
    return stored;
}
