#include "daemon/store/intake.h"

#include "daemon/logs/record/record_kind.h"
#include "embedded.h"

static struct intake_source *current(const struct intake *intake)
{
    return &g_array_index(intake->sources, struct intake_source, intake->sources->len - 1);
}

static void clear_source(void *source)
{
    json_decref(((struct intake_source *)source)->row);
}

static bool on_begin(struct sink *sink, const struct source *source, struct error *err)
{
    struct intake *intake = (struct intake *)sink;
    json_t *options = read_options_describe(intake->options);
    struct intake_source begun = {json_pack("{ss, ss, so, ss, si}", "name", source->name, "format",
                                            intake->options->kind->plural, "options", options,
                                            "sender", g_get_user_name(), "rejected", 0),
                                  intake->taken, intake->taken};

    (void)err;
    json_object_set_new(options, "kind", json_string(intake->options->kind->plural));
    g_array_append_val(intake->sources, begun);
    return true;
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    struct intake *intake = (struct intake *)sink;
    json_t *row = current(intake)->row;
    size_t rejected = json_count_at(row, "rejected");

    (void)err;
    intake->receipt.counts.rejected++;
    receipt_add_reject(&intake->receipt, json_text_at(row, "name"), reject);
    json_object_set_new(row, "rejected", json_integer((json_int_t)rejected + 1));
    if (rejected < RECEIPT_MAX_REJECTS)
        json_array_append_new(json_array_at(row, "rejects"),
                              json_pack("{sI, ss?, ss}", "line", (json_int_t)reject->line, "field",
                                        reject->field, "message", reject->message));
    return true;
}

static bool on_record(struct sink *sink, const void *record, uint64_t line, struct error *err)
{
    struct intake *intake = (struct intake *)sink;

    if (!intake->take(record, intake->context, err))
        return err->kind == ERR_INPUT &&
               on_reject(sink, &(struct reject){line, .message = err->message}, err);
    current(intake)->end = ++intake->taken;
    return true;
}

static void on_notice(struct sink *sink, const char *text)
{
    receipt_add_notice(&((struct intake *)sink)->receipt, text);
}

static bool on_end(struct sink *sink, const struct source *source, struct error *err)
{
    struct intake *intake = (struct intake *)sink;

    (void)err;
    intake->receipt.skipped += source->companion;
    intake->receipt.sources += !source->companion;
    json_object_update_new(current(intake)->row, json_pack("{ss, sI}", "digest", source->digest,
                                                           "bytes", (json_int_t)source->bytes));
    return true;
}

struct intake intake_start(const struct read_options *options, intake_taker *take, void *context)
{
    struct intake intake = {
        {on_begin, NULL, on_reject, on_notice, on_end, .record = on_record},
        options,
        take,
        context,
        g_array_new(FALSE, FALSE, sizeof(struct intake_source)),
        .receipt = receipt_new(),
    };
    g_array_set_clear_func(intake.sources, clear_source);
    return intake;
}

void intake_clear(struct intake *intake)
{
    g_array_unref(intake->sources);
    receipt_clear(&intake->receipt);
}

bool intake_read(struct intake *intake, const char *path, struct error *err)
{
    return logs_read_path(path, intake->options, &intake->sink, err);
}

bool intake_save_source(PGconn *db, const struct intake_source *source,
                        const struct ingest_counts *counts, int64_t *id, struct error *err)
{
    g_autofree char *row = json_to_text(source->row);
    g_autoptr(PGresult) saved =
        db_query(db, sql_store_save_source,
                 DB_ARGS(row, DB_INTEGER(counts->accepted), DB_INTEGER(counts->duplicates),
                         DB_INTEGER(counts->revised)),
                 err);
    if (saved)
        *id = db_integer(saved, 0, 0);
    return saved != NULL;
}
