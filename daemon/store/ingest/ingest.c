#include "daemon/store/ingest/ingest.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

#include "daemon/logs/json/write.h"
#include "daemon/store/ingest/spans.h"

enum {
    BUFFER_MAX_RECORDS = 20000,
    BUFFER_MAX_BYTES = 12 << 20,
    BUFFER_MAX_SECONDS = 2, /* so that a slow stream is not held back */
};

struct ingest {
    struct sink sink; /* first, so that a sink is its ingest */
    struct committer *committer;
    struct ingest_options options;
    bool is_limited; /* to one benchmark */
    char *common;    /* the columns that all its sources share, as a JSON object left open */
    struct receipt receipt;

    struct run_buffer *buffer;
    gint64 buffer_started;
    sem_t idle; /* taken while a buffer is with the committer, which then owns counts and failure */
    struct error failure;
    ingest_done *done;
    void *done_context;

    char *source_name;
    struct source_state *source_state;
    struct buffered_source *source_part; /* NULL until the source has something in this buffer */
    uint64_t source_rejects;
    bool has_run;           /* of the trace in hand */
    struct digest last_run; /* its identity */
};

static void take_outcome(struct ingest *ingest, const struct ingest_counts *counts,
                         const struct error *failure)
{
    ingest_counts_add(&ingest->receipt.counts, counts);
    if (failure)
        ingest->failure = *failure;
}

static void on_committed(const struct ingest_counts *counts, const struct error *failure,
                         void *context)
{
    struct ingest *ingest = context;
    take_outcome(ingest, counts, failure);
    sem_post(&ingest->idle);
}

static void wait_until_idle(struct ingest *ingest)
{
    TEMP_FAILURE_RETRY(sem_wait(&ingest->idle));
}

/* On success the caller must submit a buffer or post to idle. */
static bool take_turn(struct ingest *ingest, struct error *err)
{
    wait_until_idle(ingest);
    if (ingest->failure.kind == ERR_NONE)
        return true;
    *err = ingest->failure;
    sem_post(&ingest->idle);
    return false;
}

static bool flush(struct ingest *ingest, struct error *err)
{
    if (!ingest->buffer)
        return true;
    if (!take_turn(ingest, err))
        return false;
    ingest->source_part = NULL;
    committer_submit(ingest->committer, g_steal_pointer(&ingest->buffer), on_committed, ingest);
    return true;
}

static bool buffer_is_due(const struct ingest *ingest)
{
    const struct run_buffer *buffer = ingest->buffer;
    return buffer->runs->len + buffer->kept_rejects >= BUFFER_MAX_RECORDS ||
           buffer->rows->len + buffer->text_bytes >= BUFFER_MAX_BYTES ||
           g_get_monotonic_time() - ingest->buffer_started >
               BUFFER_MAX_SECONDS * G_TIME_SPAN_SECOND;
}

/* Makes room for one more record of the current source. */
static bool open_part(struct ingest *ingest, struct error *err)
{
    if (ingest->buffer && buffer_is_due(ingest) && !flush(ingest, err))
        return false;
    if (!ingest->buffer) {
        ingest->buffer = run_buffer_new(ingest->options.replace, ingest->is_limited);
        ingest->buffer_started = g_get_monotonic_time();
    }
    if (!ingest->source_part) {
        ingest->source_part =
            run_buffer_add_source(ingest->buffer, ingest->common, ingest->source_state);
        json_write_string(json_write_key(ingest->source_part->row, "name"), ingest->source_name);
    }
    return true;
}

static void forget_source(struct ingest *ingest)
{
    g_clear_pointer(&ingest->source_name, g_free);
    g_clear_pointer(&ingest->source_state, g_atomic_rc_box_release);
    ingest->source_part = NULL;
    ingest->source_rejects = 0;
}

static bool on_begin(struct sink *sink, const struct source *source, struct error *err)
{
    struct ingest *ingest = (struct ingest *)sink;
    (void)err;
    forget_source(ingest);
    ingest->source_name = g_strdup(source->name);
    ingest->source_state = g_atomic_rc_box_new0(struct source_state);
    return true;
}

static bool on_run(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    struct ingest *ingest = (struct ingest *)sink;
    if (!open_part(ingest, err))
        return false;
    run_buffer_add_run(ingest->buffer, ingest->source_part, run, line);
    ingest->has_run = true;
    ingest->last_run = run_buffer_run(ingest->buffer, ingest->buffer->runs->len - 1)->identity;
    if (ingest->options.on_run)
        ingest->options.on_run(run, ingest->options.context);
    return true;
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    struct ingest *ingest = (struct ingest *)sink;
    if (!open_part(ingest, err))
        return false;
    ingest->source_part->counts.rejected++;
    if (ingest->source_rejects++ < RECEIPT_MAX_REJECTS)
        run_buffer_keep_reject(ingest->buffer, ingest->source_part, reject);
    receipt_add_reject(&ingest->receipt, ingest->source_name, reject);
    return true;
}

static bool await_commit(struct ingest *ingest, struct error *err)
{
    if (!take_turn(ingest, err))
        return false;
    sem_post(&ingest->idle);
    return true;
}

static void read_traces(struct ingest *ingest, const struct span_group *group,
                        struct span_join *join)
{
    const char *id;
    json_t *spans;

    json_object_foreach (group->traces, id, spans) {
        ingest->has_run = false;
        bool is_of_use = group->read_trace(id, spans, group->context);
        if (is_of_use)
            span_join_keep(join, id, ingest->has_run ? &ingest->last_run : NULL);
        else
            span_join_drop(join, id);
    }
}

