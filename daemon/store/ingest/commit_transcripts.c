#include "daemon/store/ingest/commit_steps.h"
#include "embedded.h"

enum { STATEMENT_BYTES = 1 << 20 };

/* Sends the transcripts from *next on that fit one statement, and moves *next past them. */
static bool add_some(struct commit *commit, size_t *next, struct error *err)
{
    const struct new_transcript *all = (void *)commit->transcripts->data;
    GString *result_ids = g_string_new(NULL), *arrivals = g_string_new(NULL);
    GString *source_ids = g_string_new(NULL), *bodies = g_string_new(NULL);
    bool replace = all[*next].replace;
    size_t count = 0;

    for (; *next < commit->transcripts->len && all[*next].replace == replace &&
           bodies->len < STATEMENT_BYTES;
         ++*next, count++) {
        const struct buffered_run *run = all[*next].run;
        wire_put_int4(result_ids, run->result->locked->id);
        wire_put_int8(arrivals, all[*next].arrival);
        wire_put_int8(source_ids, run->source->next.id);
        wire_put_text(bodies, run->transcript);
    }
    GBytes *arrays[] = {wire_array_parameter(result_ids, WIRE_INT4, count),
                        wire_array_parameter(arrivals, WIRE_INT8, count),
                        wire_array_parameter(source_ids, WIRE_INT8, count),
                        wire_array_parameter(bodies, WIRE_TEXT, count), NULL};
    g_autoptr(PGresult) added = db_query_binary(commit->db, sql_ingest_add_transcripts,
                                                DB_ARGS(replace ? "true" : "false"), arrays, err);
    for (GBytes **array = arrays; *array; array++)
        g_bytes_unref(*array);
    for (int row = 0; added && row < PQntuples(added); row++)
        commit_counts_of(commit, wire_integer(added, row, 0, 0))->transcripts++;
    return added != NULL;
}

bool commit_add_transcripts(struct commit *commit, struct error *err)
{
    for (size_t next = 0; next < commit->transcripts->len;) {
        if (!add_some(commit, &next, err))
            return false;
    }
    return true;
}
