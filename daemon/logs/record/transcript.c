#include "daemon/logs/record/transcript.h"

#include <string.h>

#include "daemon/logs/json/write.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/secrets.h"
#include "daemon/logs/record/value.h"

#define CUT_MARK "\n[... cut by relix ...]\n"

enum { KEPT_AT_EACH_END = 16000 }; /* bytes of a text that is cut */
enum { USUAL_BYTES = 100000 };     /* room to start with, since growing means copying */

char *transcript_cut_text(const char *text)
{
    size_t length = strlen(text);

    if (length <= LIMIT_TEXT_BYTES)
        return NULL;
    const char *head_end = g_utf8_find_prev_char(text, text + KEPT_AT_EACH_END + 1);
    const char *tail = g_utf8_find_next_char(text + length - KEPT_AT_EACH_END - 1, NULL);
    return g_strdup_printf("%.*s" CUT_MARK "%s", (int)(head_end - text), text, tail);
}

/* Secrets go before the cut, which could leave half of one unrecognised. */
static void write_text(GString *out, const char *text)
{
    static struct pattern data_url = {"data:[\\w.+-]+/[\\w.+-]+;base64,[\\w+/=-]*+"};

    g_autofree char *plain =
        strstr(text, ";base64,") ? pattern_replace(&data_url, text, "[media]") : NULL;
    text = plain ? plain : text;
    g_autofree char *redacted = secrets_redact(text, false);
    text = redacted ? redacted : text;
    g_autofree char *cut = transcript_cut_text(text);
    json_write_string(out, cut ? cut : text);
}

/* Leaves out a member that would be empty. */
static void write_member(GString *out, const char *key, const char *text)
{
    if (*text)
        write_text(json_write_key(out, key), text);
}

static void add_paragraph(GString *text, const char *more)
{
    if (more && *more)
        g_string_append(text->len ? g_string_append_c(text, '\n') : text, more);
}

/* Any value but text is written as JSON. */
static void add_value(GString *text, const json_t *value)
{
    if (value_absent(value))
        return;
    g_autofree char *json = json_is_string(value) ? NULL : json_to_text(value);
    add_paragraph(text, json ? json : json_string_value(value));
}