/* The traces stay locked until their runs are committed, so a run of fewer spans never comes after
 * one of more. A crash between the two commits costs a repeat, whose runs are duplicates. */
static bool join_spans(struct ingest *ingest, PGconn *db, const struct span_group *group,
                       struct error *err)
{
    struct span_join *join = span_join_begin(db, ingest->options.reading, group->traces, err);

    if (!join)
        return false;
    read_traces(ingest, group, join);
    bool saved = (!span_join_has_new_spans(join) || open_part(ingest, err)) && flush(ingest, err) &&
                 await_commit(ingest, err) && span_join_save(join, ingest->source_state->id, err);
    span_join_free(join);
    return saved;
}

/* A source that has a row needs a part in the buffer, for its end to be recorded. */
static bool on_spans(struct sink *sink, const struct span_group *group, struct error *err)
{
    struct ingest *ingest = (struct ingest *)sink;
    PGconn *db = await_commit(ingest, err) ? committer_begin_beside(ingest->committer, err) : NULL;

    inventory_doubt(sink->inventory); /* spans that wait for their root do not last */
    return db &&
           committer_end_beside(ingest->committer, db, join_spans(ingest, db, group, err), err) &&
           (!ingest->source_state->id || open_part(ingest, err));
}

static void on_notice(struct sink *sink, const char *text)
{
    receipt_add_notice(&((struct ingest *)sink)->receipt, text);
}

static void end_part(struct buffered_source *part, const struct source *source)
{
    if (source->format)
        json_write_string(json_write_key(part->row, "format"), source->format);
    json_write_string(json_write_key(part->row, "digest"), source->digest);
    json_write_count(json_write_key(part->row, "bytes"), source->bytes);
    part->has_ended = true;
}

/* A buffer is flushed only ahead of a record, so a source's last record is still here. One that
 * gave neither a run nor a reject leaves no row. */
static bool on_end(struct sink *sink, const struct source *source, struct error *err)
{
    struct ingest *ingest = (struct ingest *)sink;
    ingest->receipt.skipped += source->companion;
    ingest->receipt.sources += !source->companion;
    if (ingest->source_part)
        end_part(ingest->source_part, source);
    if (ingest->options.on_source)
        ingest->options.on_source(source, ingest->options.context);
    (void)err;
    return true;
}

static char *common_columns(const struct ingest_options *options)
{
    json_auto_t *described = read_options_describe(options->reading);
    g_autofree char *reading = json_to_text(described);
    GString *row = g_string_new("{");

    g_string_append(json_write_key(row, "options"), reading);
    g_string_append(json_write_key(row, "replaces"), options->replace ? "true" : "false");
    if (options->sender)
        json_write_string(json_write_key(row, "sender"), options->sender);
    return g_string_free(row, FALSE);
}

struct ingest *ingest_new(struct committer *committer, const struct ingest_options *options)
{
    struct ingest *ingest = g_new(struct ingest, 1);
    *ingest = (struct ingest){
        .sink = {on_begin, on_run, on_reject, on_notice, on_end, options->inventory,
                 .spans = on_spans},
        .committer = committer,
        .options = *options,
        .is_limited = options->reading->only_benchmark != NULL,
        .common = common_columns(options),
        .receipt = receipt_new(),
    };
    sem_init(&ingest->idle, 0, 1);
    return ingest;
}

void ingest_free(struct ingest *ingest)
{
    wait_until_idle(ingest);
    sem_destroy(&ingest->idle);
    forget_source(ingest);
    run_buffer_free(ingest->buffer);
    receipt_clear(&ingest->receipt);
    g_free(ingest->common);
    g_free(ingest);
}

struct sink *ingest_sink(struct ingest *ingest)
{
    return &ingest->sink;
}

size_t ingest_pending_bytes(const struct ingest *ingest)
{
    enum { BYTES_PER_REJECT = 1024, BYTES_PER_RESULT = 1024 };
    const struct run_buffer *buffer = ingest->buffer;
    return !buffer ? 0
                   : buffer->rows->len + buffer->text_bytes +
                         buffer->runs->len * sizeof(struct buffered_run) +
                         buffer->results->len * BYTES_PER_RESULT +
                         buffer->kept_rejects * BYTES_PER_REJECT;
}

bool ingest_finish(struct ingest *ingest, struct error *err)
{
    if (!flush(ingest, err) || !await_commit(ingest, err))
        return false;
    receipt_conclude(&ingest->receipt);
    return true;
}

static void on_last_committed(const struct ingest_counts *counts, const struct error *failure,
                              void *context)
{
    struct ingest *ingest = context;
    take_outcome(ingest, counts, failure);
    receipt_conclude(&ingest->receipt);
    sem_post(&ingest->idle);
    ingest->done(ingest, failure, ingest->done_context);
}

void ingest_finish_later(struct ingest *ingest, ingest_done *done, void *context)
{
    struct error err;
    ingest->done = done;
    ingest->done_context = context;
    if (!take_turn(ingest, &err))
        done(ingest, &err, context);
    else if (!ingest->buffer)
        on_last_committed(&(struct ingest_counts){0}, NULL, ingest);
    else
        committer_submit(ingest->committer, g_steal_pointer(&ingest->buffer), on_last_committed,
                         ingest);
}

const struct receipt *ingest_receipt(const struct ingest *ingest)
{
    return &ingest->receipt;
}
