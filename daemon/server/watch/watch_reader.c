#include "daemon/server/watch/watch_reader.h"

#include <inttypes.h>

#include "daemon/server/log.h"
#include "daemon/server/watch/deleted_logs.h"
#include "daemon/server/watch/progress.h"
#include "daemon/store/ingest/ingest.h"
#include "daemon/store/watched.h"

enum { LOGGED_REJECTS = 10, REMEMBERED_NOTICES = 10000 };

/* Where a group's readings go. */
struct group_output {
    struct ingest *ingest;
    json_t *rows, *trials; /* for watched_record and watched_note_trials */
};

/* Stands between the reader and the ingest. It keeps each reject back until the next thing comes,
 * because only at the end does it show whether the last one merely says that the file is cut. */
struct file_sink {
    struct sink sink; /* first, so that the two share an address */
    struct sink *next;
    const struct watch_reader *reader;
    struct watch_item *item;
    json_t *row, *trials;
    struct reject held;          /* owns its text */
    const struct source *source; /* NULL until the reading has begun */
};

static void drop_held(struct file_sink *file_sink)
{
    g_free((char *)file_sink->held.field);
    g_free((char *)file_sink->held.message);
    file_sink->held = (struct reject){0};
}

static bool pass_held(struct file_sink *file_sink, struct error *err)
{
    if (background_is_stopping(file_sink->reader->background))
        return error_set(err, ERR_UNAVAILABLE, "the daemon is stopping");
    if (!file_sink->held.message)
        return true;
    bool passed = file_sink->next->reject(file_sink->next, &file_sink->held, err);
    drop_held(file_sink);
    return passed;
}

static bool on_begin(struct sink *sink, const struct source *source, struct error *err)
{
    struct file_sink *file_sink = (struct file_sink *)sink;
    file_sink->source = source;
    if (source->format && !source->companion)
        progress_note_start(file_sink->row, file_sink->item->file);
    return file_sink->next->begin(file_sink->next, source, err);
}

static bool on_run(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    struct file_sink *file_sink = (struct file_sink *)sink;
    deleted_logs_note(file_sink->trials, file_sink->source, file_sink->item->file->path, run);
    return pass_held(file_sink, err) && file_sink->next->run(file_sink->next, run, line, err);
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    struct file_sink *file_sink = (struct file_sink *)sink;
    if (!pass_held(file_sink, err))
        return false;
    file_sink->held = *reject;
    file_sink->held.field = g_strdup(reject->field);
    file_sink->held.message = g_strdup(reject->message);
    return true;
}

static bool on_spans(struct sink *sink, const struct span_group *group, struct error *err)
{
    struct file_sink *file_sink = (struct file_sink *)sink;
    return pass_held(file_sink, err) && file_sink->next->spans(file_sink->next, group, err);
}

static void on_notice(struct sink *sink, const char *text)
{
    struct file_sink *file_sink = (struct file_sink *)sink;
    file_sink->next->notice(file_sink->next, text);
}

static bool on_end(struct sink *sink, const struct source *source, struct error *err)
{
    struct file_sink *file_sink = (struct file_sink *)sink;

    if (source->cut_short && file_sink->item->patient && !source->resume.offset) {
        file_sink->item->result = WATCH_UNFINISHED;
        drop_held(file_sink);
    }
    progress_note_end(file_sink->row, file_sink->item->file, source->resume, sink->inventory);
    return pass_held(file_sink, err) && file_sink->next->end(file_sink->next, source, err);
}

static void note_unreadable(struct watch_item *item, const struct error *why)
{
    item->result = WATCH_FAILED;
    if (!item->file->failed)
        LOG(LOG_WARNING, "watch_failed", "{so, ss}", "file", log_text(item->file->path), "message",
            why->message);
}

/* Fails only when the runs cannot be stored. */
static bool read_file(const struct watch_reader *reader, struct watch_item *item,
                      const struct progress *progress, const struct group_output *output,
                      struct error *err)
{
    const struct watched_file *file = item->file;
    g_auto(Inventory) inventory = inventory_new();
    struct file_sink file_sink = {{on_begin, on_run, on_reject, on_notice, on_end,
                                   .inventory = &inventory, .spans = on_spans},
                                  ingest_sink(output->ingest),
                                  reader,
                                  item,
                                  progress->row,
                                  output->trials};
    bool read =
        logs_read_growing(file->path, progress->from, file->root->options, &file_sink.sink, err);

    drop_held(&file_sink);
    reader->stats->files_read++;
    if (!read && !file_sink.source)
        note_unreadable(item, err);
    return read || !file_sink.source;
}

