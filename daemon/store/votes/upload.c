/* A vote's identity is what names it, and how many votes of that name came before it in its file,
 * so equal rows are all kept and none is kept twice. An unnamed vote, which has no id, no time and
 * not both a judge and a task, is the same only within a series: the files that are one log as it
 * grew. */
#include "daemon/store/votes/upload.h"

#include <inttypes.h>
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/logs/record/kinds/vote_record.h"
#include "daemon/store/each_row.h"
#include "daemon/store/intake.h"
#include "daemon/store/wire.h"
#include "embedded.h"

enum {
    MOST_VOTES = 20000000,
    MOST_BENCHMARKS = 1000,
    FEWEST_ANALYZED = 1000,
    COLUMNS = 17,
    COPY_CHUNK_BYTES = 256 * 1024
};

/* What is known of a vote. Hash tables find it by its first member. */
struct statement {
    struct digest identity;
    int64_t content;
    int64_t source_id;  /* that said so last */
    int32_t retraction; /* that withdraws it, if no source of it stands */
};

struct pending_vote {
    struct statement statement;
    struct digest name;
    size_t at, size; /* of its own columns in upload.rows */
    bool is_unnamed, is_stored, restates;
};

struct upload {
    PGconn *db;
    const char *judge;
    struct intake intake;
    GArray *votes;
    GString *rows;
    json_t *benchmarks;
    GHashTable *statements; /* the one that holds for each identity */
    GPtrArray *loaded;      /* owns those that came from the store */
};

/* One source on its way into the store. */
struct saving {
    const struct intake_source *source;
    struct pending_vote *votes, *end;
    char *benchmarks;      /* as JSON */
    GHashTable *namesakes; /* the ids of the stored sources of its name */
    GHashTable *balances;  /* see trade() */
    bool is_known;         /* a stored source is the same reading */
    int32_t retraction;    /* of a stored source with the same bytes */
    int64_t series, unnamed, fingerprint;
    struct ingest_counts counts;
    size_t stored;
};

static int64_t short_digest(struct digest digest)
{
    int64_t bits;
    memcpy(&bits, &digest, sizeof bits);
    return GINT64_FROM_BE(bits);
}

static guint hash_digest(const void *digest)
{
    return (guint)short_digest(*(const struct digest *)digest);
}

static gboolean same_digest(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(struct digest)) == 0;
}

static bool note_benchmark(struct upload *upload, const char *benchmark, struct error *err)
{
    if (json_array_has_text(upload->benchmarks, benchmark))
        return true;
    if (json_array_size(upload->benchmarks) == MOST_BENCHMARKS)
        return error_set(err, ERR_LIMIT, "the votes name more than %d benchmarks", MOST_BENCHMARKS);
    return json_array_append_new(upload->benchmarks, json_string(benchmark)) == 0;
}

static bool take_vote(const void *record, void *context, struct error *err)
{
    const struct vote *vote = record;
    struct upload *upload = context;
    const char *benchmark = vote->benchmark ?: VOTES_BENCHMARK,
               *judge = upload->judge ?: vote->judge;
    const char *names[] = {benchmark,  vote->first, vote->second, vote->task,
                           vote->turn, vote->id,    judge,        vote->batch};
    GString *rows = upload->rows;
    struct pending_vote pending = {.at = rows->len,
                                   .is_unnamed = !vote->id && vote->time == RUN_NO_TIME &&
                                                 !(judge && vote->task)};

    if (upload->votes->len == MOST_VOTES)
        return error_set(err, ERR_LIMIT, "more than %d votes at once", MOST_VOTES);
    if (!note_benchmark(upload, benchmark, err))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        wire_put_text(rows, names[i]);
    wire_put_optional_int8(rows, vote->time, RUN_NO_TIME);
    pending.name = digest_of(rows->str + pending.at, rows->len - pending.at);

    size_t said = rows->len;
    wire_put_int4(rows, vote->winner);
    wire_put_int4(rows, vote->swapped_winner);
    wire_put_float8(rows, vote->first_length);
    wire_put_float8(rows, vote->second_length);
    pending.statement.content = short_digest(digest_of(rows->str + said, rows->len - said));
    pending.size = rows->len - pending.at;
    g_array_append_val(upload->votes, pending);
    return true;
}

/* A source that stands outranks a retracted one, and a later source an earlier. */
static bool take_stored(const PGresult *row, void *context, struct error *err)
{
    enum { IDENTITY, CONTENT, SOURCE_ID, RETRACTION };
    struct upload *upload = context;
    struct statement stored = {.content = wire_integer(row, 0, CONTENT, 0),
                               .source_id = wire_integer(row, 0, SOURCE_ID, 0),
                               .retraction = (int32_t)wire_integer(row, 0, RETRACTION, 0)};

    (void)err;
    memcpy(&stored.identity, PQgetvalue(row, 0, IDENTITY), sizeof stored.identity);
    struct statement *known = g_hash_table_lookup(upload->statements, &stored);
    if (!known) {
        g_ptr_array_add(upload->loaded, known = g_memdup2(&stored, sizeof stored));
        g_hash_table_add(upload->statements, known);
    } else if (!known->retraction == !stored.retraction ? stored.source_id > known->source_id
                                                        : known->retraction) {
        *known = stored;
    }
    return true;
}

