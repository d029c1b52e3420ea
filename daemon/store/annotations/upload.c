#include "daemon/store/annotations/upload.h"

#include <string.h>

#include "daemon/logs/record/kinds/annotation_record.h"
#include "daemon/store/annotations/annotations.h"
#include "embedded.h"

enum { COMMIT_RECORDS = 5000, COMMIT_BYTES = 8 << 20, MOST_ANNOTATORS = 1000 };
enum found_column { RUNS, RESULT_ID, TASK, IDENTITY, DIFFERENCES, HAS_RESULT };

/* A record that waits for the next commit. Rejects wait too, so that they keep their order. */
struct waiting {
    uint64_t line;
    int64_t annotator_id;
    json_t *fields; /* NULL for a reject */
    char *field, *message;
    bool over_limit;
};

struct annotation_upload {
    struct sink sink;
    PGconn *db;
    const struct read_options *options;
    const char *annotator, *sender, *source;
    GHashTable *annotator_ids;
    GArray *waiting;
    json_t *names; /* of the run of each waiting record that is no reject */
    size_t bytes;
    uint64_t outranked, withdrawn, blank;
    struct receipt receipt;
    bool limits_waiting, is_random_sample;
    void (*on_commit)(void *context);
    void *context;
};

static void clear_waiting(void *element)
{
    struct waiting *record = element;
    json_decref(record->fields);
    g_free(record->field);
    g_free(record->message);
}

static void reject_now(struct annotation_upload *upload, struct reject reject)
{
    upload->receipt.counts.rejected++;
    receipt_add_reject(&upload->receipt, upload->source, &reject);
}

static char *describe_names(const json_t *names)
{
    GString *text = g_string_new(NULL);
    const char *key;
    const json_t *value;

    json_object_foreach ((json_t *)names, key, value) {
        g_autofree char *plain = json_to_plain_text(value);
        if (!g_str_equal(key, "result_id") && !g_str_equal(key, "identity"))
            g_string_append_printf(text, "%s%s '%.100s'", text->len ? ", " : "", key, plain);
    }
    return g_string_free(text, FALSE);
}

static char *explain_no_run(const struct annotation_upload *upload, const json_t *names,
                            const PGresult *found, int row)
{
    const char *differences = PQgetvalue(found, row, DIFFERENCES);
    const char *agent = json_text_at(names, "agent"), *benchmark = json_text_at(names, "benchmark");
    const char *only = upload->options->only_benchmark;
    g_autofree char *named = describe_names(names);

    if (db_integer(found, row, RUNS) > 1)
        return g_strdup_printf("ambiguous: %s runs have %s; tell them apart by %s%srun_key",
                               PQgetvalue(found, row, RUNS), named, differences,
                               *differences ? " or " : "");
    if (agent && benchmark && *PQgetvalue(found, row, HAS_RESULT) == 'f')
        return g_strdup_printf(
            "unknown run: none of agent '%.100s' on benchmark '%.100s' is stored", agent,
            benchmark);
    if (json_object_get(names, "identity"))
        return g_strdup_printf("unknown run: none that counts%s has this run_key%s%s",
                               only ? " on the allowed benchmark" : "", *named ? " and " : "",
                               named);
    return g_strdup_printf("unknown run: none that counts has %s", named);
}

static json_t *row_of(const struct annotation_upload *upload, const struct waiting *record,
                      const PGresult *found, int place)
{
    struct run_address run = {db_integer(found, place, RESULT_ID), PQgetvalue(found, place, TASK),
                              PQgetvalue(found, place, IDENTITY)};
    json_t *row = annotation_row(run, record->annotator_id, json_incref(record->fields));

    json_object_update_new(row, json_pack("{ss, sI, ss*}", "source", upload->source, "line",
                                          (json_int_t)record->line, "sender", upload->sender));
    return row;
}

/* The rows of the waiting records whose run was found. The others are rejected. */
static json_t *sort_waiting(struct annotation_upload *upload, const PGresult *found)
{
    json_t *rows = json_array();
    int place = 0;

    for (guint i = 0; i < upload->waiting->len; i++) {
        const struct waiting *record = &g_array_index(upload->waiting, struct waiting, i);
        if (!record->fields) {
            reject_now(upload, (struct reject){record->line, record->field, record->message,
                                               record->over_limit});
        } else if (db_integer(found, place, RUNS) == 1) {
            json_array_append_new(rows, row_of(upload, record, found, place++));
        } else {
            g_autofree char *cause =
                explain_no_run(upload, json_array_get(upload->names, place), found, place);
            reject_now(upload, (struct reject){record->line, NULL, cause});
            place++;
        }
    }
    return rows;
}

