/* The messages of one call of a model. */
#include "daemon/logs/formats/transcripts/messages.h"

#include "daemon/logs/formats/otlp/otlp.h"

/* A new reference to an attribute that is an array, or one written as JSON; else NULL. */
static json_t *list_at(const json_t *attributes, const char *name)
{
    json_t *value = json_object_get(attributes, name);
    json_auto_t *list =
        json_is_string(value) ? json_loads(json_string_value(value), 0, NULL) : json_incref(value);
    return json_is_array(list) ? json_incref(list) : NULL;
}

static void add_call(json_t *message, const json_t *call)
{
    message_add_call(message, pick_first(call, LIST("id", "toolCallId")),
                     pick_first(call, LIST("name", "toolName")),
                     pick_first(call, LIST("arguments", "input", "args")));
}

static void add_result(json_t *run, const json_t *part)
{
    json_t *result = pick_first(part, LIST("response", "result", "output.value", "output"));
    g_autofree char *text = result ? json_to_plain_text(result) : NULL;
    json_t *message = message_add(run, "tool", NULL);

    put_text(message, "content", text);
    put(message, "tool_call_id", pick_first(part, LIST("id", "toolCallId")));
    put(message, "name", pick(part, "toolName"));
    if (g_str_has_prefix(pick_text(part, "output.type") ?: "", "error"))
        put(message, "error", json_true());
}

static void add_content(json_t *message, const json_t *part)
{
    const char *type = pick_text(part, "type") ?: "text";

    if (g_strv_contains(LIST("blob", "uri"), type))
        type = pick_text(part, "modality") ?: "file";
    json_t *text = g_strv_contains(LIST("text", "reasoning"), type)
                       ? pick_first(part, LIST("text", "content"))
                       : NULL;
    if (text || !g_str_equal(type, "text"))
        json_array_append_new(json_array_at(message, "content"),
                              json_pack("{ss, sO*}", "type", type, "text", text));
}

/* OpenTelemetry and Vercel both give a message parts, under other names. */
static void add_parts(json_t *run, const char *role, json_t *parts)
{
    json_t *message = NULL, *part;
    size_t i;

    if (json_is_string(parts))
        message_add(run, role, parts);
    json_array_foreach (parts, i, part) {
        if (pick_is(part, "type", "tool_call_response") || pick_is(part, "type", "tool-result")) {
            add_result(run, part);
            continue;
        }
        message = message ?: message_add(run, role, NULL);
        if (pick_is(part, "type", "tool_call") || pick_is(part, "type", "tool-call"))
            add_call(message, part);
        else
            add_content(message, part);
    }
}

/* Returns whether the attribute holds a list. */
static bool add_listed(json_t *run, const json_t *attributes, const char *name)
{
    json_auto_t *messages = list_at(attributes, name);
    json_t *message;
    size_t i;

    json_array_foreach (messages, i, message)
        add_parts(run, pick_text(message, "role"), pick_first(message, LIST("parts", "content")));
    return messages != NULL;
}

/* OpenInference spreads a list over attributes, as in LIST.0.MEMBER. */
static json_t *spread_at(const json_t *attributes, const char *list, int index, const char *member)
{
    g_autofree char *name = g_strdup_printf("%s.%d.%s", list, index, member);
    return json_object_get(attributes, name);
}

static void add_spread_parts(json_t *message, const json_t *attributes, const char *list, int index)
{
    g_autofree char *parts = g_strdup_printf("%s.%d.message.contents", list, index);
    g_autofree char *calls = g_strdup_printf("%s.%d.message.tool_calls", list, index);
    json_t *value;

    for (int i = 0; (value = spread_at(attributes, parts, i, "message_content.type")); i++) {
        json_auto_t *part = json_pack("{sO, sO*}", "type", value, "text",
                                      spread_at(attributes, parts, i, "message_content.text"));
        add_content(message, part);
    }
    for (int i = 0; (value = spread_at(attributes, calls, i, "tool_call.function.name")); i++)
        message_add_call(message, spread_at(attributes, calls, i, "tool_call.id"), value,
                         spread_at(attributes, calls, i, "tool_call.function.arguments"));
}

/* Returns whether there were any. */
static bool add_spread(json_t *run, const json_t *attributes, const char *list)
{
    const json_t *role;
    int i = 0;

    for (; (role = spread_at(attributes, list, i, "message.role")); i++) {
        json_t *message = message_add(run, json_string_value(role),
                                      spread_at(attributes, list, i, "message.content"));
        put(message, "tool_call_id", spread_at(attributes, list, i, "message.tool_call_id"));
        put(message, "name", spread_at(attributes, list, i, "message.name"));
        add_spread_parts(message, attributes, list, i);
    }
    return i > 0;
}

bool otlp_add_input(json_t *run, const json_t *attributes)
{
    json_auto_t *system = list_at(attributes, "gen_ai.system_instructions");

    add_parts(run, "system", system ?: json_object_get(attributes, "gen_ai.system_instructions"));
    return add_listed(run, attributes, "gen_ai.input.messages") ||
           add_listed(run, attributes, "ai.prompt.messages") ||
           add_spread(run, attributes, "llm.input_messages") ||
           (!json_object_get(attributes, "gen_ai.input.messages") &&
            !json_object_get(attributes, "ai.prompt.messages"));
}

void otlp_add_output(json_t *run, const json_t *attributes)
{
    if (add_listed(run, attributes, "gen_ai.output.messages") ||
        add_spread(run, attributes, "llm.output_messages"))
        return;
    json_t *text = json_object_get(attributes, "ai.response.text")
                       ?: json_object_get(attributes, "ai.response.object");
    json_auto_t *calls = list_at(attributes, "ai.response.toolCalls");
    json_t *message = text || calls ? message_add(run, "assistant", text) : NULL;

    for (size_t i = 0; i < json_array_size(calls); i++)
        add_call(message, json_array_get(calls, i));
}
