#include "daemon/store/ingest/ingest.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

enum {
    BATCH_MAX_RECORDS = 20000,
    BATCH_MAX_BYTES = 12 << 20,
    BATCH_MAX_SECONDS = 2, /* so that a slow stream is not held back */
};

struct intake {
    struct sink sink; /* first, so that a sink is its intake */
    struct committer *committer;
    struct intake_options options;
    json_t *common; /* the columns that all its sources share */
    struct receipt receipt;

    struct batch *batch;
    gint64 batch_started;
    sem_t idle; /* taken while a batch is with the committer, which then owns tally and failure */
    struct error failure;
    intake_done *done;
    void *done_context;

    json_t *source_row;
    struct source_state *source_state;
    struct batch_source *source_part; /* NULL until the source has something in this batch */
    uint64_t source_rejects;
};

static void take_outcome(struct intake *intake, const struct tally *tally,
                         const struct error *failure)
{
    tally_add(&intake->receipt.tally, tally);
    if (failure)
        intake->failure = *failure;
}

static void on_committed(const struct tally *tally, const struct error *failure, void *context)
{
    struct intake *intake = context;
    take_outcome(intake, tally, failure);
    sem_post(&intake->idle);
}

static void wait_until_idle(struct intake *intake)
{
    TEMP_FAILURE_RETRY(sem_wait(&intake->idle));
}

/* On success the caller must submit a batch or post to idle. */
static bool take_turn(struct intake *intake, struct error *err)
{
    wait_until_idle(intake);
    if (intake->failure.kind == ERR_NONE)
        return true;
    *err = intake->failure;
    sem_post(&intake->idle);
    return false;
}

static bool flush(struct intake *intake, struct error *err)
{
    if (!intake->batch)
        return true;
    if (!take_turn(intake, err))
        return false;
    intake->source_part = NULL;
    committer_submit(intake->committer, g_steal_pointer(&intake->batch), on_committed, intake);
    return true;
}

static bool batch_is_due(const struct intake *intake)
{
    const struct batch *batch = intake->batch;
    return batch->runs->len + batch->kept_rejects >= BATCH_MAX_RECORDS ||
           batch->rows->len >= BATCH_MAX_BYTES ||
           g_get_monotonic_time() - intake->batch_started > BATCH_MAX_SECONDS * G_TIME_SPAN_SECOND;
}

/* Makes room for one more record of the current source. */
static bool open_part(struct intake *intake, struct error *err)
{
    if (intake->batch && batch_is_due(intake) && !flush(intake, err))
        return false;
    if (!intake->batch) {
        intake->batch = batch_new(intake->options.replace);
        intake->batch_started = g_get_monotonic_time();
    }
    if (!intake->source_part)
        intake->source_part =
            batch_add_source(intake->batch, intake->source_row, intake->source_state);
    return true;
}

static void forget_source(struct intake *intake)
{
    g_clear_pointer(&intake->source_row, json_decref);
    g_clear_pointer(&intake->source_state, g_atomic_rc_box_release);
    intake->source_part = NULL;
    intake->source_rejects = 0;
}

static bool on_begin(struct sink *sink, const struct source *source, struct error *err)
{
    struct intake *intake = (struct intake *)sink;
    (void)err;
    forget_source(intake);
    intake->source_row = json_pack("{ss}", "name", source->name);
    json_object_update(intake->source_row, intake->common);
    intake->source_state = g_atomic_rc_box_new0(struct source_state);
    return true;
}

static bool on_run(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    struct intake *intake = (struct intake *)sink;
    if (!open_part(intake, err))
        return false;
    batch_add_run(intake->batch, intake->source_part, run, line);
    if (intake->options.on_run)
        intake->options.on_run(run, intake->options.context);
    return true;
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    struct intake *intake = (struct intake *)sink;
    if (!open_part(intake, err))
        return false;
    intake->source_part->tally.rejected++;
    if (intake->source_rejects++ < RECEIPT_MAX_REJECTS)
        batch_keep_reject(intake->batch, intake->source_part, reject);
    receipt_add_reject(&intake->receipt, json_text_at(intake->source_row, "name"), reject);
    return true;
}

