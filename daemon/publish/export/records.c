#include "daemon/publish/export/records.h"

#include <errno.h>

#include "daemon/logs/record/fields/write.h"
#include "daemon/store/each_row.h"
#include "daemon/store/row.h"
#include "embedded.h"

struct record_writer {
    FILE *out;
    int failure; /* errno of the first write that failed */
    size_t count;
    GString *line;
    GHashTable *seen; /* an identity as text, to how many of this result's runs have had it */
};

/* Logs that an alias merges each number their trials from 0, so two of their runs can have one
 * identity under the merged name. The second would be read as a revision of the first unless it
 * got an id. Returns that id, or NULL for a run that needs none. */
static char *distinguishing_id(struct record_writer *writer, const struct run *run)
{
    if (run->id || run->finished_at != RUN_NO_TIME)
        return NULL;
    char *identity = digest_to_text(row_identity(writer->line, run));
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(writer->seen, identity));
    char *id = earlier ? g_strdup_printf("merged-%s-%u", identity, earlier + 1) : NULL;

    g_hash_table_insert(writer->seen, identity, GUINT_TO_POINTER(earlier + 1));
    return id;
}

static void write_line(struct record_writer *writer, const char *line)
{
    if (!writer->failure && fprintf(writer->out, "%s\n", line) < 0)
        writer->failure = errno;
    writer->count++;
}

static void write_run(const struct run *stored, struct run_origin origin, void *context)
{
    struct record_writer *writer = context;
    g_autofree char *id = distinguishing_id(writer, stored);
    struct run run = *stored;

    (void)origin;
    run.id = id ? id : run.id;
    run_write_json(g_string_truncate(writer->line, 0), &run);
    write_line(writer, writer->line->str);
}

static bool write_annotation(const PGresult *row, void *writer, struct error *err)
{
    (void)err;
    write_line(writer, wire_text(row, 0, 0));
    return true;
}

static bool write_result(PGconn *db, const json_t *result, const struct record_choice *choice,
                         struct record_writer *writer, struct error *err)
{
    struct run_query query = {json_text_at(result, "benchmark"),
                              json_text_at(result, "agent"),
                              choice->filter,
                              .details = true,
                              .only_stored = true,
                              .transcripts = choice->transcripts,
                              .as_logged = choice->as_logged,
                              .choice = choice->builds};

    if (!choice->annotations)
        return runs_each(db, &query, write_run, writer, err);
    return db_each_row(db, sql_annotations_export,
                       DB_ARGS(query.benchmark, query.agent, query.filter.since, query.filter.until,
                               query.filter.batch),
                       write_annotation, writer, err);
}

bool records_write(PGconn *db, const json_t *results, const struct record_choice *choice, FILE *out,
                   size_t *count, struct error *err)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(results); i++) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        struct record_writer writer = {out, .line = line, .seen = seen};

        if (!write_result(db, json_array_get(results, i), choice, &writer, err))
            return false;
        *count += writer.count;
        if (writer.failure) /* a reader that has seen enough, such as head, is no failure */
            return writer.failure == EPIPE ||
                   error_set(err, ERR_SYSTEM, "cannot write the %s: %s",
                             choice->annotations ? "annotations" : "runs",
                             g_strerror(writer.failure));
    }
    return true;
}
