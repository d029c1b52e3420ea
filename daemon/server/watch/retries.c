#include "daemon/server/watch/retries.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "daemon/logs/record/write.h"
#include "daemon/server/log.h"
#include "daemon/store/watched.h"

enum whereabouts { TRIAL_PRESENT, TRIAL_MISSING, JOB_MISSING };

void retries_note(json_t *trials, const char *format, const char *path, const struct run *run)
{
    if (g_strcmp0(format, "harbor") != 0 || !run->id)
        return;

    g_autofree char *encoded = g_uri_escape_string(path, "/", TRUE);
    g_autoptr(GString) record = run->status == RUN_ERROR ? g_string_new(NULL) : NULL;
    struct run excluded = *run;
    excluded.status = RUN_EXCLUDED;
    excluded.reason = "Harbor deleted this ungraded trial to run it again";
    if (record)
        run_write_json(record, &excluded);
    json_array_append_new(trials, json_pack("{ss, ss, ss*}", "run_id", run->id, "path", encoded,
                                            "excluded_run", record ? record->str : NULL));
}

static bool is_gone(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

/* Moving or deleting a whole job is no retry: its errors must go on counting. */
static enum whereabouts locate(const char *path)
{
    g_autofree char *trial = g_path_get_dirname(path);
    g_autofree char *job = g_path_get_dirname(trial);
    g_autofree char *summary = g_build_filename(job, "result.json", NULL);

    if (!is_gone(trial))
        return TRIAL_PRESENT;
    return *stamp_of(summary).text ? TRIAL_MISSING : JOB_MISSING;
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

    enum whereabouts found = locate(path);
    bool retried = json_true_at(trial, "replaced") ||
                   (found == TRIAL_MISSING && json_object_get(missing_before, id));
    if (found == TRIAL_MISSING)
        json_object_set_new(missing, id, json_true());
    if (retried && !exclude(reader, path, json_text_at(trial, "excluded_run"), err))
        return false;
    return (!retried && found != JOB_MISSING) || watched_forget_trial(reader->db, id, err);
}

bool retries_review(const struct watch_reader *reader, json_t **missing, struct error *err)
{
    json_auto_t *trials = watched_ungraded_trials(reader->db, err);
    json_auto_t *missing_before = *missing;
    bool reviewed = trials != NULL;

    *missing = json_object();
    for (size_t i = 0; reviewed && i < json_array_size(trials); i++)
        reviewed = review_one(reader, json_array_get(trials, i), missing_before, *missing, err);
    return reviewed;
}
