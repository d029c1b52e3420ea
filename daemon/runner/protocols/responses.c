/* OpenAI's Responses. */
#include "daemon/runner/protocols/protocol.h"

/* The arguments' member if the item calls one of the agent's own tools, else NULL. */
static const char *arguments_key(const json_t *item)
{
    if (json_says(item, "type", "function_call"))
        return "arguments";
    return json_says(item, "type", "custom_tool_call") ? "input" : NULL;
}

static void read_call(struct payload *payload, json_t *item, size_t position)
{
    if (arguments_key(item))
        payload_add(payload, (struct part){PART_CALL, item, arguments_key(item),
                                           json_text_at(item, "call_id"),
                                           json_text_at(item, "name"), .position = position});
}

static void read_items(struct payload *payload, const json_t *items)
{
    json_t *item;
    size_t i;

    json_array_foreach (items, i, item) {
        if (json_says(item, "type", "function_call_output") ||
            json_says(item, "type", "custom_tool_call_output"))
            payload_add(payload,
                        (struct part){PART_RESULT, item, "output", json_text_at(item, "call_id")});
        else if (json_says(item, "type", "reasoning"))
            payload_add_content(payload, PART_REASONING, item, "summary");
        else if (json_text_at(item, "role"))
            payload_add_content(payload, part_kind_of(item), item, "content");
        else
            read_call(payload, item, i);
    }
}

static bool has(const struct payload *payload, const char *key)
{
    const json_t *value = json_object_get(payload->json, key);
    return value && !json_is_null(value);
}

static void read_request(struct payload *payload)
{
    json_t *tool;
    size_t i;

    json_array_foreach (json_object_get(payload->json, "tools"), i, tool)
        payload_add(payload, (struct part){PART_TOOL, tool, "parameters",
                                           .name = json_text_at(tool, "name")});
    payload_add_content(payload, PART_SYSTEM, payload->json, "instructions");
    if (json_text_at(payload->json, "input"))
        payload_add_content(payload, PART_USER, payload->json, "input");
    read_items(payload, json_object_get(payload->json, "input"));
    payload->continues = has(payload, "previous_response_id") || has(payload, "conversation");
}

/* A call comes in fragments and then whole, three times over; text is taken from its fragments. */
static void read_event(struct payload *payload)
{
    json_t *event = payload->json, *item;
    size_t position = json_count_at(event, "output_index"), i;

    if (json_says(event, "type", "response.output_text.delta") ||
        json_says(event, "type", "response.refusal.delta"))
        payload_add_content(payload, PART_ASSISTANT, event, "delta");
    if (json_says(event, "type", "response.reasoning_summary_text.delta") ||
        json_says(event, "type", "response.reasoning_text.delta"))
        payload_add_content(payload, PART_REASONING, event, "delta");
    if (json_says(event, "type", "response.function_call_arguments.delta"))
        payload_add(payload, (struct part){PART_CALL, event, "delta", .position = position,
                                           .is_fragment = true});
    if (json_says(event, "type", "response.function_call_arguments.done"))
        payload_add(payload, (struct part){PART_CALL, event, "arguments", .position = position});
    read_call(payload, json_object_get(event, "item"), position);
    json_array_foreach (json_object_get(json_object_get(event, "response"), "output"), i, item)
        read_call(payload, item, i);
}

static void read_reply(struct payload *payload)
{
    const json_t *response = json_object_get(payload->json, "response") ?: payload->json;
    const json_t *usage = json_object_get(response, "usage");

    read_items(payload, json_object_get(payload->json, "output"));
    read_event(payload);
    payload->input_tokens = json_count_at(usage, "input_tokens");
    payload->output_tokens = json_count_at(usage, "output_tokens");
    payload->failed =
        json_says(response, "status", "failed") || json_says(payload->json, "type", "error");
}

const struct protocol protocol_responses = {"/responses", read_request, read_reply};
