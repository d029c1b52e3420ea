#include <inttypes.h>

#include "daemon/store/ingest/version_index.h"
#include "embedded.h"

enum { BOOKKEEPING_COLUMNS = 10, COPY_CHUNK_BYTES = 256 * 1024, KEY_BYTES = 48 };

/* The versions of one result that one source sent again. */
struct repeats {
    int64_t source_id;
    int32_t result_id;
    GString *spans;     /* those that are complete, as text: "[1,5),[7,8)," */
    int64_t first, end; /* the last span */
};

struct copying {
    struct commit *commit;
    const struct run_buffer *buffer;
    GString *rows;
    GHashTable *repeats; /* by source and result */
    json_t *details;     /* the rows in commit.done, by result and id */
};

static void free_repeats(void *item)
{
    g_string_free(((struct repeats *)item)->spans, TRUE);
    g_free(item);
}

static guint hash_repeats(const void *item)
{
    const struct repeats *repeats = item;
    return (guint)repeats->source_id * 8191 + (guint)repeats->result_id;
}

static gboolean same_repeats(const void *one, const void *other)
{
    const struct repeats *a = one, *b = other;
    return a->source_id == b->source_id && a->result_id == b->result_id;
}

static void end_span(struct repeats *repeats, const char *after)
{
    g_string_append_printf(repeats->spans, "[%" PRId64 ",%" PRId64 ")%s", repeats->first,
                           repeats->end, after);
}

static void note_repeat(struct copying *copying, const struct buffered_run *run, int64_t arrival)
{
    struct repeats key = {run->source->next.id, run->result->locked->id, NULL, arrival, arrival};
    struct repeats *repeats = g_hash_table_lookup(copying->repeats, &key);

    if (!repeats) {
        key.spans = g_string_new("{");
        g_hash_table_add(copying->repeats, repeats = g_memdup2(&key, sizeof key));
    }
    if (repeats->end != arrival) {
        end_span(repeats, ",");
        repeats->first = arrival;
    }
    repeats->end = arrival + 1;
}

static void describe_repeats(void *item, void *unused, void *done)
{
    struct repeats *repeats = item;

    (void)unused;
    end_span(repeats, "}");
    json_array_append_new(json_array_at(done, "repeats"),
                          json_pack("{sI, si, ss}", "source_id", (json_int_t)repeats->source_id,
                                    "result_id", repeats->result_id, "arrivals",
                                    repeats->spans->str));
}

/* Returns the row of the run's details, which close_ingest stores unless it has them. */
static json_t *note_details(struct copying *copying, const struct buffered_run *run)
{
    json_int_t id = run->details->id;
    int result_id = run->result->locked->id;
    char key[KEY_BYTES];

    snprintf(key, sizeof key, "%d %lld", result_id, id);
    if (!json_object_get(copying->details, key)) {
        json_t *row = json_pack("{si, sI, ss, sb}", "result_id", result_id, "id", id, "details",
                                run->details->text, "is_shared", !copying->buffer->is_limited);
        json_object_set_new(copying->details, key, row);
        json_array_append(json_array_at(copying->commit->done, "details"), row);
    }
    return json_object_get(copying->details, key);
}

/* Adds to a list an object that names one version of the run, and returns it. */
static json_t *list_version(json_t *list, const struct copying *copying,
                            const struct buffered_run *run, int64_t arrival)
{
    json_t *version = run_buffer_key(copying->buffer, run);

    json_object_set_new(version, "result_id", json_integer(run->result->locked->id));
    json_object_set_new(version, "arrival", json_integer(arrival));
    json_array_append_new(list, version);
    return version;
}

/* A withdrawn version is not vouched for, or it would return. */
static void note_duplicate(struct copying *copying, const struct buffered_run *run,
                           struct entry entry)
{
    struct ingest_counts *counts = &run->source->counts;

    counts->duplicates++;
    counts->withdrawn += entry.retraction != 0;
    counts->retraction = MAX(counts->retraction, entry.retraction);
    if (!entry.retraction)
        note_repeat(copying, run, entry.arrival);
    if (entry.lacks_own_details && run->details) {
        json_t *described = json_array_at(copying->commit->done, "described");
        json_object_set_new(list_version(described, copying, run, entry.arrival), "details_id",
                            json_integer(run->details->id));
        note_details(copying, run);
        run->result->locked->changed = true;
    }
    if (*run->task_released && entry.arrival <= run->result->locked->format1_arrivals) {
        json_t *dated = json_array_at(copying->commit->done, "dated");
        json_object_set_new(list_version(dated, copying, run, entry.arrival), "task_released",
                            json_string(run->task_released));
    }
}

static void note_version_details(struct copying *copying, const struct buffered_run *run,
                                 int64_t arrival, bool is_current)
{
    struct locked_result *result = run->result->locked;
    const char *model = run->details->model;

    run->source->counts.mixed_models +=
        model && result->model && !g_str_equal(model, result->model);
    result->model = model ? model : result->model;
    if (run->details->id == result->details_id)
        return;
    json_t *row = note_details(copying, run);
    if (is_current) {
        json_object_set_new(row, "last_counted", json_integer(arrival));
        result->details_id = run->details->id;
    }
}

