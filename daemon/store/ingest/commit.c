#include "daemon/store/ingest/commit.h"

#include "daemon/store/ingest/version_index.h"
#include "daemon/store/row.h"
#include "embedded.h"

enum { BOOKKEEPING_COLUMNS = 8, COPY_CHUNK_BYTES = 256 * 1024 };

struct commit {
    PGconn *db;
    struct run_buffer *const *buffers;
    size_t count;
    GPtrArray *sources; /* of all the buffers */
    GPtrArray *results; /* struct locked_result, one to each pair of names */
    bool batches_retracted;
    json_t *done;    /* the argument of close_ingest */
    json_t *repeats; /* its rows, by source and result */
    GString *copy;
};

static void free_locked_result(void *item)
{
    struct locked_result *result = item;
    json_decref(result->details);
    json_decref(result->agent_versions);
    g_free(result);
}

/* Gives each result of a buffer its locked_result, and lists the names of those that are new. */
static void gather_results(struct commit *commit, const struct run_buffer *buffer,
                           GHashTable *known, json_t *names)
{
    for (size_t i = 0; i < buffer->results->len; i++) {
        struct buffered_result *result = buffer->results->pdata[i];
        result->locked = g_hash_table_lookup(known, result);
        if (!result->locked) {
            result->locked = g_new(struct locked_result, 1);
            *result->locked =
                (struct locked_result){.details = json_object(), .agent_versions = json_object()};
            g_hash_table_insert(known, result, result->locked);
            g_ptr_array_add(commit->results, result->locked);
            json_array_append_new(names, json_pack("[ss]", result->agent, result->benchmark));
        }
        result->locked->mixed_models |=
            result->mixed_models ||
            run_buffer_models_differ(result->locked->details, result->details);
        json_object_update(result->locked->details, result->details);
        json_object_update(result->locked->agent_versions, result->agent_versions);
    }
}

/* Returns how many of them need an id. */
static size_t gather_sources(struct commit *commit, const struct run_buffer *buffer)
{
    size_t unnumbered = 0;
    for (size_t i = 0; i < buffer->sources->len; i++) {
        struct buffered_source *source = buffer->sources->pdata[i];
        source->next = *source->state;
        source->counts = (struct ingest_counts){.rejected = source->counts.rejected};
        unnumbered += source->next.id == 0;
        g_ptr_array_add(commit->sources, source);
    }
    return unnumbered;
}

static void take_opened(struct commit *commit, const json_t *opened)
{
    const json_t *ids = json_object_get(opened, "source_ids");
    for (size_t i = 0, used = 0; i < commit->sources->len; i++) {
        struct buffered_source *source = commit->sources->pdata[i];
        if (source->next.id == 0)
            source->next.id = json_integer_value(json_array_get(ids, used++));
    }
    for (size_t i = 0; i < commit->results->len; i++) {
        struct locked_result *result = commit->results->pdata[i];
        const json_t *row = json_array_get(json_object_get(opened, "results"), i);
        result->id = (int32_t)json_integer_value(json_array_get(row, 0));
        result->arrivals = json_integer_value(json_array_get(row, 1));
        result->mixed_models |= run_buffer_models_differ(result->details, json_array_get(row, 2));
    }
    commit->batches_retracted = json_true_at(opened, "batches_retracted");
}

static bool open_ingest(struct commit *commit, struct error *err)
{
    g_autoptr(GHashTable) known = g_hash_table_new(buffered_result_hash, buffered_result_equal);
    json_auto_t *names = json_array();
    size_t unnumbered = 0;

    for (size_t i = 0; i < commit->count; i++) {
        gather_results(commit, commit->buffers[i], known, names);
        unnumbered += gather_sources(commit, commit->buffers[i]);
    }
    g_autofree char *text = json_to_text(names);
    json_auto_t *opened =
        db_json(commit->db, sql_store_open_ingest, DB_ARGS(text, DB_INTEGER(unnumbered)), err);
    if (opened)
        take_opened(commit, opened);
    return opened != NULL;
}

static void note_duplicate(struct commit *commit, const struct buffered_run *run,
                           struct entry entry)
{
    json_int_t source_id = run->source->next.id, result_id = run->result->locked->id;
    char key[48];

    snprintf(key, sizeof key, "%lld %lld", source_id, result_id);
    if (!json_object_get(commit->repeats, key)) {
        json_t *row = json_pack("{sI, sI}", "source_id", source_id, "result_id", result_id);
        json_object_set_new(commit->repeats, key, row);
        json_array_append(json_array_at(commit->done, "repeats"), row);
    }
    json_array_append_new(json_array_at(json_object_get(commit->repeats, key), "arrivals"),
                          json_integer(entry.arrival));
    run->source->counts.duplicates++;
    run->source->next.repeated_retracted_runs |= entry.retracted;
}

static void note_version(struct commit *commit, const struct run_buffer *buffer,
                         const struct buffered_run *run, struct entry entry)
{
    bool revised = entry.kind == ENTRY_REVISION;

    run->source->counts.accepted += !revised;
    run->source->counts.revised += revised;
    run->source->counts.revised_without_id += revised && !run->has_id && !buffer->replace;
    run->source->counts.mixed_models += run->result->locked->mixed_models;
    run->source->counts.revised_other_trial += entry.other_trial;
    run->source->next.gave_new_runs = true;
    run->result->locked->changed = true;
    if (revised || (run->has_batch && commit->batches_retracted)) {
        g_autofree char *identity = digest_to_text(run->identity);
        json_array_append_new(json_array_at(commit->done, "unsettled"),
                              json_pack("{si, ss%, ss}", "result_id", run->result->locked->id,
                                        "task", run_buffer_task(buffer, run), run->task_size,
                                        "identity", identity));
    }
}

