/* How one run of promptfoo went. */
#include "daemon/logs/formats/promptfoo/promptfoo.h"
#include "daemon/logs/formats/transcripts/messages.h"

enum { FAILURE_OF_PROVIDER = 2 };

const char *const promptfoo_row_lines[] = {
    "success",
    "score",
    "failureReason",
    "error head=200",
    "latencyMs",
    "cost",
    "testCase.metadata.* head=200",
    "response.cached",
    "response.tokenUsage.total",
    "response.metadata.confidence",
    "response.output.tool_calls[].function.name",
    "gradingResult.componentResults[].pass",
    "gradingResult.componentResults[].metadata.graderError",
    "gradingResult.componentResults[].assertion.type",
    "gradingResult.componentResults[].assertion.metric",
    "gradingResult.componentResults[].assertion.weight",
    NULL,
};

const char *const promptfoo_transcript_lines[] = {"prompt@.raw", "response@.output",
                                                  "gradingResult@.reason", NULL};

/* A set of assertions is listed beside its members, and has no type. */
static void put_assertions(struct reading *reading, json_t *run, const json_t *results)
{
    json_t *result;
    size_t index;

    json_array_foreach (results, index, result) {
        json_t *name = pick_first(result, LIST("assertion.metric", "assertion.type"));
        double weight = number_or(pick(result, "assertion.weight"), 1);
        if (json_is_string(name))
            reading_note_check(reading, run, json_string_value(name),
                               json_is_true(pick(result, "pass")));
        if (name && weight > 0)
            json_array_append_new(json_array_at(run, "rubric"),
                                  json_pack("{sO, sf, sO*}", "criterion", name, "points", weight,
                                            "met", pick(result, "pass")));
    }
}

static bool grader_failed(const json_t *results)
{
    json_t *result;
    size_t index;

    json_array_foreach (results, index, result) {
        if (json_is_true(pick(result, "metadata.graderError")))
            return true;
    }
    return false;
}

static void put_outcome(struct reading *reading, json_t *run, const json_t *row)
{
    const json_t *results = pick(row, "gradingResult.componentResults");

    if (pick_number(row, "failureReason") == FAILURE_OF_PROVIDER) {
        put_failure(run, pick_text(row, "error"));
    } else if (grader_failed(results)) {
        put_ungraded(run, "excluded", "the grader failed");
    } else {
        put_members(run, row, LIST("success", "score"));
        put_assertions(reading, run, results);
    }
}

/* A provider's metadata is free-form, so a confidence on another scale must not cost the run. */
static void put_confidence(struct reading *reading, json_t *run, const json_t *row)
{
    double confidence = pick_number(row, "response.metadata.confidence");

    if (confidence >= 0 && confidence <= reading->options->confidence_scale)
        put_number(run, "confidence", confidence);
    else if (confidence > 0)
        reading_notice(reading,
                       "a provider's confidence is above %g and was left out; give "
                       "--confidence-scale",
                       reading->options->confidence_scale);
}

static void put_actions(json_t *run, const json_t *row)
{
    json_t *call;
    size_t index;

    json_array_foreach (pick(row, "response.output.tool_calls"), index, call) {
        if (pick(call, "function.name"))
            json_array_append(json_array_at(run, "actions"), pick(call, "function.name"));
    }
}

static void put_tags(json_t *run, const json_t *row)
{
    const char *name;
    json_t *value;

    json_object_foreach (pick(row, "testCase.metadata"), name, value) {
        if (json_string_length(value))
            put(put_object(run, "tags"), name, value);
    }
}

/* The output is text, a chat message, or any other JSON. */
static void put_transcript(json_t *run, const json_t *row)
{
    json_t *output = pick(row, "response@.output"), *calls = pick(output, "tool_calls");

    if (!pick(row, "prompt@"))
        return;
    message_add(run, "user", pick(row, "prompt@.raw"));
    if (output)
        put(message_add(run, "assistant", calls ? pick(output, "content") : output), "tool_calls",
            calls);
    notes_add(run, NULL, pick(row, "gradingResult@.reason"));
}

void promptfoo_put_row(struct reading *reading, json_t *run, const json_t *row)
{
    put_outcome(reading, run, row);
    put_confidence(reading, run, row);
    put_actions(run, row);
    put_tags(run, row);
    put_transcript(run, row);
    if (json_is_true(pick(row, "response.cached"))) {
        reading_notice(reading,
                       "some answers came from promptfoo's cache, so they repeat an "
                       "earlier evaluation; ingest only one of the two, or use --no-cache");
        return;
    }
    add_resource(run, "seconds", pick_number(row, "latencyMs") / 1000);
    add_resource(run, "cost_usd", pick_number(row, "cost"));
    add_resource(run, "tokens", pick_number(row, "response.tokenUsage.total"));
}
