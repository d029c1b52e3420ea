#include <string.h>
#include <xxhash.h>

#include "daemon/store/ingest/commit_steps.h"
#include "embedded.h"

enum { STATEMENT_BYTES = 1 << 20, SHORTEST_OPENING = 1000 };

enum { RESULT_ID, ARRIVAL, SOURCE_ID, OPENING_ID, OPENING, REST, COLUMN_COUNT };
static const enum wire_type column_types[COLUMN_COUNT] = {WIRE_INT4, WIRE_INT8, WIRE_INT8,
                                                          WIRE_INT8, WIRE_TEXT, WIRE_TEXT};

struct statement {
    GString *columns[COLUMN_COUNT];
    size_t rows;
    bool added;              /* whether any was new to the store */
    GHashTable *opening_ids; /* of those that it holds */
};

/* Where the second message starts, or 0 if the first is too short to be worth sharing. */
static size_t opening_length(const char *transcript)
{
    const char *second = strstr(transcript, ",{\"role\":\"");
    return second && second - transcript >= SHORTEST_OPENING ? (size_t)(second - transcript) : 0;
}

static void put_transcript(struct statement *statement, const struct new_transcript *transcript)
{
    GString **columns = statement->columns;
    const char *text = transcript->run->transcript;
    int32_t result_id = transcript->run->result->locked->id;
    size_t length = opening_length(text);
    /* The seed tells the same opening of two results apart, and 0 stands for none. */
    int64_t id = length ? (int64_t)(XXH3_64bits_withSeed(text, length, result_id) | 1) : 0;

    wire_put_int4(columns[RESULT_ID], result_id);
    wire_put_int8(columns[ARRIVAL], transcript->arrival);
    wire_put_int8(columns[SOURCE_ID], transcript->run->source->next.id);
    wire_put_optional_int8(columns[OPENING_ID], id, 0);
    if (id && g_hash_table_add(statement->opening_ids, g_memdup2(&id, sizeof id)))
        wire_put_bytes(columns[OPENING], text, length);
    else
        wire_put_null(columns[OPENING]);
    wire_put_text(columns[REST], text + length);
    statement->rows++;
}

/* Takes the statement's columns. */
static bool send_statement(struct commit *commit, struct statement *statement, bool replace,
                           struct error *err)
{
    GBytes *arrays[COLUMN_COUNT + 1] = {NULL};

    for (size_t i = 0; i < COLUMN_COUNT; i++)
        arrays[i] = wire_array_parameter(statement->columns[i], column_types[i], statement->rows);
    g_autoptr(PGresult) added = db_query_binary(commit->db, sql_ingest_add_transcripts,
                                                DB_ARGS(replace ? "true" : "false"), arrays, err);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        g_bytes_unref(arrays[i]);
    for (int row = 0; added && row < PQntuples(added); row++)
        commit_counts_of(commit, wire_integer(added, row, 0, 0))->transcripts++;
    statement->added = added && PQntuples(added) > 0;
    return added != NULL;
}

/* Sends the transcripts from *next on that fit one statement, and moves *next past them. */
static bool add_some(struct commit *commit, size_t *next, struct error *err)
{
    const struct new_transcript *all = (void *)commit->transcripts->data;
    const size_t first = *next;
    bool replace = all[*next].replace;
    g_autoptr(GHashTable) opening_ids =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    struct statement statement = {.opening_ids = opening_ids};

    for (size_t i = 0; i < COLUMN_COUNT; i++)
        statement.columns[i] = g_string_new(NULL);
    while (*next < commit->transcripts->len && all[*next].replace == replace &&
           statement.columns[OPENING]->len + statement.columns[REST]->len < STATEMENT_BYTES)
        put_transcript(&statement, &all[(*next)++]);
    if (!send_statement(commit, &statement, replace, err))
        return false;
    /* A stored run that gains a transcript may gain a cause of failure. */
    for (size_t i = first; statement.added && i < *next; i++)
        all[i].run->result->locked->changed = true;
    return true;
}

bool commit_add_transcripts(struct commit *commit, struct error *err)
{
    for (size_t next = 0; next < commit->transcripts->len;) {
        if (!add_some(commit, &next, err))
            return false;
    }
    return true;
}
