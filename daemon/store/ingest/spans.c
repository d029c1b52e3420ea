#include "daemon/store/ingest/spans.h"

#include "daemon/logs/limits.h"
#include "embedded.h"

struct span_join {
    PGconn *db;
    json_t *keys;         /* a trace's id to its key in the store */
    json_t *unstored;     /* {trace id: {span id: span}} */
    json_t *rows, *fates; /* the arguments of save.sql */
};

void span_join_free(struct span_join *join)
{
    json_decref(join->keys);
    json_decref(join->unstored);
    json_decref(join->rows);
    json_decref(join->fates);
    g_free(join);
}

static struct span_join *span_join_new(PGconn *db, const struct read_options *options,
                                       json_t *traces)
{
    struct span_join *join = g_new(struct span_join, 1);
    json_auto_t *described = read_options_describe(options);
    const char *id;
    json_t *spans;

    *join = (struct span_join){db, json_object(), json_object(), json_array(), json_array()};
    json_object_del(described, "format");
    json_object_foreach (traces, id, spans) {
        json_auto_t *parts = json_pack("[s, O, s?]", id, described, options->only_benchmark);
        g_autofree char *key = digest_json(parts);
        json_object_set_new(join->keys, id, json_string(key));
        json_object_set_new(join->unstored, id, json_copy(spans));
    }
    return join;
}

/* A new object. */
static json_t *without_messages(json_t *span)
{
    json_t *fields = json_copy(span);
    json_object_del(fields, "messages");
    return fields;
}

/* A span that comes again with other fields takes the place of the stored one. */
static void add_stored(struct span_join *join, json_t *traces, const PGresult *stored, int row)
{
    enum { TRACE, SPAN, FIELDS, MESSAGES };
    const char *trace = PQgetvalue(stored, row, TRACE), *id = PQgetvalue(stored, row, SPAN);
    json_t *spans = json_object_get(traces, trace), *sent = json_object_get(spans, id);
    json_auto_t *span = json_loads(PQgetvalue(stored, row, FIELDS), 0, NULL);
    json_auto_t *sent_fields = without_messages(sent);

    if (json_equal(span, sent_fields))
        json_object_del(json_object_get(join->unstored, trace), id);
    if (sent)
        return;
    if (!PQgetisnull(stored, row, MESSAGES))
        json_object_set_new(span, "messages",
                            json_loads(PQgetvalue(stored, row, MESSAGES), 0, NULL));
    json_object_set(spans, id, span);
}

/* A trace that is past the limit is rejected whatever else comes, so it need not grow. */
static void stop_overgrown(struct span_join *join, json_t *traces)
{
    const char *id;
    json_t *spans;

    json_object_foreach (traces, id, spans) {
        json_t *unstored = json_object_get(join->unstored, id);
        if (json_object_size(spans) - json_object_size(unstored) > LIMIT_ACTIONS)
            json_object_clear(unstored);
    }
}

struct span_join *span_join_begin(PGconn *db, const struct read_options *options, json_t *traces,
                                  struct error *err)
{
    struct span_join *join = span_join_new(db, options, traces);
    g_autofree char *keys = json_to_text(join->keys);
    g_autoptr(PGresult) stored = db_run(db, sql_spans_lock, DB_ARGS(keys), err)
                                     ? db_query(db, sql_spans_load, DB_ARGS(keys), err)
                                     : NULL;
    if (!stored) {
        span_join_free(join);
        return NULL;
    }
    for (int row = 0; row < PQntuples(stored); row++)
        add_stored(join, traces, stored, row);
    stop_overgrown(join, traces);
    return join;
}

void span_join_keep(struct span_join *join, const char *trace, const struct digest *run)
{
    const char *key = json_text_at(join->keys, trace), *id;
    g_autofree char *identity = run ? digest_to_text(*run) : NULL;
    json_t *span;

    if (run)
        json_array_append_new(join->fates, json_pack("{ss, ss}", "trace", key, "run", identity));
    json_object_foreach (json_object_get(join->unstored, trace), id, span) {
        json_array_append_new(join->rows,
                              json_pack("{ss, ss, ss?, so, sO*}", "trace", key, "id", id, "run",
                                        identity, "fields", without_messages(span), "messages",
                                        json_object_get(span, "messages")));
    }
}

void span_join_drop(struct span_join *join, const char *trace)
{
    json_array_append_new(join->fates, json_pack("{ss}", "trace", json_text_at(join->keys, trace)));
}

bool span_join_has_new_spans(const struct span_join *join)
{
    return json_array_size(join->rows) > 0;
}

/* Numbers keep all their digits, so that stored spans give the very run that they first gave. */
bool span_join_save(const struct span_join *join, int64_t source_id, struct error *err)
{
    g_autofree char *rows = json_dumps(join->rows, JSON_COMPACT);
    g_autofree char *fates = json_to_text(join->fates);

    return db_run(join->db, sql_spans_save, DB_ARGS(DB_INTEGER(source_id), rows, fates), err);
}
