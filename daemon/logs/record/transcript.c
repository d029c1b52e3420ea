#include "daemon/logs/record/transcript.h"

#include <string.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/logs/record/value.h"

#define CUT_MARK "\n[... cut by relix ...]\n"

enum { KEPT_AT_EACH_END = 16000 }; /* bytes of a text that is cut */

static char *cut_middle(const char *text, size_t length)
{
    const char *head_end = g_utf8_find_prev_char(text, text + KEPT_AT_EACH_END + 1);
    const char *tail = g_utf8_find_next_char(text + length - KEPT_AT_EACH_END - 1, NULL);
    return g_strdup_printf("%.*s" CUT_MARK "%s", (int)(head_end - text), text, tail);
}

/* Secrets go before the cut, which could leave half of one unrecognised. */
static json_t *storable_text(const char *text)
{
    static struct pattern data_url = {"data:[\\w.+-]+/[\\w.+-]+;base64,[\\w+/=-]*+"};

    if (!text || !*text)
        return NULL;
    g_autofree char *plain =
        strstr(text, ";base64,") ? pattern_replace(&data_url, text, "[media]") : NULL;
    text = plain ? plain : text;
    g_autofree char *redacted = secrets_redact(text, false);
    text = redacted ? redacted : text;
    size_t length = strlen(text);
    g_autofree char *cut = length > LIMIT_TEXT_BYTES ? cut_middle(text, length) : NULL;
    return json_string(cut ? cut : text);
}

/* Any value but text is written as JSON. */
static json_t *storable_value(const json_t *value)
{
    g_autofree char *text = value_absent(value) ? NULL : json_to_plain_text(value);
    return storable_text(text);
}

/* The first of two members that is there. */
static const json_t *either(const json_t *object, const char *key, const char *other)
{
    const json_t *value = json_object_get(object, key);
    return value_absent(value) ? json_object_get(object, other) : value;
}

/* A call or a tool's definition has its name either in "function" or beside its other members. */
static const json_t *function_of(const json_t *item)
{
    const json_t *function = json_object_get(item, "function");
    return json_is_object(function) ? function : item;
}

static json_t *call_new(const json_t *call)
{
    const json_t *function = function_of(call);

    return json_pack("{so*, ss, s{so*, so*}}", "id", storable_value(json_object_get(call, "id")),
                     "type", "function", "function", "name",
                     storable_value(either(function, "name", "function")), "arguments",
                     storable_value(either(function, "arguments", "input")));
}

/* What the parts of a message's content add up to. */
struct parts {
    GString *content, *reasoning;
    json_t *calls;
};

static void add_paragraph(GString *text, const char *more)
{
    if (more && *more)
        g_string_append(g_string_append(text, text->len ? "\n" : ""), more);
}

static void add_value(GString *text, const json_t *value)
{
    g_autofree char *more = value_absent(value) ? NULL : json_to_plain_text(value);
    add_paragraph(text, more);
}

json_t *transcript_notes(const json_t *notes)
{
    g_autoptr(GString) lines = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(notes); i++)
        add_value(lines, json_array_get(notes, i));
    return json_is_array(notes) ? storable_text(lines->str) : storable_value(notes);
}

/* NULL for a type of part that is no medium. */
static const char *placeholder_for(const char *type)
{
    static const char *const media[][2] = {{"image", "[image]"},
                                           {"audio", "[audio]"},
                                           {"video", "[video]"},
                                           {"file", "[file]"},
                                           {"document", "[file]"}};

    for (size_t i = 0; i < G_N_ELEMENTS(media); i++) {
        if (strstr(type, media[i][0]))
            return media[i][1];
    }
    return NULL;
}

static void add_content(struct parts *parts, const json_t *content);

/* Reasoning that is encrypted has at most a summary that can be read. */
static void add_reasoning(struct parts *parts, const json_t *part)
{
    const json_t *text =
        json_true_at(part, "redacted") ? NULL : either(part, "reasoning", "thinking");
    add_value(parts->reasoning, value_absent(text) ? either(part, "text", "summary") : text);
}