/* One run of each log and result is enough to show that logs number their trials alike. A log of
 * one run numbers nothing. */
static void note_first_trial(struct copying *copying, const struct buffered_run *run,
                             int64_t arrival)
{
    struct locked_result *result = run->result->locked;

    if ((run->trial == 0 || run->trial == 1) && run->source->run_count > 1 && arrival > 1 &&
        result->checked != run->source) {
        result->checked = run->source;
        list_version(copying->commit->first_trials, copying, run, arrival);
    }
}

/* Returns whether the version is current without being settled. */
static bool note_version(struct copying *copying, const struct buffered_run *run,
                         struct entry entry)
{
    struct ingest_counts *counts = &run->source->counts;
    bool revised = entry.kind == ENTRY_REVISION;
    bool is_current =
        !revised && !run->source->is_retracted &&
        !(run->batch && json_array_has_text(copying->commit->retracted_batches, run->batch));

    counts->accepted += !revised;
    counts->revised += revised;
    counts->revised_without_id +=
        revised && !run->has_id && !copying->buffer->replace && !entry.retraction;
    counts->revised_other_trial += entry.other_trial;
    run->result->locked->changed = true;
    run->result->locked->has_task_dates |= *run->task_released != '\0';
    if (run->details)
        note_version_details(copying, run, entry.arrival, is_current);
    if (is_current)
        note_first_trial(copying, run, entry.arrival);
    else
        json_object_set_new(list_version(copying->commit->unsettled, copying, run, entry.arrival),
                            "displaced", json_integer(entry.displaced));
    return is_current;
}

static void put_row(struct copying *copying, const struct buffered_run *run, struct entry entry,
                    bool is_current)
{
    GString *out = copying->rows;

    wire_start_row(out, (int16_t)(BOOKKEEPING_COLUMNS + row_column_count));
    wire_put_int4(out, run->result->locked->id);
    wire_put_int4(out, entry.precedence);
    wire_put_int8(out, entry.arrival);
    wire_put_int8(out, run->source->next.id);
    wire_put_bool(out, is_current);
    wire_put_int8(out, (int64_t)run->line);
    wire_put_bytes(out, &run->identity, sizeof run->identity);
    wire_put_bytes(out, &run->digests.content, sizeof run->digests.content);
    wire_put_optional_int8(out, run->details ? run->details->id : 0, 0);
    if (entry.retraction)
        wire_put_int4(out, entry.retraction);
    else
        wire_put_null(out);
    g_string_append_len(out, copying->buffer->rows->str + run->at, (gssize)run->size);
}

/* A failure to send shows in the COPY's final result. */
static void send_rows(struct copying *copying)
{
    PQputCopyData(copying->commit->db, copying->rows->str, (int)copying->rows->len);
    g_string_truncate(copying->rows, 0);
}

static void copy_run(struct copying *copying, struct version_index *index,
                     const struct buffered_run *run)
{
    struct entry entry = version_index_add(index, run, copying->buffer->replace);
    struct new_transcript transcript = {run, entry.arrival, copying->buffer->replace};

    if (entry.kind == ENTRY_DUPLICATE)
        note_duplicate(copying, run, entry);
    else
        put_row(copying, run, entry, note_version(copying, run, entry));
    if (run->transcript && !(entry.kind == ENTRY_DUPLICATE && entry.retraction))
        g_array_append_val(copying->commit->transcripts, transcript);
    if (copying->rows->len >= COPY_CHUNK_BYTES)
        send_rows(copying);
}

static void copy_buffers(struct commit *commit, struct version_index *index)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GHashTable) repeats =
        g_hash_table_new_full(hash_repeats, same_repeats, free_repeats, NULL);
    json_auto_t *details = json_object();
    struct copying copying = {commit, NULL, rows, repeats, details};

    wire_start_copy(rows);
    for (size_t i = 0; i < commit->count; i++) {
        copying.buffer = commit->buffers[i];
        for (size_t j = 0; j < copying.buffer->runs->len; j++) {
            if (!run_buffer_run(copying.buffer, j)->is_left_out)
                copy_run(&copying, index, run_buffer_run(copying.buffer, j));
        }
    }
    wire_end_copy(rows);
    send_rows(&copying);
    PQputCopyEnd(commit->db, NULL);
    g_hash_table_foreach(repeats, describe_repeats, commit->done);
    version_index_count_superseded(index);
}

bool commit_copy_runs(struct commit *commit, struct error *err)
{
    struct version_index *index = version_index_load(commit, err);
    if (!index)
        return false;
    g_autofree char *copy = row_name_columns(sql_ingest_copy_runs);
    bool started = db_run(commit->db, copy, DB_NO_ARGS, err);
    if (started)
        copy_buffers(commit, index);
    version_index_free(index);
    return started && db_await(commit->db, err);
}
