#include "daemon/server/watch/deleted_logs.h"

#include <string.h>

#include "daemon/logs/record/fields/write.h"
#include "daemon/server/log.h"
#include "daemon/store/watched.h"

void deleted_logs_note(json_t *trials, const struct source *source, const char *path,
                       const struct run *run)
{
    if (!source->deleted_reason || !run->id)
        return;

    g_autofree char *encoded = g_uri_escape_string(path, "/", TRUE);
    g_autoptr(GString) record = run->status == RUN_ERROR ? g_string_new(NULL) : NULL;
    struct run excluded = *run;
    excluded.transcript = NULL;
    excluded.status = RUN_EXCLUDED;
    excluded.reason = source->deleted_reason;
    if (record)
        run_write_json(record, &excluded);
    json_array_append_new(trials, json_pack("{ss, ss, ss, ss*}", "run_id", run->id, "format",
                                            source->format, "path", encoded, "excluded_run",
                                            record ? record->str : NULL));
}

static bool exclude(const struct watch_reader *reader, const char *path, const char *record,
                    struct error *err)
{
    struct read_options *options = read_options_new();
    struct ingest *ingest = watch_reader_ingest(reader, options);
    bool stored =
        logs_read_buffer(path, record, strlen(record), options, ingest_sink(ingest), err) &&
        ingest_finish(ingest, err);

    if (stored) {
        server_stats_add_counts(reader->stats, &ingest_receipt(ingest)->counts);
        LOG(LOG_INFO, "trial_excluded", "{so}", "path", log_text(path));
    }
    ingest_free(ingest);
    read_options_free(options);
    return stored;
}

/* A trial must be missing at two scans in a row, because a job is not deleted all at once. */
static bool review_one(const struct watch_reader *reader, const json_t *trial,
                       const json_t *missing_before, json_t *missing, struct error *err)
{
    const char *id = json_text_at(trial, "run_id");
    g_autofree char *path = g_uri_unescape_string(json_text_at(trial, "path"), NULL);
    if (!tree_covers(reader->tree, path))
        return true;

    enum log_presence found = logs_locate(json_text_at(trial, "format"), path);
    bool retried = json_true_at(trial, "replaced") ||
                   (found == LOG_DELETED && json_object_get(missing_before, id));
    if (found == LOG_DELETED)
        json_object_set_new(missing, id, json_true());
    if (retried && !exclude(reader, path, json_text_at(trial, "excluded_run"), err))
        return false;
    return (!retried && found != LOG_GONE_WITH_JOB) || watched_forget_trial(reader->db, id, err);
}

bool deleted_logs_review(const struct watch_reader *reader, json_t **missing, struct error *err)
{
    json_auto_t *trials = watched_ungraded_trials(reader->db, err);
    json_auto_t *missing_before = *missing;
    bool reviewed = trials != NULL;

    *missing = json_object();
    for (size_t i = 0; reviewed && i < json_array_size(trials); i++)
        reviewed = review_one(reader, json_array_get(trials, i), missing_before, *missing, err);
    return reviewed;
}