static void on_notice(struct sink *sink, const char *text)
{
    receipt_add_notice(&((struct intake *)sink)->receipt, text);
}

/* A batch is flushed only ahead of a record, so a source's last record is still here. One that gave
 * neither a run nor a reject leaves no row. */
static bool on_end(struct sink *sink, const struct source *source, struct error *err)
{
    struct intake *intake = (struct intake *)sink;
    intake->receipt.skipped += source->companion;
    intake->receipt.sources += !source->companion;
    if (intake->source_part)
        json_object_update_new(intake->source_part->row,
                               json_pack("{ss?, ss, sI}", "format", source->format, "digest",
                                         source->digest, "bytes", (json_int_t)source->bytes));
    if (intake->options.on_source)
        intake->options.on_source(source, intake->options.context);
    (void)err;
    return true;
}

static json_t *describe_reading(const struct read_options *reading)
{
    json_t *described =
        json_pack("{ss*, ss*, ss*, ss*, ss*, ss*, ss*, so, so}", "format", reading->format, "agent",
                  reading->agent, "benchmark", reading->benchmark, "condition", reading->condition,
                  "variant", reading->variant, "batch", reading->batch, "scorer", reading->scorer,
                  "threshold", json_number_or_null(reading->threshold), "confidence_scale",
                  json_number_or_null(reading->confidence_scale));
    GHashTableIter fields;
    void *name, *path;

    g_hash_table_iter_init(&fields, reading->fields);
    while (g_hash_table_iter_next(&fields, &name, &path))
        json_object_set_new(json_object_at(described, "field"), name, json_string(path));
    return described;
}

struct intake *intake_new(struct committer *committer, const struct intake_options *options)
{
    struct intake *intake = g_new(struct intake, 1);
    *intake = (struct intake){
        .sink = {on_begin, on_run, on_reject, on_notice, on_end},
        .committer = committer,
        .options = *options,
        .common = json_pack("{so, ss?}", "options", describe_reading(options->reading), "sender",
                            options->sender),
        .receipt = receipt_new(),
    };
    sem_init(&intake->idle, 0, 1);
    return intake;
}

void intake_free(struct intake *intake)
{
    wait_until_idle(intake);
    sem_destroy(&intake->idle);
    forget_source(intake);
    batch_free(intake->batch);
    receipt_clear(&intake->receipt);
    json_decref(intake->common);
    g_free(intake);
}

struct sink *intake_sink(struct intake *intake)
{
    return &intake->sink;
}

size_t intake_pending_bytes(const struct intake *intake)
{
    enum { BYTES_PER_REJECT = 1024, BYTES_PER_RESULT = 1024 };
    const struct batch *batch = intake->batch;
    return !batch ? 0
                  : batch->rows->len + batch->runs->len * sizeof(struct batch_run) +
                        batch->results->len * BYTES_PER_RESULT +
                        batch->kept_rejects * BYTES_PER_REJECT;
}

bool intake_finish(struct intake *intake, struct error *err)
{
    if (!flush(intake, err) || !take_turn(intake, err))
        return false;
    receipt_conclude(&intake->receipt);
    sem_post(&intake->idle);
    return true;
}

static void on_last_committed(const struct tally *tally, const struct error *failure, void *context)
{
    struct intake *intake = context;
    take_outcome(intake, tally, failure);
    receipt_conclude(&intake->receipt);
    sem_post(&intake->idle);
    intake->done(intake, failure, intake->done_context);
}

void intake_finish_later(struct intake *intake, intake_done *done, void *context)
{
    struct error err;
    intake->done = done;
    intake->done_context = context;
    if (!take_turn(intake, &err))
        done(intake, &err, context);
    else if (!intake->batch)
        on_last_committed(&(struct tally){0}, NULL, intake);
    else
        committer_submit(intake->committer, g_steal_pointer(&intake->batch), on_last_committed,
                         intake);
}

const struct receipt *intake_receipt(const struct intake *intake)
{
    return &intake->receipt;
}