/* The same for a member. */
static void write_value(GString *out, const char *key, const json_t *value)
{
    if (value_absent(value))
        return;
    g_autofree char *json = json_is_string(value) ? NULL : json_to_text(value);
    write_member(out, key, json ? json : json_string_value(value));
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

/* What the parts of a message add up to. */
struct parts {
    GString *content, *reasoning;
    GPtrArray *calls; /* of the log's own values */
};

static void write_call(GString *out, const json_t *call)
{
    const json_t *function = function_of(call);

    g_string_append_c(out, '{');
    write_value(out, "id", json_object_get(call, "id"));
    g_string_append(json_write_key(out, "type"), "\"function\"");
    g_string_append_c(json_write_key(out, "function"), '{');
    write_value(out, "name", either(function, "name", "function"));
    write_value(out, "arguments", either(function, "arguments", "input"));
    g_string_append(out, "}}");
}

static void write_calls(GString *out, const GPtrArray *calls)
{
    if (calls->len == 0)
        return;
    json_write_key(out, "tool_calls");
    for (guint i = 0; i < MIN(calls->len, LIMIT_LIST); i++)
        write_call(g_string_append_c(out, i ? ',' : '['), calls->pdata[i]);
    g_string_append_c(out, ']');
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
        g_ptr_array_add(parts->calls, (void *)part);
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

static void write_error(GString *out, const json_t *error)
{
    if (json_is_true(error))
        write_member(out, "error", "error");
    else if (!json_is_false(error))
        write_value(out, "error", either(error, "message", "type") ?: error);
}

static void write_message(GString *out, const json_t *message, struct parts *parts)
{
    const json_t *stated_calls = json_object_get(message, "tool_calls");

    g_string_truncate(parts->content, 0);
    g_string_truncate(parts->reasoning, 0);
    g_ptr_array_set_size(parts->calls, 0);
    add_value(parts->reasoning, either(message, "reasoning", "reasoning_content"));
    add_content(parts, json_object_get(message, "content"));
    for (size_t i = 0; i < json_array_size(stated_calls); i++)
        g_ptr_array_add(parts->calls, json_array_get(stated_calls, i));

    g_string_append_c(out, '{');
    write_value(out, "role", json_object_get(message, "role"));
    write_member(out, "content", parts->content->str);
    write_member(out, "reasoning", parts->reasoning->str);
    write_calls(out, parts->calls);
    write_value(out, "tool_call_id", json_object_get(message, "tool_call_id"));
    write_value(out, "name", json_object_get(message, "name"));
    write_error(out, json_object_get(message, "error"));
    g_string_append_c(out, '}');
}

/* Writes messages from the start and from the end in turn, for as long as they fit, each with a
 * comma after it. The nth lies between bounds[n] and bounds[n + 1]. Returns how many fit. */
static size_t write_from_both_ends(GString *out, const json_t *messages, size_t *bounds)
{
    const size_t room = LIMIT_TRANSCRIPT_BYTES - MIB; /* the rest is for notes and tools */
    size_t count = json_array_size(messages), taken = 0;
    g_autoptr(GString) content = g_string_sized_new(USUAL_BYTES), reasoning = g_string_new(NULL);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();

    for (; taken < count && taken < LIMIT_MESSAGES - (count > LIMIT_MESSAGES); taken++) {
        write_message(out, json_array_get(messages, taken % 2 ? count - 1 - taken / 2 : taken / 2),
                      &(struct parts){content, reasoning, calls});
        bounds[taken + 1] = g_string_append_c(out, ',')->len;
        if (out->len > room)
            break;
    }
    return taken;
}

static void append_nth(GString *out, const GString *written, const size_t *bounds, size_t n)
{
    g_string_append_len(out, written->str + bounds[n], (gssize)(bounds[n + 1] - bounds[n]));
}

static void write_messages(GString *out, const json_t *messages)
{
    size_t count = json_array_size(messages);
    g_autoptr(GString) written = g_string_sized_new(USUAL_BYTES);
    g_autofree size_t *bounds = g_new0(size_t, MIN(count, LIMIT_MESSAGES) + 1);
    size_t taken = write_from_both_ends(written, messages, bounds);

    g_string_append_c(json_write_key(out, "messages"), '[');
    for (size_t n = 0; n < taken; n += 2)
        append_nth(out, written, bounds, n);
    if (taken < count)
        g_string_append_printf(
            out, "{\"role\":\"system\",\"content\":\"[... %zu messages cut by relix ...]\"},",
            count - taken);
    for (size_t n = taken - taken % 2; n > 0; n -= 2)
        append_nth(out, written, bounds, n - 1);
    out->str[out->len - 1] = ']';
}

static void write_notes(GString *out, const json_t *notes)
{
    g_autoptr(GString) lines = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(notes); i++)
        add_value(lines, json_array_get(notes, i));
    if (!json_is_array(notes))
        add_value(lines, notes);
    write_member(out, "grader_notes", lines->str);
}

static void write_tools(GString *out, const json_t *tools)
{
    json_auto_t *names = json_array();
    g_autoptr(GString) name = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(tools) && json_array_size(names) < LIMIT_LIST; i++) {
        const json_t *tool = json_array_get(tools, i);
        add_value(g_string_truncate(name, 0),
                  json_is_string(tool) ? tool : either(function_of(tool), "name", "type"));
        if (name->len > 0 && name->len <= LIMIT_NAME_BYTES)
            json_array_add_text(names, name->str);
    }
    g_string_append_c(json_write_key(out, "tools"), '[');
    for (size_t i = 0; i < json_array_size(names); i++)
        write_text(i ? g_string_append_c(out, ',') : out,
                   json_string_value(json_array_get(names, i)));
    g_string_append_c(out, ']');
}

bool transcript_check_messages(const json_t *messages, struct error *err)
{
    if (!json_is_array(messages))
        return error_set(err, ERR_INPUT, "expected an array");
    for (size_t i = 0; i < json_array_size(messages); i++) {
        if (!json_string_length(json_object_get(json_array_get(messages, i), "role")))
            return error_set(err, ERR_INPUT, "expected objects that have a role");
    }
    return true;
}

char *transcript_text(const json_t *messages, const json_t *notes, const json_t *tools)
{
    GString *out = g_string_new("{");

    if (json_array_size(messages) > 0)
        write_messages(out, messages);
    write_notes(out, notes);
    if (json_is_array(tools))
        write_tools(out, tools);
    bool is_empty = out->len == 1;
    return g_string_free(g_string_append_c(out, '}'), is_empty);
}