static bool count_outranked(struct annotation_upload *upload, const json_t *rows, struct error *err)
{
    g_autofree char *text = json_to_text(rows);
    g_autoptr(PGresult) counts =
        db_query(upload->db, sql_annotations_count_outranked, DB_ARGS(text), err);

    if (counts) {
        upload->outranked += db_integer(counts, 0, 0);
        upload->withdrawn += db_integer(counts, 0, 1);
    }
    return counts != NULL;
}

static bool store_waiting(struct annotation_upload *upload, struct error *err)
{
    g_autofree char *names = json_to_text(upload->names);
    g_autoptr(PGresult) found = db_query(upload->db, sql_annotations_find_runs,
                                         DB_ARGS(names, upload->options->only_benchmark), err);
    if (!found)
        return false;
    json_auto_t *rows = sort_waiting(upload, found);
    uint64_t added = 0;

    if (!annotations_add(upload->db, rows, &added, err) || !count_outranked(upload, rows, err))
        return false;
    upload->receipt.counts.accepted += added;
    upload->receipt.counts.duplicates += json_array_size(rows) - added;
    return true;
}

static bool begin(const struct annotation_upload *upload, struct error *err)
{
    return db_begin(upload->db, err) &&
           (!upload->limits_waiting ||
            db_run(upload->db, sql_annotations_limit_lock_wait, DB_NO_ARGS, err));
}

static bool commit(struct annotation_upload *upload, struct error *err)
{
    bool stored = upload->waiting->len == 0 ||
                  db_end(upload->db, begin(upload, err) && store_waiting(upload, err), err);

    g_array_set_size(upload->waiting, 0);
    json_array_clear(upload->names);
    upload->bytes = 0;
    if (upload->on_commit)
        upload->on_commit(upload->context);
    return stored;
}

static bool add_waiting(struct annotation_upload *upload, struct waiting record, struct error *err)
{
    g_array_append_val(upload->waiting, record);
    upload->bytes += record.fields ? json_dumpb(record.fields, NULL, 0, JSON_COMPACT) : 0;
    return (upload->waiting->len < COMMIT_RECORDS && upload->bytes < COMMIT_BYTES) ||
           commit(upload, err);
}

static bool on_reject(struct sink *sink, const struct reject *reject, struct error *err)
{
    return add_waiting((struct annotation_upload *)sink,
                       (struct waiting){reject->line, .field = g_strdup(reject->field),
                                        g_strdup(reject->message), reject->over_limit},
                       err);
}

static json_t *names_of(const struct annotation *annotation)
{
    const struct run *run = &annotation->run;
    const char *key = annotation->run_key;

    return json_pack("{so*, ss*, ss*, ss*, ss*, ss*, so*, ss*, ss*, ss*}", "result_id",
                     key ? json_integer(g_ascii_strtoll(key, NULL, 10)) : NULL, "identity",
                     key ? strchr(key, '-') + 1 : NULL, "agent", run->agent, "benchmark",
                     run->benchmark, "task", run->task, "id", run->id, "trial",
                     run->trial == RUN_NO_TRIAL ? NULL : json_integer(run->trial), "batch",
                     run->batch, "condition",
                     annotation->names_condition ? condition_names[run->condition] : NULL,
                     "variant", run->variant);
}

/* Why the record cannot be stored under an annotator's name, or NULL. */
static const char *annotator_fault(const struct annotation_upload *upload, const char *own)
{
    if (!own && !upload->annotator)
        return "annotator: missing; add it, or pass --annotator NAME";
    if (own && upload->annotator && !g_str_equal(own, upload->annotator))
        return "annotator: the record names another than --annotator does; leave the option out";
    if (own && g_hash_table_size(upload->annotator_ids) == MOST_ANNOTATORS &&
        !g_hash_table_contains(upload->annotator_ids, own))
        return "annotator: more than 1000 are named at once";
    return NULL;
}

