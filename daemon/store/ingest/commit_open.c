#include "daemon/store/ingest/commit_steps.h"
#include "embedded.h"

/* Gives the result of each run its locked_result, and lists the names of those that are new. */
static void want_results(struct commit *commit, const struct run_buffer *buffer, GHashTable *known,
                         json_t *wanted)
{
    for (size_t i = 0; i < buffer->runs->len; i++) {
        const struct buffered_run *run = run_buffer_run(buffer, i);
        struct buffered_result *result = run->result;
        if (run->is_left_out || result->locked)
            continue;
        result->locked = g_hash_table_lookup(known, result);
        if (result->locked)
            continue;
        result->locked = g_new0(struct locked_result, 1);
        g_hash_table_insert(known, result, result->locked);
        g_ptr_array_add(commit->results, result->locked);
        json_array_append_new(json_array_at(wanted, "results"),
                              json_pack("[ss]", result->agent, result->benchmark));
    }
}

static void want_batches(const struct run_buffer *buffer, json_t *wanted)
{
    GHashTableIter batches;
    void *name;

    g_hash_table_iter_init(&batches, buffer->batches);
    while (g_hash_table_iter_next(&batches, &name, NULL))
        json_array_append_new(json_array_at(wanted, "batches"), json_string(name));
}

static void want_sources(const struct commit *commit, json_t *wanted)
{
    json_int_t unnumbered = 0;

    for (size_t i = 0; i < commit->sources->len; i++) {
        const struct buffered_source *source = commit->sources->pdata[i];
        unnumbered += source->next.id == 0;
        if (source->next.id)
            json_array_append_new(json_array_at(wanted, "begun_sources"),
                                  json_integer(source->next.id));
    }
    json_object_set_new(wanted, "new_sources", json_integer(unnumbered));
}

static bool has_number(const json_t *numbers, int64_t number)
{
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        if (json_integer_value(json_array_get(numbers, i)) == number)
            return true;
    }
    return false;
}

static void take_sources(struct commit *commit)
{
    const json_t *ids = json_object_get(commit->opened, "source_ids");
    const json_t *retracted = json_object_get(commit->opened, "retracted_sources");

    for (size_t i = 0, used = 0; i < commit->sources->len; i++) {
        struct buffered_source *source = commit->sources->pdata[i];
        if (source->next.id == 0)
            source->next.id = json_integer_value(json_array_get(ids, used++));
        source->is_retracted = has_number(retracted, source->next.id);
    }
}

static void take_results(struct commit *commit)
{
    enum { ID, ARRIVALS, FORMAT1_ARRIVALS, DETAILS_ID, MODEL };
    const json_t *rows = json_object_get(commit->opened, "results");

    for (size_t i = 0; i < commit->results->len; i++) {
        const json_t *row = json_array_get(rows, i);
        *(struct locked_result *)commit->results->pdata[i] = (struct locked_result){
            .id = (int32_t)json_integer_value(json_array_get(row, ID)),
            .arrivals = json_integer_value(json_array_get(row, ARRIVALS)),
            .format1_arrivals = json_integer_value(json_array_get(row, FORMAT1_ARRIVALS)),
            .details_id = json_integer_value(json_array_get(row, DETAILS_ID)),
            .model = json_string_value(json_array_get(row, MODEL)),
        };
    }
}

bool commit_open(struct commit *commit, struct error *err)
{
    g_autoptr(GHashTable) known = g_hash_table_new(buffered_result_hash, buffered_result_equal);
    json_auto_t *wanted = json_object();

    for (size_t i = 0; i < commit->count; i++) {
        want_results(commit, commit->buffers[i], known, wanted);
        want_batches(commit->buffers[i], wanted);
    }
    want_sources(commit, wanted);

    g_autofree char *text = json_to_text(wanted);
    commit->opened = db_json(commit->db, sql_ingest_open, DB_ARGS(text), err);
    if (!commit->opened)
        return false;
    take_sources(commit);
    take_results(commit);
    commit->retracted_batches = json_object_get(commit->opened, "retracted_batches");
    return true;
}