static bool read_item(const struct watch_reader *reader, struct watch_item *item,
                      const json_t *known, const struct group_output *output, struct error *err)
{
    gint64 started = g_get_monotonic_time();
    struct progress progress;
    bool stored = true;

    item->result = WATCH_DONE;
    bool judged = progress_judge(item->file, known, &progress, err);
    gint64 judged_at = g_get_monotonic_time();
    if (!judged)
        note_unreadable(item, err);
    else if (progress.change == FILE_TO_READ)
        stored = read_file(reader, item, &progress, output, err);
    if (item->result == WATCH_DONE && progress.change != FILE_UNCHANGED)
        json_array_append(output->rows, progress.row);
    progress_update_tree(progress.row, reader->tree, item->file);
    item->overhead =
        (progress_can_resume(progress.row) ? judged_at : g_get_monotonic_time()) - started;
    json_decref(progress.row);
    return stored;
}

static json_t *claim(PGconn *db, const struct watch_item *items, size_t count, struct error *err)
{
    json_auto_t *files = json_object();
    for (size_t i = 0; i < count; i++) {
        g_autofree char *key = progress_key(items[i].file);
        json_object_set_new(files, key, json_sprintf("%" PRIu64, items[i].file->stamp.inode));
    }
    return watched_claim(db, files, err);
}

static void report(const struct receipt *receipt, const char *place,
                   const struct watch_reader *reader)
{
    const struct ingest_counts *counts = &receipt->counts;
    size_t i;
    json_t *entry;

    server_stats_add_counts(reader->stats, counts);
    if (json_object_size(reader->notices) > REMEMBERED_NOTICES)
        json_object_clear(reader->notices);
    json_array_foreach (receipt->notices, i, entry) {
        if (!json_object_get(reader->notices, json_string_value(entry)))
            LOG(LOG_WARNING, "notice", "{so, sO}", "path", log_text(place), "message", entry);
        json_object_set_new(reader->notices, json_string_value(entry), json_true());
    }
    for (i = 0; i < MIN(json_array_size(receipt->rejects), LOGGED_REJECTS); i++) {
        entry = json_array_get(receipt->rejects, i);
        LOG(LOG_WARNING, "rejected", "{sO, sO, sO}", "source", json_object_get(entry, "source"),
            "line", json_object_get(entry, "line"), "message", json_object_get(entry, "message"));
    }
    if (counts->accepted || counts->duplicates || counts->revised || counts->rejected)
        LOG(LOG_INFO, "read", "{so, sI, sI, sI, sI, sI}", "path", log_text(place), "files",
            (json_int_t)receipt->sources, "accepted", (json_int_t)counts->accepted, "duplicates",
            (json_int_t)counts->duplicates, "revised", (json_int_t)counts->revised, "rejected",
            (json_int_t)counts->rejected);
}

static bool read_claimed(const struct watch_reader *reader, struct watch_item *items, size_t count,
                         const struct group_output *output, struct error *err)
{
    json_auto_t *claimed = claim(reader->db, items, count, err);
    bool stored = claimed != NULL;

    for (size_t i = 0; stored && i < count; i++) {
        g_autofree char *key = progress_key(items[i].file);
        const json_t *known = json_object_get(claimed, key);
        items[i].result = WATCH_TAKEN;
        stored = !known || read_item(reader, &items[i], known, output, err);
    }
    if (!stored || !ingest_finish(output->ingest, err))
        return false;
    report(ingest_receipt(output->ingest), count == 1 ? items->file->path : items->file->root->path,
           reader);
    return true;
}

struct ingest *watch_reader_ingest(const struct watch_reader *reader,
                                   const struct read_options *options)
{
    g_autofree char *sender = g_strconcat("watch@", g_get_host_name(), NULL);
    return ingest_new(reader->committer, &(struct ingest_options){options, sender});
}

/* The runs go through the committer's connection, while this one holds the claims. A crash between
 * the two commits costs a second reading, whose runs are duplicates. */
bool watch_reader_read(const struct watch_reader *reader, struct watch_item *items, size_t count,
                       struct error *err)
{
    PGconn *db = reader->db;
    json_auto_t *rows = json_array();
    json_auto_t *trials = json_array();
    struct group_output output = {watch_reader_ingest(reader, items->file->root->options), rows,
                                  trials};
    bool read = db_begin(db, err) && read_claimed(reader, items, count, &output, err);

    ingest_free(output.ingest);
    return db_end(db, read && watched_record(db, rows, err) && watched_note_trials(db, trials, err),
                  err);
}
