/* NeMo Gym logs items of OpenAI's Responses API; NeMo Evaluator a prompt and a response. */
#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

const char *const gym_transcript_lines[] = {
    "responses_create_params@.instructions",
    "responses_create_params@.input",
    "responses_create_params@.tools",
    "response@.output[].type",
    "response@.output[].role",
    "response@.output[].content",
    "response@.output[].summary",
    "response@.output[].name",
    "response@.output[].arguments",
    "response@.output[].call_id",
    "response@.output[].output",
    "response@.output[][]",
    NULL,
};

static void add_reasoning(json_t *run, const json_t *item)
{
    json_t *parts = pick(item, json_array_size(pick(item, "content")) ? "content" : "summary");
    json_auto_t *texts = json_array();
    size_t index;
    json_t *part;

    json_array_foreach (parts, index, part) {
        if (pick_text(part, "text"))
            json_array_append(texts, pick(part, "text"));
    }
    g_autofree char *text = json_join(texts, "\n");
    if (*text)
        put_text(message_add(run, "assistant", NULL), "reasoning", text);
}

/* One turn's reasoning, text and calls are separate items, and become one message. */
static void add_item(json_t *run, const json_t *item)
{
    json_t *last = last_of(pick(run, "messages"));

    if (pick_is(item, "type", "reasoning"))
        add_reasoning(run, item);
    else if (pick_is(item, "type", "function_call"))
        message_add_call(message_continue(run, "assistant"), pick(item, "call_id"),
                         pick(item, "name"), pick(item, "arguments"));
    else if (pick_is(item, "type", "function_call_output"))
        put(message_add(run, "tool", pick(item, "output")), "tool_call_id", pick(item, "call_id"));
    else if (pick_is(item, "role", "assistant") && !pick(last, "content"))
        put(message_continue(run, "assistant"), "content", pick(item, "content"));
    else if (pick(item, "role"))
        message_add(run, pick_text(item, "role"), pick(item, "content"));
}

void gym_put_transcript(json_t *run, const json_t *rollout)
{
    const json_t *params = pick(rollout, "responses_create_params@");
    json_t *output = pick(rollout, "response@.output"), *item;
    size_t index;

    if (pick(params, "instructions"))
        message_add(run, "system", pick(params, "instructions"));
    if (pick_text(params, "input"))
        message_add(run, "user", pick(params, "input"));
    json_array_foreach (pick(params, "input"), index, item)
        add_item(run, item);
    json_array_foreach (json_is_array(last_of(output)) ? last_of(output) : output, index, item)
        add_item(run, item);
    put(run, "tools", pick(params, "tools"));
}

const char *const evaluator_transcript_lines[] = {"prompt@", "model_response@", "scoring_details@",
                                                  NULL};

void evaluator_put_transcript(json_t *run, const json_t *result)
{
    if (!pick(run, "messages") && pick(result, "prompt@")) {
        message_add(run, "user", pick(result, "prompt@"));
        if (pick(result, "model_response@"))
            message_add(run, "assistant", pick(result, "model_response@"));
    }
    notes_add(run, NULL, pick(result, "scoring_details@"));
}
