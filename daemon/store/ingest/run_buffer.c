#include "daemon/store/ingest/run_buffer.h"

#include <string.h>

#include "daemon/store/row.h"

void tally_add(struct tally *sum, const struct tally *part)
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
    struct batch_source *source = item;
    json_decref(source->row);
    json_decref(source->rejects);
    g_atomic_rc_box_release(source->state);
    g_free(source);
}

static void free_result(void *item)
{
    struct batch_result *result = item;
    g_free(result->agent);
    g_free(result->benchmark);
    g_free(result->latest_details);
    json_decref(result->details);
    json_decref(result->agent_versions);
    g_free(result);
}

guint batch_result_hash(const void *item)
{
    const struct batch_result *result = item;
    return g_str_hash(result->agent) * 31 + g_str_hash(result->benchmark);
}

gboolean batch_result_equal(const void *one, const void *other)
{
    const struct batch_result *a = one, *b = other;
    return strcmp(a->agent, b->agent) == 0 && strcmp(a->benchmark, b->benchmark) == 0;
}

struct batch *batch_new(bool replace)
{
    struct batch *batch = g_new(struct batch, 1);
    *batch = (struct batch){
        .replace = replace,
        .sources = g_ptr_array_new_with_free_func(free_source),
        .results = g_ptr_array_new_with_free_func(free_result),
        .runs = g_array_new(FALSE, FALSE, sizeof(struct batch_run)),
        .rows = g_string_new(NULL),
        .results_by_name = g_hash_table_new(batch_result_hash, batch_result_equal),
        .scratch = g_string_new(NULL),
    };
    return batch;
}

void batch_free(struct batch *batch)
{
    if (!batch)
        return;
    g_hash_table_unref(batch->results_by_name);
    g_ptr_array_unref(batch->sources);
    g_ptr_array_unref(batch->results);
    g_array_unref(batch->runs);
    g_string_free(batch->rows, TRUE);
    g_string_free(batch->scratch, TRUE);
    g_free(batch);
}

struct batch_source *batch_add_source(struct batch *batch, const json_t *row,
                                      struct source_state *state)
{
    struct batch_source *source = g_new(struct batch_source, 1);
    *source =
        (struct batch_source){json_deep_copy(row), json_array(), g_atomic_rc_box_acquire(state)};
    g_ptr_array_add(batch->sources, source);
    return source;
}

static struct batch_result *result_of(struct batch *batch, const struct run *run)
{
    struct batch_result names = {(char *)run->agent, (char *)run->benchmark};
    struct batch_result *result = g_hash_table_lookup(batch->results_by_name, &names);
    if (result)
        return result;

    result = g_new(struct batch_result, 1);
    *result = (struct batch_result){g_strdup(run->agent), g_strdup(run->benchmark),
                                    .details = json_object(), .agent_versions = json_object()};
    g_ptr_array_add(batch->results, result);
    g_hash_table_add(batch->results_by_name, result);
    return result;
}

bool batch_models_differ(const json_t *details, const json_t *other)
{
    const char *model = json_text_at(other, "model");
    return model && json_text_at(details, "model") && !json_says(details, "model", model);
}

static void note_details(struct batch_result *result, const char *text)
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
    result->mixed_models |= batch_models_differ(result->details, details);
    json_object_update(result->details, details);
    if (json_text_at(details, "version"))
        json_object_set_new(result->agent_versions, json_text_at(details, "version"), json_true());
}

void batch_add_run(struct batch *batch, struct batch_source *source, const struct run *run,
                   uint64_t line)
{
    struct batch_run entry = {
        .result = result_of(batch, run),
        .source = source,
        .line = line,
        .identity = row_identity(batch->scratch, run),
        .at = batch->rows->len,
        .task_size = strlen(run->task),
        .trial = run->trial,
        .has_id = run->id != NULL,
        .has_batch = run->batch != NULL,
    };
    row_encode(batch->rows, run);
    entry.size = batch->rows->len - entry.at;
    entry.content = digest_of(batch->rows->str + entry.at, entry.size);
    g_array_append_val(batch->runs, entry);
    note_details(entry.result, run->agent_details);
}

const char *batch_task(const struct batch *batch, const struct batch_run *run)
{
    return batch->rows->str + run->at + sizeof(int32_t);
}

void batch_keep_reject(struct batch *batch, struct batch_source *source,
                       const struct reject *reject)
{
    json_array_append_new(source->rejects,
                          json_pack("{sI, ss?, ss}", "line", (json_int_t)reject->line, "field",
                                    reject->field, "message", reject->message));
    batch->kept_rejects++;
}