static void put_row(GString *out, const struct run_buffer *buffer, const struct buffered_run *run,
                    struct entry entry)
{
    wire_start_row(out, BOOKKEEPING_COLUMNS + ROW_COLUMNS);
    wire_put_int4(out, run->result->locked->id);
    wire_put_int4(out, entry.precedence);
    wire_put_int8(out, entry.arrival);
    wire_put_int8(out, run->source->next.id);
    wire_put_bool(out, entry.kind == ENTRY_NEW);
    wire_put_int8(out, (int64_t)run->line);
    wire_put_bytes(out, &run->identity, sizeof run->identity);
    wire_put_bytes(out, &run->content, sizeof run->content);
    g_string_append_len(out, buffer->rows->str + run->at, (gssize)run->size);
}

/* A failure to send shows in the COPY's final result. */
static void send_rows(struct commit *commit)
{
    PQputCopyData(commit->db, commit->copy->str, (int)commit->copy->len);
    g_string_truncate(commit->copy, 0);
}

static void copy_buffer(struct commit *commit, struct version_index *index,
                        const struct run_buffer *buffer)
{
    for (size_t i = 0; i < buffer->runs->len; i++) {
        const struct buffered_run *run = &g_array_index(buffer->runs, struct buffered_run, i);
        struct entry entry = version_index_add(index, run, buffer->replace);
        if (entry.kind == ENTRY_DUPLICATE) {
            note_duplicate(commit, run, entry);
            continue;
        }
        note_version(commit, buffer, run, entry);
        put_row(commit->copy, buffer, run, entry);
        if (commit->copy->len >= COPY_CHUNK_BYTES)
            send_rows(commit);
    }
}

static bool copy_runs(struct commit *commit, struct error *err)
{
    struct version_index *index =
        version_index_load(commit->db, commit->buffers, commit->count, err);
    if (!index)
        return false;
    bool started = db_run(commit->db, sql_store_copy_runs, DB_NO_ARGS, err);
    if (started) {
        wire_start_copy(commit->copy);
        for (size_t i = 0; i < commit->count; i++)
            copy_buffer(commit, index, commit->buffers[i]);
        wire_end_copy(commit->copy);
        send_rows(commit);
        PQputCopyEnd(commit->db, NULL);
    }
    version_index_free(index);
    return started && db_await(commit->db, err);
}

static void describe_source(json_t *done, const struct buffered_source *source)
{
    const struct ingest_counts *counts = &source->counts;
    json_t *row =
        json_pack("{sI, sI, sI, sI, sI, sb}", "id", (json_int_t)source->next.id, "accepted",
                  (json_int_t)counts->accepted, "duplicates", (json_int_t)counts->duplicates,
                  "revised", (json_int_t)counts->revised, "rejected", (json_int_t)counts->rejected,
                  "gave_new_runs", source->next.gave_new_runs);
    json_object_update(row, source->row);
    json_array_append_new(json_array_at(done, "sources"), row);

    size_t i;
    json_t *reject;
    json_array_foreach (source->rejects, i, reject) {
        json_object_set_new(reject, "source_id", json_integer(source->next.id));
        json_array_append(json_array_at(done, "rejects"), reject);
    }
    if (source->next.repeated_retracted_runs && json_text_at(row, "digest"))
        json_array_append_new(json_array_at(done, "vouching"), json_integer(source->next.id));
}

static void describe_result(json_t *done, const struct locked_result *result)
{
    json_array_append_new(json_array_at(done, "results"),
                          json_pack("{si, sI, sb, sO, sO}", "id", result->id, "arrivals",
                                    (json_int_t)result->arrivals, "changed", result->changed,
                                    "details", result->details, "agent_versions",
                                    result->agent_versions));
}

static bool close_ingest(struct commit *commit, struct error *err)
{
    for (size_t i = 0; i < commit->sources->len; i++)
        describe_source(commit->done, commit->sources->pdata[i]);
    for (size_t i = 0; i < commit->results->len; i++)
        describe_result(commit->done, commit->results->pdata[i]);

    g_autofree char *done = json_to_text(commit->done);
    g_autoptr(PGresult) retracted =
        db_query(commit->db, sql_store_close_ingest, DB_ARGS(done), err);
    for (int row = 0; retracted && row < PQntuples(retracted); row++) {
        for (size_t i = 0; i < commit->sources->len; i++) {
            struct buffered_source *source = commit->sources->pdata[i];
            source->counts.retracted_sources += source->next.id == db_integer(retracted, row, 0);
        }
    }
    return retracted != NULL;
}

bool commit_write(PGconn *db, struct run_buffer *const *buffers, size_t count, struct error *err)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(free_locked_result);
    g_autoptr(GString) copy = g_string_new(NULL);
    json_auto_t *done = json_object();
    json_auto_t *repeats = json_object();
    struct commit commit = {db, buffers, count, sources, results, false, done, repeats, copy};

    return open_ingest(&commit, err) && copy_runs(&commit, err) && close_ingest(&commit, err);
}
