#include "daemon/store/ingest/receipt.h"

#include <inttypes.h>

#include "daemon/base/text.h"

struct receipt receipt_new(void)
{
    return (struct receipt){.rejects = json_array(), .notices = json_array()};
}

void receipt_clear(struct receipt *receipt)
{
    json_decref(receipt->rejects);
    json_decref(receipt->notices);
}

struct receipt *receipt_copy(const struct receipt *receipt)
{
    json_incref(receipt->rejects);
    json_incref(receipt->notices);
    return g_memdup2(receipt, sizeof *receipt);
}

void receipt_free(struct receipt *copy)
{
    receipt_clear(copy);
    g_free(copy);
}

void receipt_add_reject(struct receipt *receipt, const char *source, const struct reject *reject)
{
    receipt->over_limit |= reject->over_limit && reject->line == 0;
    if (json_array_size(receipt->rejects) < RECEIPT_MAX_REJECTS)
        json_array_append_new(receipt->rejects,
                              json_pack("{ss, sI, ss?, ss}", "source", source, "line",
                                        (json_int_t)reject->line, "field", reject->field, "message",
                                        reject->message));
}

void receipt_add_notice(struct receipt *receipt, const char *text)
{
    if (json_array_size(receipt->notices) < RECEIPT_MAX_NOTICES &&
        !json_array_has_text(receipt->notices, text))
        json_array_append_new(receipt->notices, json_string(text));
}

/* These notices are few, and are not dropped for the readers' many. */
G_GNUC_PRINTF(3, 4)
static void notice_if(struct receipt *receipt, bool applies, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    if (applies)
        json_array_append_new(receipt->notices, json_vsprintf(format, values));
    va_end(values);
}

static void notice_revisions(struct receipt *receipt)
{
    const struct ingest_counts *counts = &receipt->counts;
    g_autofree char *lost = g_strjoinv(", ", (char **)counts->lost_fields);

    notice_if(receipt, counts->revised_without_id,
              "runs without an id were taken as revisions of runs with the same task and trial; if "
              "they are further attempts, give each log its own --batch");
    notice_if(receipt, counts->revised_other_trial,
              "different trials of a task have the same id, so only one of them counts; if id "
              "names a job or a task and not a run, ignore it with --field id=");
    notice_if(receipt, *lost,
              "revised runs lost what their stored versions had: %s. A revision replaces the whole "
              "run; to add labels to stored runs, retract this source and use 'relix annotate'",
              lost);
    notice_if(receipt, counts->outranked,
              "%" PRIu64 " revised run%s did not become current, as a stored version is graded, "
              "invalidated or later, or came by --replace; use 'relix ingest --replace' to make a "
              "version count, or 'relix annotate' to add labels to stored runs",
              counts->outranked, text_plural((double)counts->outranked));
    notice_if(receipt, counts->superseded,
              "%" PRIu64 " duplicate%s matched an earlier version, which did not become current "
              "again; use 'relix ingest --replace' to make it count, or 'relix annotate' to change "
              "a label",
              counts->superseded, text_plural((double)counts->superseded));
}

void receipt_conclude(struct receipt *receipt)
{
    const struct ingest_counts *counts = &receipt->counts;

    receipt->reader_notices = json_array_size(receipt->notices);
    notice_if(receipt, counts->withdrawn,
              "%" PRIu64 " run%s under a retraction and in no metric, as the log or batch was "
              "retracted; only 'relix retract --undo %d' or 'relix ingest --replace' brings back "
              "what it withdrew",
              counts->withdrawn, counts->withdrawn == 1 ? " is" : "s are", counts->retraction);
    notice_revisions(receipt);
    notice_if(receipt, counts->mixed_models,
              "one agent name is logged with different models, and their runs are pooled; if they "
              "are different agents, give each its own name or --agent");
    notice_if(receipt, counts->shared_trials,
              "several logs hold the same trial of a task, and their runs count as repeats of it; "
              "if the logs differ in their setting, give each its own --variant with --condition, "
              "or its own --benchmark, and if not, its own --batch");
    notice_if(receipt, counts->under_former_names,
              "an earlier release stored some of these runs under other names or ids, which they "
              "keep so that none counts twice; for today's, run 'relix retract --source' with "
              "--purge, and ingest the log again");
}

struct receipt *receipt_of_repeat(const struct receipt *receipt)
{
    const struct ingest_counts *counts = &receipt->counts;
    uint64_t stored = counts->accepted + counts->revised;

    if (stored > 0 && (counts->withdrawn || counts->outranked || counts->superseded))
        return NULL;
    struct receipt *repeat = g_memdup2(receipt, sizeof *receipt);
    repeat->counts = (struct ingest_counts){
        .duplicates = counts->duplicates + stored,
        .rejected = counts->rejected,
        .withdrawn = counts->withdrawn,
        .retraction = counts->retraction,
        .superseded = counts->superseded,
        .under_former_names = counts->under_former_names,
    };
    json_incref(repeat->rejects);
    repeat->notices = json_array();
    for (size_t i = 0; i < receipt->reader_notices; i++)
        json_array_append(repeat->notices, json_array_get(receipt->notices, i));
    receipt_conclude(repeat);
    return repeat;
}

json_t *receipt_to_json(const struct receipt *receipt)
{
    const struct ingest_counts *counts = &receipt->counts;
    return json_pack("{sI, sI, sI, sO, sI, sI, sI, sO, sI, sI}", "accepted",
                     (json_int_t)counts->accepted, "duplicates", (json_int_t)counts->duplicates,
                     "revised", (json_int_t)counts->revised, "rejected", receipt->rejects,
                     "rejected_count", (json_int_t)counts->rejected, "sources",
                     (json_int_t)receipt->sources, "skipped", (json_int_t)receipt->skipped,
                     "notices", receipt->notices, "withdrawn", (json_int_t)counts->withdrawn,
                     "transcripts", (json_int_t)counts->transcripts);
}

struct receipt *receipt_from_json(const json_t *described)
{
    return receipt_copy(&(struct receipt){
        .counts = {.duplicates = json_count_at(described, "duplicates"),
                   .rejected = json_count_at(described, "rejected_count"),
                   .withdrawn = json_count_at(described, "withdrawn")},
        .sources = json_count_at(described, "sources"),
        .skipped = json_count_at(described, "skipped"),
        .rejects = json_object_get(described, "rejected"),
        .notices = json_object_get(described, "notices"),
    });
}