static bool on_annotation(struct sink *sink, const void *record, uint64_t line, struct error *err)
{
    struct annotation annotation = *(const struct annotation *)record;
    struct annotation_upload *upload = (struct annotation_upload *)sink;
    const char *fault = annotator_fault(upload, annotation.annotator);
    const char *name = annotation.annotator ?: upload->annotator;

    upload->blank += annotation.is_blank;
    if (annotation.is_blank)
        return true;
    if (upload->is_random_sample && !annotation.draw)
        annotation.draw = DRAW_DECLARED;
    if (fault)
        return on_reject(sink, &(struct reject){line, "annotator", fault}, err);
    int64_t id = GPOINTER_TO_INT(g_hash_table_lookup(upload->annotator_ids, name));
    if (!id) {
        if (!annotator_id(upload->db, (struct annotator){name}, &id, err))
            return false;
        g_hash_table_insert(upload->annotator_ids, g_strdup(name), GINT_TO_POINTER(id));
    }
    json_array_append_new(upload->names, names_of(&annotation));
    return add_waiting(upload, (struct waiting){line, id, annotation_fields(&annotation)}, err);
}

static bool on_begin(struct sink *sink, const struct source *source, struct error *err)
{
    struct annotation_upload *upload = (struct annotation_upload *)sink;

    (void)err;
    upload->source = source->name;
    upload->outranked = upload->withdrawn = upload->blank = 0;
    upload->receipt.sources++;
    return true;
}

static void on_notice(struct sink *sink, const char *text)
{
    receipt_add_notice(&((struct annotation_upload *)sink)->receipt, text);
}

static void notice_count(struct sink *sink, uint64_t count, const char *what)
{
    g_autofree char *text =
        g_strdup_printf("in %" G_GUINT64_FORMAT " of the records, %s", count, what);
    if (count)
        on_notice(sink, text);
}

static bool on_end(struct sink *sink, const struct source *source, struct error *err)
{
    struct annotation_upload *upload = (struct annotation_upload *)sink;

    (void)source;
    if (!commit(upload, err))
        return false;
    notice_count(sink, upload->outranked,
                 "the success or confidence differs from the log's or another annotator's, which "
                 "stands; to overrule it, name this annotator in 'graders' under [benchmark NAME]");
    notice_count(sink, upload->blank,
                 "the sheet is not filled in; labels count as a random sample only as far down "
                 "the sheet as hardly any row is blank");
    notice_count(sink, upload->withdrawn,
                 "the annotator is retracted, so they do not count; see 'relix retract --list'");
    return true;
}

struct annotation_upload *annotation_upload_new(PGconn *db, struct read_options *options,
                                                const char *annotator, const char *sender,
                                                struct error *err)
{
    if (annotator && !annotator_check_name(annotator, err)) {
        error_wrap(err, "annotator");
        return NULL;
    }
    struct annotation_upload *upload = g_new(struct annotation_upload, 1);
    *upload = (struct annotation_upload){
        .sink = {.begin = on_begin,
                 .record = on_annotation,
                 .reject = on_reject,
                 .notice = on_notice,
                 .end = on_end},
        .db = db,
        .options = options,
        .annotator = annotator,
        .sender = sender,
        .annotator_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .waiting = g_array_new(FALSE, FALSE, sizeof(struct waiting)),
        .names = json_array(),
        .receipt = receipt_new(),
    };
    g_array_set_clear_func(upload->waiting, clear_waiting);
    options->kind = &annotation_kind;
    return upload;
}

void annotation_upload_free(struct annotation_upload *upload)
{
    g_hash_table_unref(upload->annotator_ids);
    g_array_unref(upload->waiting);
    json_decref(upload->names);
    receipt_clear(&upload->receipt);
    g_free(upload);
}

void annotation_upload_limit_waiting(struct annotation_upload *upload)
{
    upload->limits_waiting = true;
}

void annotation_upload_declare_random(struct annotation_upload *upload)
{
    upload->is_random_sample = true;
}

void annotation_upload_on_commit(struct annotation_upload *upload, void (*notify)(void *context),
                                 void *context)
{
    upload->on_commit = notify;
    upload->context = context;
}

struct sink *annotation_upload_sink(struct annotation_upload *upload)
{
    return &upload->sink;
}

const struct receipt *annotation_upload_receipt(const struct annotation_upload *upload)
{
    return &upload->receipt;
}