static struct digest digest_with(struct digest name, int64_t one, int64_t other)
{
    struct {
        struct digest name;
        int64_t numbers[2];
    } parts = {name, {GINT64_TO_BE(one), GINT64_TO_BE(other)}};
    return digest_of(&parts, sizeof parts);
}

/* The columns of sources.sql. */
enum { SOURCE_ID, IS_NAMESAKE, IS_SAME_READING, SERIES, UNNAMED, FINGERPRINT, RETRACTED_BY };

/* Goes on with the series of the longest source whose unnamed votes this one starts with, in any
 * order, or else of a source of its name. The sources come with the shortest first. */
static void choose_series(struct saving *saving, const PGresult *sources)
{
    uint64_t fingerprint = 0;
    int row = 0;

    for (const struct pending_vote *vote = saving->votes; vote < saving->end; vote++) {
        if (!vote->is_unnamed)
            continue;
        fingerprint += (uint64_t)short_digest(digest_with(vote->name, vote->statement.content, 0));
        saving->unnamed++;
        for (;
             row < PQntuples(sources) && wire_integer(sources, row, UNNAMED, 0) <= saving->unnamed;
             row++) {
            if ((uint64_t)wire_integer(sources, row, FINGERPRINT, 0) == fingerprint)
                saving->series = wire_integer(sources, row, SERIES, 0);
        }
    }
    saving->fingerprint = (int64_t)fingerprint;
    saving->series = saving->series ?: saving->fingerprint;
}

static bool relate_to_stored(struct upload *upload, struct saving *saving, struct error *err)
{
    g_autofree char *row = json_to_text(saving->source->row);
    g_autoptr(PGresult) sources =
        db_query_binary(upload->db, sql_votes_sources, DB_ARGS(row, saving->benchmarks), NULL, err);

    for (int i = 0; sources && i < PQntuples(sources); i++) {
        saving->is_known |= wire_integer(sources, i, IS_SAME_READING, false);
        saving->retraction = (int32_t)wire_integer(sources, i, RETRACTED_BY, saving->retraction);
        if (wire_integer(sources, i, IS_NAMESAKE, false)) {
            g_hash_table_add(saving->namesakes,
                             GSIZE_TO_POINTER(wire_integer(sources, i, SOURCE_ID, 0)));
            saving->series = wire_integer(sources, i, SERIES, 0) ?: saving->series;
        }
    }
    if (sources)
        choose_series(saving, sources);
    return sources != NULL;
}

/* Equal rows that were only sorted otherwise trade their verdicts, which revises none. `balances`
 * has, for each name and verdict, how many votes have gained it less how many have lost it. Returns
 * whether the change cancels an earlier one. */
static bool trade(GHashTable *balances, struct digest name, int64_t content, int change)
{
    void *key = GSIZE_TO_POINTER(short_digest(digest_with(name, content, 0)));
    int balance = GPOINTER_TO_INT(g_hash_table_lookup(balances, key));

    g_hash_table_insert(balances, key, GINT_TO_POINTER(balance + change));
    return balance * change < 0;
}

/* A duplicate from a file of another name is stored too, so that the vote stays when only one of
 * the two is retracted. A vote that is withdrawn stays so, whatever is said of it. */
static void classify(struct upload *upload, struct saving *saving, struct pending_vote *vote)
{
    const struct statement *known = g_hash_table_lookup(upload->statements, &vote->statement);
    struct ingest_counts *counts = &saving->counts;
    int32_t retraction = known && known->retraction ? known->retraction : saving->retraction;

    vote->restates = known != NULL;
    if (retraction) {
        counts->duplicates++;
        counts->withdrawn +=
            !known || known->retraction || known->content != vote->statement.content;
        counts->retraction = retraction;
    } else if (known && known->content == vote->statement.content) {
        counts->duplicates++;
        vote->is_stored =
            !saving->is_known &&
            !g_hash_table_contains(saving->namesakes, GSIZE_TO_POINTER(known->source_id));
    } else if (known) {
        int traded = trade(saving->balances, vote->name, vote->statement.content, 1);
        traded += trade(saving->balances, vote->name, known->content, -1);
        counts->revised += 1 - traded;
        counts->duplicates += traded;
        vote->is_stored = true;
    } else {
        counts->accepted++;
        vote->is_stored = true;
    }
    saving->stored += vote->is_stored;
}

static void classify_all(struct upload *upload, struct saving *saving)
{
    g_autoptr(GHashTable) repeats = g_hash_table_new(hash_digest, same_digest);

    for (struct pending_vote *vote = saving->votes; vote < saving->end; vote++) {
        int earlier = GPOINTER_TO_INT(g_hash_table_lookup(repeats, &vote->name));
        g_hash_table_insert(repeats, &vote->name, GINT_TO_POINTER(earlier + 1));
        vote->statement.identity =
            digest_with(vote->name, earlier, vote->is_unnamed ? saving->series : 0);
        classify(upload, saving, vote);
    }
}

