#include "daemon/store/ingest/version_index.h"

#include <string.h>

#include "embedded.h"

/* All the versions of one run. */
struct history {
    const struct locked_result *result;
    struct digest identity;
    bool exists;
    int32_t precedence;
    int64_t trial;      /* of the latest version */
    int64_t current;    /* an arrival, or 0 when there is none */
    bool contested;     /* a version was written that may be current instead */
    bool stands;        /* not all of its versions are withdrawn */
    int32_t retraction; /* that withdraws the latest version that is withdrawn */
    struct buffered_source *superseded_sender; /* the last to repeat a version that lost */
    bool current_sent;
};

struct version {
    const struct history *history;
    struct digest content;
    int64_t arrival;
    int32_t retraction;
    bool lacks_own_details;
    const char *agent_version; /* of a stored one */
};

struct version_index {
    struct history *histories; /* room for one to each run */
    size_t history_count;
    GHashTable *history_set, *version_set;
    PGresult *found;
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
        const struct buffered_run *run = run_buffer_run(buffer, i);
        if (run->is_left_out || history_of(index, run))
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
    enum {
        PLACE,
        CONTENT,
        ARRIVAL,
        PRECEDENCE,
        IS_CURRENT,
        WITHDRAWN_BY,
        TRIAL,
        LACKS_DETAILS,
        AGENT_VERSION
    };
    struct history *history = question->histories->pdata[wire_integer(found, row, PLACE, 1) - 1];
    struct version version = {history, .arrival = wire_integer(found, row, ARRIVAL, 0),
                              .retraction = (int32_t)wire_integer(found, row, WITHDRAWN_BY, 0),
                              .lacks_own_details = wire_integer(found, row, LACKS_DETAILS, false),
                              .agent_version = wire_text(found, row, AGENT_VERSION)};

    memcpy(&version.content, PQgetvalue(found, row, CONTENT), sizeof version.content);
    history->exists = true;
    history->trial = wire_integer(found, row, TRIAL, RUN_NO_TRIAL);
    history->precedence = MAX(history->precedence, wire_integer(found, row, PRECEDENCE, 0));
    history->stands |= !version.retraction;
    history->retraction = version.retraction ? version.retraction : history->retraction;
    if (wire_integer(found, row, IS_CURRENT, false))
        history->current = version.arrival;
    /* Where --replace stored a content twice, the later row stands for it, unless it is withdrawn.
     */
    if (!version.retraction || !g_hash_table_contains(index->version_set, &version))
        add_version(index, &version);
}

static bool ask(PGconn *db, struct version_index *index, struct question *question,
                struct error *err)
{
    size_t count = question->histories->len;
    g_autoptr(GBytes) result_ids = wire_array_parameter(question->result_ids, WIRE_INT4, count);
    g_autoptr(GBytes) tasks = wire_array_parameter(question->tasks, WIRE_TEXT, count);
    g_autoptr(GBytes) identities = wire_array_parameter(question->identities, WIRE_UUID, count);
    if (count == 0)
        return true;

    GBytes *arrays[] = {result_ids, tasks, identities, NULL};
    index->found = db_query_binary(db, sql_ingest_find_versions, DB_NO_ARGS, arrays, err);
    for (int row = 0; index->found && row < PQntuples(index->found); row++)
        take_stored_version(index, question, index->found, row);
    return index->found != NULL;
}

struct version_index *version_index_load(const struct commit *commit, struct error *err)
{
    size_t runs = 0;
    for (size_t i = 0; i < commit->count; i++)
        runs += commit->buffers[i]->runs->len;

    struct version_index *index = g_new(struct version_index, 1);
    *index = (struct version_index){
        .histories = g_new(struct history, runs),
        .history_set = g_hash_table_new(hash_history, same_history),
        .version_set = g_hash_table_new_full(hash_version, same_version, g_free, NULL),
    };
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    struct question question = {asked, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    for (size_t i = 0; i < commit->count; i++)
        open_histories(index, commit->buffers[i], &question);
    if (!ask(commit->db, index, &question, err))
        g_clear_pointer(&index, version_index_free);
    return index;
}

void version_index_free(struct version_index *index)
{
    g_hash_table_unref(index->version_set);
    g_hash_table_unref(index->history_set);
    g_free(index->histories);
    PQclear(index->found);
    g_free(index);
}

static struct version *find_version(const struct version_index *index,
                                    const struct history *history, const struct buffered_run *run)
{
    struct version key = {history, run->digests.content};
    struct version *seen = g_hash_table_lookup(index->version_set, &key);

    if (seen || history->result->format1_arrivals == 0)
        return seen;
    /* The digests of format 1 leave out the agent's version, but the store may know it. */
    const char *agent_version = run->details ? run->details->version : NULL;
    key.content = run->digests.format1_content;
    seen = g_hash_table_lookup(index->version_set, &key);
    bool differs = seen && seen->agent_version && agent_version &&
                   strcmp(seen->agent_version, agent_version) != 0;
    return differs ? NULL : seen;
}

static struct entry add_duplicate(struct history *history, struct version *seen,
                                  const struct buffered_run *run)
{
    struct entry entry = {ENTRY_DUPLICATE, seen->arrival, .retraction = seen->retraction,
                          .lacks_own_details = seen->lacks_own_details};

    seen->lacks_own_details &= !run->details;
    if (seen->arrival == history->current)
        history->current_sent = true;
    else if (!seen->retraction && !history->contested)
        history->superseded_sender = run->source;
    return entry;
}

static struct entry add_new_version(struct version_index *index, struct history *history,
                                    const struct buffered_run *run, bool replace)
{
    bool takes_over = replace || !history->exists;
    struct entry entry = {
        .kind = history->exists ? ENTRY_REVISION : ENTRY_NEW,
        .arrival = ++run->result->locked->arrivals,
        .precedence = history->precedence + (replace && history->exists),
        .retraction = takes_over || history->stands ? 0 : history->retraction,
        .displaced = history->current,
        .other_trial = history->exists && history->trial != run->trial &&
                       history->trial != RUN_NO_TRIAL && run->trial != RUN_NO_TRIAL,
    };
    add_version(index,
                &(struct version){history, run->digests.content, entry.arrival, entry.retraction});
    history->exists = true;
    history->precedence = entry.precedence;
    history->trial = run->trial;
    history->current = takes_over ? entry.arrival : history->current;
    history->contested = !takes_over;
    history->stands |= takes_over;
    return entry;
}

struct entry version_index_add(struct version_index *index, const struct buffered_run *run,
                               bool replace)
{
    struct history *history = history_of(index, run);
    struct version *seen = find_version(index, history, run);

    if (seen && (!replace || (seen->arrival == history->current && !history->contested)))
        return add_duplicate(history, seen, run);
    return add_new_version(index, history, run, replace);
}

void version_index_count_superseded(const struct version_index *index)
{
    for (size_t i = 0; i < index->history_count; i++) {
        const struct history *history = &index->histories[i];
        if (history->superseded_sender && !history->current_sent && !history->contested)
            history->superseded_sender->counts.superseded++;
    }
}
