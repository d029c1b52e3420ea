/* A reader that was corrected may name a run otherwise than it did for format 1. Where the store
 * has the run under its former names it keeps them, since under both it would count twice. */
#include "daemon/store/ingest/commit_steps.h"
#include "embedded.h"

/* A former run follows the run that it stands for. */
static void choose(struct buffered_run *former, bool chosen)
{
    former->is_left_out = !chosen;
    former[-1].is_left_out = chosen;
    former->source->counts.under_former_names += chosen;
}

static void gather(const struct run_buffer *buffer, GPtrArray *runs, json_t *keys)
{
    for (size_t i = 0; buffer->former_runs && i < buffer->runs->len; i++) {
        struct buffered_run *run = run_buffer_run(buffer, i);
        if (!run->is_former)
            continue;
        json_t *key = run_buffer_key(buffer, run);
        json_object_update_new(key, json_pack("{ss, ss}", "agent", run->result->agent, "benchmark",
                                              run->result->benchmark));
        json_array_append_new(keys, key);
        g_ptr_array_add(runs, run);
        choose(run, false);
    }
}

bool commit_choose_former_runs(struct commit *commit, struct error *err)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    json_auto_t *keys = json_array();

    for (size_t i = 0; i < commit->count; i++)
        gather(commit->buffers[i], runs, keys);
    if (runs->len == 0)
        return true;

    g_autofree char *text = json_to_text(keys);
    g_autoptr(PGresult) stored =
        db_query(commit->db, sql_ingest_find_format1_runs, DB_ARGS(text), err);
    for (int row = 0; stored && row < PQntuples(stored); row++)
        choose(runs->pdata[db_integer(stored, row, 0)], true);
    return stored != NULL;
}
