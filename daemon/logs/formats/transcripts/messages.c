#include "daemon/logs/formats/transcripts/messages.h"

json_t *message_add(json_t *run, const char *role, json_t *content)
{
    json_t *message = json_pack("{ss}", "role", role && *role ? role : "unknown");

    put(message, "content", content);
    json_array_append_new(json_array_at(run, "messages"), message);
    return message;
}

json_t *message_continue(json_t *run, const char *role)
{
    json_t *last = last_of(pick(run, "messages"));
    return pick_is(last, "role", role) ? last : message_add(run, role, NULL);
}

void message_add_call(json_t *message, json_t *id, json_t *name, json_t *arguments)
{
    json_array_append_new(
        json_array_at(message, "tool_calls"),
        json_pack("{sO*, sO*, sO*}", "id", id, "name", name, "arguments", arguments));
}

void notes_add(json_t *run, const char *label, const json_t *value)
{
    bool is_empty = !value || json_is_null(value) ||
                    (!json_is_number(value) && !json_is_boolean(value) && !json_array_size(value) &&
                     !json_object_size(value) && !json_string_length(value));
    g_autofree char *text = is_empty ? NULL : json_to_plain_text(value);

    if (text)
        json_array_append_new(json_array_at(run, "grader_notes"),
                              json_sprintf("%s%s%s", label ?: "", label ? ": " : "", text));
}
