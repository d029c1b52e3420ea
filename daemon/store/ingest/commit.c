#include "daemon/store/ingest/commit.h"

#include "daemon/logs/json/write.h"
#include "daemon/store/ingest/commit_steps.h"
#include "embedded.h"

static gint compare_source_ids(const void *one, const void *other)
{
    const struct buffered_source *const *a = one, *const *b = other;
    return ((*a)->next.id > (*b)->next.id) - ((*a)->next.id < (*b)->next.id);
}

struct ingest_counts *commit_counts_of(const struct commit *commit, int64_t source_id)
{
    const struct buffered_source *wanted = &(struct buffered_source){.next.id = source_id};
    struct buffered_source **found = bsearch(&wanted, commit->sources->pdata, commit->sources->len,
                                             sizeof(void *), compare_source_ids);
    return &(*found)->counts;
}

/* An earlier attempt may have left its marks. */
static void start_afresh(struct commit *commit, const struct run_buffer *buffer)
{
    for (size_t i = 0; i < buffer->sources->len; i++) {
        struct buffered_source *source = buffer->sources->pdata[i];
        source->next = *source->state;
        source->counts = (struct ingest_counts){.rejected = source->counts.rejected};
        g_ptr_array_add(commit->sources, source);
    }
    for (size_t i = 0; i < buffer->results->len; i++)
        ((struct buffered_result *)buffer->results->pdata[i])->locked = NULL;
}

static void write_source(GString *out, const struct buffered_source *source)
{
    const struct ingest_counts *counts = &source->counts;

    g_string_append(out, source->row->str);
    json_write_count(json_write_key(out, "id"), (uint64_t)source->next.id);
    json_write_count(json_write_key(out, "accepted"), counts->accepted);
    json_write_count(json_write_key(out, "duplicates"), counts->duplicates);
    json_write_count(json_write_key(out, "revised"), counts->revised);
    json_write_count(json_write_key(out, "rejected"), counts->rejected);
    json_write_count(json_write_key(out, "transcripts"), counts->transcripts);
    g_string_append_c(out, '}');
}

static void describe_source(json_t *done, struct buffered_source *source)
{
    const struct ingest_counts *counts = &source->counts;
    size_t i;
    json_t *reject;
    json_array_foreach (source->rejects, i, reject) {
        json_object_set_new(reject, "source_id", json_integer(source->next.id));
        json_array_append(json_array_at(done, "rejects"), reject);
    }
    source->next.stored_something |= counts->accepted || counts->revised || counts->transcripts;
    if (!source->next.stored_something && source->has_ended)
        json_array_append_new(json_array_at(done, "empty_sources"), json_integer(source->next.id));
}

static bool close_ingest(struct commit *commit, struct error *err)
{
    g_autoptr(GString) sources = g_string_new("[");

    for (size_t i = 0; i < commit->sources->len; i++) {
        write_source(i ? g_string_append_c(sources, ',') : sources, commit->sources->pdata[i]);
        describe_source(commit->done, commit->sources->pdata[i]);
    }
    g_string_append_c(sources, ']');
    for (size_t i = 0; i < commit->results->len; i++) {
        const struct locked_result *result = commit->results->pdata[i];
        if (result->changed)
            json_array_append_new(json_array_at(commit->done, "results"),
                                  json_pack("{si, sI, sb}", "id", result->id, "arrivals",
                                            (json_int_t)result->arrivals, "dated",
                                            result->has_task_dates));
    }
    g_autofree char *done = json_to_text(commit->done);
    return db_run(commit->db, sql_ingest_close, DB_ARGS(sources->str, done), err);
}

bool commit_write(PGconn *db, struct run_buffer *const *buffers, size_t count, struct error *err)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) transcripts = g_array_new(FALSE, FALSE, sizeof(struct new_transcript));
    json_auto_t *done = json_object(), *unsettled = json_array(), *first_trials = json_array();
    struct commit commit = {db,           buffers,   count,        sources,    results,
                            .done = done, unsettled, first_trials, transcripts};

    for (size_t i = 0; i < count; i++)
        start_afresh(&commit, buffers[i]);
    bool opened = commit_choose_former_runs(&commit, err) && commit_open(&commit, err);
    g_ptr_array_sort(sources, compare_source_ids);
    bool written = opened && commit_copy_runs(&commit, err) &&
                   commit_add_transcripts(&commit, err) && close_ingest(&commit, err) &&
                   commit_settle(&commit, err);
    json_decref(commit.opened);
    return written;
}