/* A failure to send shows in the COPY's final result. */
static bool copy_votes(struct upload *upload, const struct saving *saving, int64_t source_id,
                       struct error *err)
{
    g_autoptr(GString) out = g_string_new(NULL);

    if (!db_run(upload->db, sql_votes_copy, DB_NO_ARGS, err))
        return false;
    wire_start_copy(out);
    for (struct pending_vote *vote = saving->votes; vote < saving->end; vote++) {
        if (!vote->is_stored)
            continue;
        vote->statement.source_id = source_id;
        g_hash_table_add(upload->statements, &vote->statement);
        wire_start_row(out, COLUMNS);
        wire_put_int8(out, source_id);
        wire_put_bytes(out, &vote->statement.identity, sizeof vote->statement.identity);
        wire_put_int8(out, vote->statement.content);
        wire_put_bool(out, vote->restates);
        g_string_append_len(out, upload->rows->str + vote->at, (gssize)vote->size);
        if (out->len >= COPY_CHUNK_BYTES) {
            PQputCopyData(upload->db, out->str, (int)out->len);
            g_string_truncate(out, 0);
        }
    }
    wire_end_copy(out);
    PQputCopyData(upload->db, out->str, (int)out->len);
    PQputCopyEnd(upload->db, NULL);
    return db_await(upload->db, err);
}

static bool save(struct upload *upload, struct saving *saving, struct error *err)
{
    int64_t id;

    if (!relate_to_stored(upload, saving, err))
        return false;
    classify_all(upload, saving);
    ingest_counts_add(&upload->intake.receipt.counts, &saving->counts);
    if (!saving->stored && (saving->is_known || !json_count_at(saving->source->row, "rejected")))
        return true;
    return intake_save_source(upload->db, saving->source, &saving->counts, &id, err) &&
           db_run(upload->db, sql_votes_save_source,
                  DB_ARGS(DB_INTEGER(id), saving->benchmarks, DB_INTEGER(saving->series),
                          DB_INTEGER(saving->unnamed), DB_INTEGER(saving->fingerprint)),
                  err) &&
           copy_votes(upload, saving, id, err);
}

/* Uploads take turns with each other and with retractions. */
static bool save_all(struct upload *upload, struct error *err)
{
    g_autofree char *benchmarks = json_to_text(upload->benchmarks);
    struct pending_vote *votes = (struct pending_vote *)upload->votes->data;
    bool saved =
        db_run(upload->db, sql_retract_lock, DB_NO_ARGS, err) &&
        db_each_row(upload->db, sql_votes_known, DB_ARGS(benchmarks), take_stored, upload, err);

    for (guint i = 0; saved && i < upload->intake.sources->len; i++) {
        const struct intake_source *source =
            &g_array_index(upload->intake.sources, struct intake_source, i);
        g_autoptr(GHashTable) namesakes = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) balances = g_hash_table_new(NULL, NULL);
        saved = save(upload,
                     &(struct saving){source, votes + source->first, votes + source->end,
                                      benchmarks, namesakes, balances},
                     err);
    }
    return saved && (upload->intake.receipt.counts.accepted < FEWEST_ANALYZED ||
                     db_run(upload->db, sql_votes_analyze, DB_NO_ARGS, err));
}

static void add_notices(struct receipt *receipt)
{
    const struct ingest_counts *counts = &receipt->counts;
    g_autofree char *revised = g_strdup_printf(
        "%" PRIu64
        " stored vote%s got another verdict or length; if these were other votes, retract "
        "the file with --purge, and read it with a --judge or --batch of its own",
        counts->revised, text_plural((double)counts->revised));
    g_autofree char *withdrawn = g_strdup_printf(
        "%" PRIu64 " vote%s under a retraction; 'relix retract --undo %d' brings back what it "
        "withdrew, and after a retraction with --purge a corrected file can take its place",
        counts->withdrawn, counts->withdrawn == 1 ? " is" : "s are", counts->retraction);

    if (counts->revised)
        receipt_add_notice(receipt, revised);
    if (counts->withdrawn)
        receipt_add_notice(receipt, withdrawn);
}

struct receipt *votes_upload(PGconn *db, const struct vote_files *files, json_t *benchmarks,
                             struct error *err)
{
    g_autoptr(GArray) votes = g_array_sized_new(FALSE, FALSE, sizeof(struct pending_vote), 1);
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GHashTable) statements = g_hash_table_new(hash_digest, same_digest);
    g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func(g_free);
    struct upload upload = {db, files->judge, .votes = votes, rows, benchmarks, statements, loaded};
    bool read = true;

    upload.intake = intake_start(files->options, take_vote, &upload);
    for (char *const *path = files->paths; read && *path; path++)
        read = intake_read(&upload.intake, *path, err);
    bool saved = read && db_begin(db, err) && db_end(db, save_all(&upload, err), err);
    add_notices(&upload.intake.receipt);
    struct receipt *receipt = saved ? receipt_copy(&upload.intake.receipt) : NULL;
    intake_clear(&upload.intake);
    return receipt;
}