static void add_part(struct parts *parts, const json_t *part)
{
    const char *type = json_text_at(part, "type") ?: "";

    if (strstr(type, "reasoning") || strstr(type, "thinking"))
        add_reasoning(parts, part);
    else if (placeholder_for(type))
        add_paragraph(parts->content, placeholder_for(type));
    else if (g_str_equal(type, "tool_use") && json_object_get(part, "input"))
        json_array_append_new(parts->calls, call_new(part));
    else if (g_str_equal(type, "tool_result"))
        add_content(parts, json_object_get(part, "content"));
    else
        add_value(parts->content, either(part, "text", "refusal") ?: part);
}

static void add_content(struct parts *parts, const json_t *content)
{
    for (size_t i = 0; i < json_array_size(content); i++)
        add_part(parts, json_array_get(content, i));
    if (!json_is_array(content))
        add_value(parts->content, content);
}

static json_t *error_text(const json_t *error)
{
    if (json_is_boolean(error))
        return json_is_true(error) ? json_string("error") : NULL;
    return storable_value(json_is_object(error) ? either(error, "message", "type") ?: error
                                                : error);
}

static json_t *message_new(const json_t *message)
{
    g_autoptr(GString) content = g_string_new(NULL), reasoning = g_string_new(NULL);
    json_auto_t *calls = json_array();
    const json_t *stated_calls = json_object_get(message, "tool_calls");
    struct parts parts = {content, reasoning, calls};

    add_value(reasoning, either(message, "reasoning", "reasoning_content"));
    add_content(&parts, json_object_get(message, "content"));
    for (size_t i = 0; i < json_array_size(stated_calls); i++)
        json_array_append_new(calls, call_new(json_array_get(stated_calls, i)));
    while (json_array_size(calls) > LIMIT_LIST)
        json_array_remove(calls, json_array_size(calls) - 1);
    return json_pack("{so*, so*, so*, sO*, so*, so*, so*}", "role",
                     storable_value(json_object_get(message, "role")), "content",
                     storable_text(content->str), "reasoning", storable_text(reasoning->str),
                     "tool_calls", json_array_size(calls) ? calls : NULL, "tool_call_id",
                     storable_value(json_object_get(message, "tool_call_id")), "name",
                     storable_value(json_object_get(message, "name")), "error",
                     error_text(json_object_get(message, "error")));
}

/* Takes messages from the start and from the end in turn, for as long as they fit. */
static json_t *messages_that_fit(const json_t *messages)
{
    const size_t room = LIMIT_TRANSCRIPT_BYTES - MIB; /* the rest is for notes and tools */
    size_t count = json_array_size(messages), taken = 0, bytes = 0;
    json_auto_t *head = json_array(), *tail = json_array();

    for (; taken < count && taken < LIMIT_MESSAGES - (count > LIMIT_MESSAGES); taken++) {
        json_auto_t *message =
            message_new(json_array_get(messages, taken % 2 ? count - 1 - taken / 2 : taken / 2));
        bytes += json_dumpb(message, NULL, 0, JSON_COMPACT);
        if (bytes > room)
            break;
        json_array_append(taken % 2 ? tail : head, message);
    }
    if (taken < count)
        json_array_append_new(
            head, json_pack("{ss, so}", "role", "system", "content",
                            json_sprintf("[... %zu messages cut by relix ...]", count - taken)));
    for (size_t i = json_array_size(tail); i > 0; i--)
        json_array_append(head, json_array_get(tail, i - 1));
    return json_incref(head);
}

json_t *transcript_messages(const json_t *messages, struct error *err)
{
    if (!json_is_array(messages)) {
        error_set(err, ERR_INPUT, "expected an array");
        return NULL;
    }
    for (size_t i = 0; i < json_array_size(messages); i++) {
        if (!json_string_length(json_object_get(json_array_get(messages, i), "role"))) {
            error_set(err, ERR_INPUT, "expected objects that have a role");
            return NULL;
        }
    }
    return messages_that_fit(messages);
}

json_t *transcript_tools(const json_t *tools)
{
    json_t *names = json_is_array(tools) ? json_array() : NULL;

    for (size_t i = 0; i < json_array_size(tools) && json_array_size(names) < LIMIT_LIST; i++) {
        const json_t *tool = json_array_get(tools, i);
        json_auto_t *name =
            storable_value(json_is_string(tool) ? tool : either(function_of(tool), "name", "type"));
        if (name && json_string_length(name) <= LIMIT_NAME_BYTES)
            json_array_add_text(names, json_string_value(name));
    }
    return names;
}
