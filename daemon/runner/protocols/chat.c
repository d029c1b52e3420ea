/* OpenAI's Chat Completions. */
#include "daemon/runner/protocols/protocol.h"

static void read_message(struct payload *payload, json_t *message, enum part_kind kind,
                         bool is_delta)
{
    json_t *call;
    size_t i;

    payload_add_content(payload, PART_REASONING, message,
                        json_text_at(message, "reasoning") ? "reasoning" : "reasoning_content");
    payload_add_content(payload, kind, message, "content");
    payload_add_content(payload, kind, message, "refusal");
    json_array_foreach (json_object_get(message, "tool_calls"), i, call) {
        json_t *custom = json_object_get(call, "custom");
        json_t *function = custom ?: json_object_get(call, "function");
        payload_add(payload, (struct part){PART_CALL, function, custom ? "input" : "arguments",
                                           json_text_at(call, "id"), json_text_at(function, "name"),
                                           .position = is_delta ? json_count_at(call, "index") : i,
                                           .is_fragment = is_delta});
    }
}

static void read_request(struct payload *payload)
{
    json_t *entry;
    size_t i;

    json_array_foreach (json_object_get(payload->json, "tools"), i, entry) {
        json_t *tool = json_object_get(entry, "function") ?: json_object_get(entry, "custom");
        payload_add(payload, (struct part){PART_TOOL, tool, "parameters",
                                           .name = json_text_at(tool, "name")});
    }
    json_array_foreach (json_object_get(payload->json, "messages"), i, entry) {
        if (json_says(entry, "role", "tool"))
            payload_add(payload, (struct part){PART_RESULT, entry, "content",
                                               json_text_at(entry, "tool_call_id")});
        else
            read_message(payload, entry, part_kind_of(entry), false);
    }
}

static void read_reply(struct payload *payload)
{
    const json_t *usage = json_object_get(payload->json, "usage");
    json_t *choice;
    size_t i;

    json_array_foreach (json_object_get(payload->json, "choices"), i, choice) {
        json_t *delta = json_object_get(choice, "delta");
        guint first = payload->parts->len;
        read_message(payload, delta ?: json_object_get(choice, "message"), PART_ASSISTANT, delta);
        for (guint p = first; p < payload->parts->len; p++)
            g_array_index(payload->parts, struct part, p).choice = json_count_at(choice, "index");
    }
    payload->input_tokens = json_count_at(usage, "prompt_tokens");
    payload->output_tokens = json_count_at(usage, "completion_tokens");
    payload->failed = json_is_object(json_object_get(payload->json, "error"));
}

const struct protocol protocol_chat = {"/chat/completions", read_request, read_reply};
