/* Anthropic's Messages. */
#include "daemon/runner/protocols/protocol.h"

static void read_message(struct payload *payload, json_t *message)
{
    json_t *block;
    size_t i;

    json_array_foreach (json_object_get(message, "content"), i, block) {
        if (json_says(block, "type", "tool_result"))
            payload_add(payload, (struct part){PART_RESULT, block, "content",
                                               json_text_at(block, "tool_use_id"),
                                               .failed = json_true_at(block, "is_error")});
        if (json_says(block, "type", "tool_use"))
            payload_add(payload, (struct part){PART_CALL, block, "input", json_text_at(block, "id"),
                                               json_text_at(block, "name"), .position = i});
        payload_add_content(payload, PART_REASONING, block, "thinking");
    }
    payload_add_content(payload, part_kind_of(message), message, "content");
}

static void read_request(struct payload *payload)
{
    json_t *entry;
    size_t i;

    json_array_foreach (json_object_get(payload->json, "tools"), i, entry)
        payload_add(payload, (struct part){PART_TOOL, entry, "input_schema",
                                           .name = json_text_at(entry, "name")});
    payload_add_content(payload, PART_SYSTEM, payload->json, "system");
    json_array_foreach (json_object_get(payload->json, "messages"), i, entry)
        read_message(payload, entry);
}

static void read_event(struct payload *payload)
{
    json_t *block = json_object_get(payload->json, "content_block");
    json_t *delta = json_object_get(payload->json, "delta");
    size_t position = json_count_at(payload->json, "index");

    if (json_says(block, "type", "tool_use"))
        payload_add(payload, (struct part){PART_CALL, block, "input", json_text_at(block, "id"),
                                           json_text_at(block, "name"), .position = position});
    if (json_says(delta, "type", "input_json_delta"))
        payload_add(payload, (struct part){PART_CALL, delta, "partial_json", .position = position,
                                           .is_fragment = true});
    payload_add_content(payload, PART_ASSISTANT, delta, "text");
    payload_add_content(payload, PART_REASONING, delta, "thinking");
}

static void read_reply(struct payload *payload)
{
    const json_t *message = json_object_get(payload->json, "message") ?: payload->json;
    const json_t *usage = json_object_get(message, "usage");

    read_message(payload, payload->json);
    read_event(payload);
    payload->input_tokens = json_count_at(usage, "input_tokens") +
                            json_count_at(usage, "cache_creation_input_tokens") +
                            json_count_at(usage, "cache_read_input_tokens");
    payload->output_tokens = json_count_at(usage, "output_tokens");
    payload->failed = json_says(payload->json, "type", "error");
}

const struct protocol protocol_messages = {"/messages", read_request, read_reply, "is_error"};
