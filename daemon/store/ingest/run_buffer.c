#include "daemon/store/ingest/run_buffer.h"

#include <string.h>

static void free_source(void *item)
{
    struct buffered_source *source = item;
    g_string_free(source->row, TRUE);
    json_decref(source->rejects);
    g_atomic_rc_box_release(source->state);
    g_free(source);
}

static void free_result(void *item)
{
    struct buffered_result *result = item;
    g_free(result->agent);
    g_free(result->benchmark);
    g_free(result);
}

static void free_details(void *item)
{
    struct buffered_details *details = item;
    g_free(details->text);
    g_free(details->model);
    g_free(details->version);
    g_free(details);
}

static void clear_run(void *item)
{
    g_free(((struct buffered_run *)item)->transcript);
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

struct run_buffer *run_buffer_new(bool replace, bool is_limited)
{
    struct run_buffer *buffer = g_new(struct run_buffer, 1);
    *buffer = (struct run_buffer){
        .replace = replace,
        .is_limited = is_limited,
        .sources = g_ptr_array_new_with_free_func(free_source),
        .results = g_ptr_array_new_with_free_func(free_result),
        .runs = g_array_new(FALSE, FALSE, sizeof(struct buffered_run)),
        .rows = g_string_new(NULL),
        .batches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .results_by_name = g_hash_table_new(buffered_result_hash, buffered_result_equal),
        .details_by_text = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_details),
        .scratch = g_string_new(NULL),
    };
    g_array_set_clear_func(buffer->runs, clear_run);
    return buffer;
}

void run_buffer_free(struct run_buffer *buffer)
{
    if (!buffer)
        return;
    g_hash_table_unref(buffer->results_by_name);
    g_hash_table_unref(buffer->details_by_text);
    g_hash_table_unref(buffer->batches);
    g_ptr_array_unref(buffer->sources);
    g_ptr_array_unref(buffer->results);
    g_array_unref(buffer->runs);
    g_string_free(buffer->rows, TRUE);
    g_string_free(buffer->scratch, TRUE);
    g_free(buffer);
}

struct buffered_source *run_buffer_add_source(struct run_buffer *buffer, const char *row,
                                              struct source_state *state)
{
    struct buffered_source *source = g_new(struct buffered_source, 1);
    *source = (struct buffered_source){g_string_new(row), .rejects = json_array(),
                                       g_atomic_rc_box_acquire(state)};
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
    *result = (struct buffered_result){g_strdup(run->agent), g_strdup(run->benchmark)};
    g_ptr_array_add(buffer->results, result);
    g_hash_table_add(buffer->results_by_name, result);
    return result;
}

static struct buffered_details *add_details(struct run_buffer *buffer, const char *text)
{
    json_auto_t *members = json_loads(text, 0, NULL);
    struct buffered_details *details = g_new(struct buffered_details, 1);
    uint64_t bits;

    *details = (struct buffered_details){g_strdup(text), g_strdup(json_text_at(members, "model")),
                                         g_strdup(json_text_at(members, "version")),
                                         digest_of(text, strlen(text))};
    memcpy(&bits, details->digest.bytes, sizeof bits);
    /* The last two bits keep it from 0, and apart from what a sender without a limit says. */
    details->id = (int64_t)((GUINT64_FROM_BE(bits) & ~UINT64_C(3)) | (buffer->is_limited ? 2 : 1));
    g_hash_table_insert(buffer->details_by_text, details->text, details);
    buffer->text_bytes += strlen(text);
    return details;
}

static const struct buffered_details *details_of(struct run_buffer *buffer, const char *text)
{
    const struct buffered_details *details = buffer->latest_details;

    if (!text)
        return NULL;
    if (!details || strcmp(details->text, text) != 0)
        details = g_hash_table_lookup(buffer->details_by_text, text);
    return buffer->latest_details = details ? details : add_details(buffer, text);
}

static const char *batch_of(struct run_buffer *buffer, const char *name)
{
    char *batch = name ? g_hash_table_lookup(buffer->batches, name) : NULL;
    if (name && !batch)
        g_hash_table_add(buffer->batches, batch = g_strdup(name));
    return batch;
}

static struct buffered_run encode(struct run_buffer *buffer, struct buffered_source *source,
                                  const struct run *run, uint64_t line)
{
    struct buffered_run entry = {
        .result = result_of(buffer, run),
        .source = source,
        .details = details_of(buffer, run->agent_details),
        .batch = batch_of(buffer, run->batch),
        .line = line,
        .identity = row_identity(buffer->scratch, run),
        .at = buffer->rows->len,
        .task_size = strlen(run->task),
        .trial = run->trial,
        .has_id = run->id != NULL,
    };
    if (run->task_released)
        g_strlcpy(entry.task_released, run->task_released, sizeof entry.task_released);
    entry.digests = row_encode(buffer->rows, run, entry.details ? &entry.details->digest : NULL,
                               buffer->scratch);
    entry.size = buffer->rows->len - entry.at;
    return entry;
}

static void append(struct run_buffer *buffer, struct buffered_run entry, const char *transcript)
{
    entry.transcript = g_strdup(transcript);
    buffer->text_bytes += transcript ? strlen(transcript) : 0;
    g_array_append_val(buffer->runs, entry);
}

void run_buffer_add_run(struct run_buffer *buffer, struct buffered_source *source,
                        const struct run *run, uint64_t line)
{
    struct buffered_run entry = encode(buffer, source, run, line);
    struct buffered_run former = run->former ? encode(buffer, source, run->former, line) : entry;

    former.is_former = former.result != entry.result ||
                       memcmp(&former.identity, &entry.identity, sizeof entry.identity) != 0;
    if (!buffer->replace) /* which asks for the run as it reads today */
        entry.digests.format1_content = former.digests.format1_content;
    append(buffer, entry, run->transcript);
    if (former.is_former)
        append(buffer, former, run->transcript);
    buffer->former_runs += former.is_former;
    source->run_count++;
}

const char *run_buffer_task(const struct run_buffer *buffer, const struct buffered_run *run)
{
    return buffer->rows->str + run->at + sizeof(int32_t);
}

json_t *run_buffer_key(const struct run_buffer *buffer, const struct buffered_run *run)
{
    g_autofree char *identity = digest_to_text(run->identity);
    return json_pack("{ss%, ss}", "task", run_buffer_task(buffer, run), run->task_size, "identity",
                     identity);
}

void run_buffer_keep_reject(struct run_buffer *buffer, struct buffered_source *source,
                            const struct reject *reject)
{
    json_array_append_new(source->rejects,
                          json_pack("{sI, ss?, ss}", "line", (json_int_t)reject->line, "field",
                                    reject->field, "message", reject->message));
    buffer->kept_rejects++;
}
