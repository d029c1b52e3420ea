#include "daemon/store/ingest/run_buffer.h"

#include <string.h>

#include "daemon/store/row.h"

void ingest_counts_add(struct ingest_counts *sum, const struct ingest_counts *part)
{
    sum->accepted += part->accepted;
    sum->duplicates += part->duplicates;
    sum->revised += part->revised;
    sum->rejected += part->rejected;
    sum->revised_without_id += part->revised_without_id;
    sum->revised_other_trial += part->revised_other_trial;
    sum->mixed_models += part->mixed_models;
    sum->retracted_sources += part->retracted_sources;
}

static void free_source(void *item)
{
    struct buffered_source *source = item;
    json_decref(source->row);
    json_decref(source->rejects);
    g_atomic_rc_box_release(source->state);
    g_free(source);
}

static void free_result(void *item)
{
    struct buffered_result *result = item;
    g_free(result->agent);
    g_free(result->benchmark);
    g_free(result->latest_details);
    json_decref(result->details);
    json_decref(result->agent_versions);
    g_free(result);
}

guint buffered_result_hash(const void *item)
{
    const struct buffered_result *result = item;
    return g_str_hash(result->agent) * 31 + g_str_hash(result->benchmark);
}

gboolean buffered_result_equal(const void *one, const void *other)
{
    const struct buffered_result *a = one, *b = other;
    return strcmp(a->agent, b->agent) == 0 && strcmp(a->benchmark, b->benchmark) == 0;
}

struct run_buffer *run_buffer_new(bool replace)
{
    struct run_buffer *buffer = g_new(struct run_buffer, 1);
    *buffer = (struct run_buffer){
        .replace = replace,
        .sources = g_ptr_array_new_with_free_func(free_source),
        .results = g_ptr_array_new_with_free_func(free_result),
        .runs = g_array_new(FALSE, FALSE, sizeof(struct buffered_run)),
        .rows = g_string_new(NULL),
        .results_by_name = g_hash_table_new(buffered_result_hash, buffered_result_equal),
        .scratch = g_string_new(NULL),
    };
    return buffer;
}

void run_buffer_free(struct run_buffer *buffer)
{
    if (!buffer)
        return;
    g_hash_table_unref(buffer->results_by_name);
    g_ptr_array_unref(buffer->sources);
    g_ptr_array_unref(buffer->results);
    g_array_unref(buffer->runs);
    g_string_free(buffer->rows, TRUE);
    g_string_free(buffer->scratch, TRUE);
    g_free(buffer);
}

struct buffered_source *run_buffer_add_source(struct run_buffer *buffer, const json_t *row,
                                              struct source_state *state)
{
    struct buffered_source *source = g_new(struct buffered_source, 1);
    *source =
        (struct buffered_source){json_deep_copy(row), json_array(), g_atomic_rc_box_acquire(state)};
    g_ptr_array_add(buffer->sources, source);
    return source;
}

static struct buffered_result *result_of(struct run_buffer *buffer, const struct run *run)
{
    struct buffered_result names = {(char *)run->agent, (char *)run->benchmark};
    struct buffered_result *result = g_hash_table_lookup(buffer->results_by_name, &names);
    if (result)
        return result;

    result = g_new(struct buffered_result, 1);
    *result = (struct buffered_result){g_strdup(run->agent), g_strdup(run->benchmark),
                                       .details = json_object(), .agent_versions = json_object()};
    g_ptr_array_add(buffer->results, result);
    g_hash_table_add(buffer->results_by_name, result);
    return result;
}

bool run_buffer_models_differ(const json_t *details, const json_t *other)
{
    const char *model = json_text_at(other, "model");
    return model && json_text_at(details, "model") && !json_says(details, "model", model);
}

static void note_details(struct buffered_result *result, const char *text)
{
    if (!text || g_strcmp0(text, result->latest_details) == 0)
        return;
    g_free(result->latest_details);
    result->latest_details = g_strdup(text);

    json_auto_t *details = json_loads(text, 0, NULL);
    json_t *version;
    size_t i;

    json_array_foreach (json_object_get(details, "versions"), i, version)
        json_object_set_new(result->agent_versions, json_string_value(version), json_true());
    json_object_del(details, "versions");
    result->mixed_models |= run_buffer_models_differ(result->details, details);
    json_object_update(result->details, details);
    if (json_text_at(details, "version"))
        json_object_set_new(result->agent_versions, json_text_at(details, "version"), json_true());
}

void run_buffer_add_run(struct run_buffer *buffer, struct buffered_source *source,
                        const struct run *run, uint64_t line)
{
    struct buffered_run entry = {
        .result = result_of(buffer, run),
        .source = source,
        .line = line,
        .identity = row_identity(buffer->scratch, run),
        .at = buffer->rows->len,
        .task_size = strlen(run->task),
        .trial = run->trial,
        .has_id = run->id != NULL,
        .has_batch = run->batch != NULL,
    };
    row_encode(buffer->rows, run);
    entry.size = buffer->rows->len - entry.at;
    entry.content = digest_of(buffer->rows->str + entry.at, entry.size);
    g_array_append_val(buffer->runs, entry);
    note_details(entry.result, run->agent_details);
}

const char *run_buffer_task(const struct run_buffer *buffer, const struct buffered_run *run)
{
    return buffer->rows->str + run->at + sizeof(int32_t);
}

void run_buffer_keep_reject(struct run_buffer *buffer, struct buffered_source *source,
                            const struct reject *reject)
{
    json_array_append_new(source->rejects,
                          json_pack("{sI, ss?, ss}", "line", (json_int_t)reject->line, "field",
                                    reject->field, "message", reject->message));
    buffer->kept_rejects++;
}
