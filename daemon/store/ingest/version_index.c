#include "daemon/store/ingest/version_index.h"

#include <string.h>

#include "daemon/store/wire.h"
#include "embedded.h"

/* All the versions of one run. */
struct history {
    const struct locked_result *result;
    struct digest identity;
    bool exists;
    int32_t precedence;
    int64_t trial;   /* of the latest version */
    int64_t current; /* an arrival, or 0 when it is not known */
};

struct version {
    const struct history *history;
    struct digest content;
    int64_t arrival;
    bool retracted;
};

struct version_index {
    struct history *histories; /* room for one to each run */
    size_t history_count;
    GHashTable *history_set, *version_set;
};

/* The parameters of find_versions, and the history that each element stands for. */
struct question {
    GPtrArray *histories;
    GString *result_ids, *tasks, *identities;
};

static guint mix(const void *owner, const struct digest *digest)
{
    guint bits;
    memcpy(&bits, digest->bytes, sizeof bits);
    return bits ^ g_direct_hash(owner);
}

static guint hash_history(const void *item)
{
    const struct history *history = item;
    return mix(history->result, &history->identity);
}

static gboolean same_history(const void *one, const void *other)
{
    const struct history *a = one, *b = other;
    return a->result == b->result && memcmp(&a->identity, &b->identity, sizeof a->identity) == 0;
}

static guint hash_version(const void *item)
{
    const struct version *version = item;
    return mix(version->history, &version->content);
}

static gboolean same_version(const void *one, const void *other)
{
    const struct version *a = one, *b = other;
    return a->history == b->history && memcmp(&a->content, &b->content, sizeof a->content) == 0;
}

static struct history *history_of(const struct version_index *index, const struct buffered_run *run)
{
    struct history key = {run->result->locked, run->identity};
    return g_hash_table_lookup(index->history_set, &key);
}

static void add_version(struct version_index *index, const struct version *version)
{
    g_hash_table_add(index->version_set, g_memdup2(version, sizeof *version));
}

static void open_histories(struct version_index *index, const struct run_buffer *buffer,
                           struct question *question)
{
    for (size_t i = 0; i < buffer->runs->len; i++) {
        const struct buffered_run *run = &g_array_index(buffer->runs, struct buffered_run, i);
        if (history_of(index, run))
            continue;
        struct history *history = &index->histories[index->history_count++];
        *history = (struct history){run->result->locked, run->identity};
        g_hash_table_add(index->history_set, history);
        if (history->result->arrivals == 0)
            continue;
        g_ptr_array_add(question->histories, history);
        wire_put_int4(question->result_ids, history->result->id);
        wire_put_bytes(question->tasks, run_buffer_task(buffer, run), run->task_size);
        wire_put_bytes(question->identities, &run->identity, sizeof run->identity);
    }
}

static void take_stored_version(struct version_index *index, const struct question *question,
                                const PGresult *found, int row)
{
    enum { PLACE, CONTENT, ARRIVAL, PRECEDENCE, IS_CURRENT, IS_RETRACTED, TRIAL };
    struct history *history = question->histories->pdata[wire_integer(found, row, PLACE, 1) - 1];
    struct version version = {history, .arrival = wire_integer(found, row, ARRIVAL, 0),
                              .retracted = wire_integer(found, row, IS_RETRACTED, false)};

    memcpy(&version.content, PQgetvalue(found, row, CONTENT), sizeof version.content);
    history->exists = true;
    history->trial = wire_integer(found, row, TRIAL, RUN_NO_TRIAL);
    history->precedence = MAX(history->precedence, wire_integer(found, row, PRECEDENCE, 0));
    if (wire_integer(found, row, IS_CURRENT, false))
        history->current = version.arrival;
    /* Where --replace stored a content twice, the later row, which comes last, stands for it. */
    add_version(index, &version);
}

static GBytes *finish_array(GString *elements, enum wire_type type, size_t count)
{
    GString *array = g_string_new(NULL);
    wire_put_array_header(array, type, count);
    g_string_append_len(array, elements->str, (gssize)elements->len);
    g_string_free(elements, TRUE);
    return g_string_free_to_bytes(array);
}

static bool ask(PGconn *db, struct version_index *index, struct question *question,
                struct error *err)
{
    size_t count = question->histories->len;
    g_autoptr(GBytes) result_ids = finish_array(question->result_ids, WIRE_INT4, count);
    g_autoptr(GBytes) tasks = finish_array(question->tasks, WIRE_TEXT, count);
    g_autoptr(GBytes) identities = finish_array(question->identities, WIRE_UUID, count);
    if (count == 0)
        return true;

    GBytes *arrays[] = {result_ids, tasks, identities, NULL};
    g_autoptr(PGresult) found =
        db_query_binary(db, sql_store_find_versions, DB_NO_ARGS, arrays, err);
    for (int row = 0; found && row < PQntuples(found); row++)
        take_stored_version(index, question, found, row);
    return found != NULL;
}

struct version_index *version_index_load(PGconn *db, struct run_buffer *const *buffers,
                                         size_t count, struct error *err)
{
    size_t runs = 0;
    for (size_t i = 0; i < count; i++)
        runs += buffers[i]->runs->len;

    struct version_index *index = g_new(struct version_index, 1);
    *index = (struct version_index){
        .histories = g_new(struct history, runs),
        .history_set = g_hash_table_new(hash_history, same_history),
        .version_set = g_hash_table_new_full(hash_version, same_version, g_free, NULL),
    };
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    struct question question = {asked, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    for (size_t i = 0; i < count; i++)
        open_histories(index, buffers[i], &question);
    if (!ask(db, index, &question, err))
        g_clear_pointer(&index, version_index_free);
    return index;
}

void version_index_free(struct version_index *index)
{
    g_hash_table_unref(index->version_set);
    g_hash_table_unref(index->history_set);
    g_free(index->histories);
    g_free(index);
}

struct entry version_index_add(struct version_index *index, const struct buffered_run *run,
                               bool replace)
{
    struct history *history = history_of(index, run);
    struct version version = {history, run->content};
    const struct version *seen = g_hash_table_lookup(index->version_set, &version);

    if (seen && (!replace || seen->arrival == history->current))
        return (struct entry){ENTRY_DUPLICATE, seen->arrival, .retracted = seen->retracted};

    enum entry_kind kind = history->exists ? ENTRY_REVISION : ENTRY_NEW;
    bool other_trial = history->exists && history->trial != run->trial &&
                       history->trial != RUN_NO_TRIAL && run->trial != RUN_NO_TRIAL;
    version.arrival = ++run->result->locked->arrivals;
    add_version(index, &version);
    history->precedence += replace && history->exists;
    history->current = replace || !history->exists ? version.arrival : 0;
    history->exists = true;
    history->trial = run->trial;
    return (struct entry){kind, version.arrival, history->precedence, .other_trial = other_trial};
}
