#include "daemon/store/ingest/receipt.h"

#include <string.h>

struct receipt receipt_new(void)
{
    return (struct receipt){.rejects = json_array(), .notices = json_array()};
}

void receipt_clear(struct receipt *receipt)
{
    json_decref(receipt->rejects);
    json_decref(receipt->notices);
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

void receipt_conclude(struct receipt *receipt)
{
    if (receipt->counts.revised_without_id)
        json_array_append_new(
            receipt->notices,
            json_string("runs without an id were taken as revisions of runs with the same task and "
                        "trial; if they are further attempts, give each log its own --batch"));
    if (receipt->counts.revised_other_trial)
        json_array_append_new(
            receipt->notices,
            json_string("different trials of a task have the same id, so only one of them counts; "
                        "if id names a job or a task and not a run, ignore it with --field id="));
    if (receipt->counts.mixed_models)
        json_array_append_new(
            receipt->notices,
            json_string(
                "one agent name is logged with different models, and their runs are pooled; "
                "if they are different agents, give each its own name or --agent"));
    if (receipt->counts.retracted_sources)
        json_array_append_new(
            receipt->notices,
            json_string("this log was retracted, and sending it again does not bring it back; "
                        "see 'relix retract --help'"));
}

json_t *receipt_to_json(const struct receipt *receipt)
{
    const struct ingest_counts *counts = &receipt->counts;
    return json_pack("{sI, sI, sI, sO, sI, sI, sI, sO}", "accepted", (json_int_t)counts->accepted,
                     "duplicates", (json_int_t)counts->duplicates, "revised",
                     (json_int_t)counts->revised, "rejected", receipt->rejects, "rejected_count",
                     (json_int_t)counts->rejected, "sources", (json_int_t)receipt->sources,
                     "skipped", (json_int_t)receipt->skipped, "notices", receipt->notices);
}
