#include "daemon/store/conversation.h"

#include <pthread.h>
#include <string.h>

#include "daemon/logs/bytes/input.h"
#include "daemon/logs/json/scan.h"

static struct shape *whole;

static void make_shape(void)
{
    whole = shape_new();
    shape_add(whole, "", (const char *[]){"messages", "tools", "grader_notes", NULL});
}

/* The scanner of logs is several times as fast as jansson's parser on long texts. */
static json_t *parse(const char *json)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_shape);
    struct input *input = input_from_memory(json, strlen(json));
    struct stream *stream = input_open(input, 0, 0);
    struct scanner *scanner = scanner_new(stream, &(struct scan_settings){whole});
    struct record record;
    struct error ignored;
    json_t *document =
        scanner_next(scanner, &record, &ignored) == SCAN_RECORD ? json_incref(record.value) : NULL;

    scanner_free(scanner);
    stream_free(stream);
    input_free(input);
    return document;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_text_at(object, key) ?: "";
}

static void add_calls(GArray *calls, const json_t *listed, size_t message)
{
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *function = json_object_get(json_array_get(listed, i), "function");
        struct tool_call call = {text_at(function, "name"), text_at(function, "arguments"),
                                 text_at(json_array_get(listed, i), "id"), message};
        g_array_append_val(calls, call);
    }
}

/* A result answers the call with its id, or else the first that has none yet, of the latest
 * message that made calls. */
static void link_result(GArray *calls, const struct message *asking, struct message *result,
                        const char *id)
{
    struct tool_call *answered = NULL;

    for (size_t i = asking ? asking->call_count : 0; i > 0; i--) {
        struct tool_call *call =
            &g_array_index(calls, struct tool_call, asking->first_call + i - 1);
        if (!call->result)
            answered = call;
        if (!call->result && *id && g_str_equal(call->id, id))
            break;
    }
    if (!answered)
        return;
    answered->result = result;
    if (!*result->tool)
        result->tool = answered->name;
}

bool conversation_read(struct conversation *conversation, const char *json)
{
    json_auto_t *document = json ? parse(json) : NULL;
    const json_t *listed = json_object_get(document, "messages");
    const struct message *asking = NULL;

    *conversation = (struct conversation){.message_count = json_array_size(listed)};
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct tool_call));
    conversation->messages = g_new(struct message, conversation->message_count);
    for (size_t i = 0; i < conversation->message_count; i++) {
        const json_t *item = json_array_get(listed, i), *made = json_object_get(item, "tool_calls");
        struct message *message = &conversation->messages[i];
        *message = (struct message){text_at(item, "role"),      text_at(item, "content"),
                                    text_at(item, "reasoning"), text_at(item, "error"),
                                    text_at(item, "name"),      calls->len,
                                    json_array_size(made)};
        add_calls(calls, made, i);
        asking = message->call_count ? message : asking;
        if (message_is_from(message, "tool"))
            link_result(calls, asking, message, text_at(item, "tool_call_id"));
        conversation->is_cut |= message_is_from(message, "system") &&
                                g_str_has_suffix(message->content, "messages cut by relix ...]");
    }
    conversation->call_count = calls->len;
    conversation->calls = (void *)g_array_free(calls, FALSE);
    conversation->tools = json_object_get(document, "tools");
    conversation->grader_notes = text_at(document, "grader_notes");
    conversation->document = json_incref(document);
    return conversation->message_count > 0;
}

void conversation_clear(struct conversation *conversation)
{
    g_free(conversation->messages);
    g_free(conversation->calls);
    json_decref(conversation->document);
    *conversation = (struct conversation){0};
}

static void append_part(GString *out, const char *speaker, const char *part, const char *text)
{
    if (*text)
        g_string_append_printf(out, "[%s%s]\n%s\n", speaker, part, text);
}

void conversation_append_messages(const struct conversation *conversation, const char *prefix,
                                  GString *out)
{
    for (size_t i = 0; i < conversation->message_count; i++) {
        const struct message *message = &conversation->messages[i];
        g_autofree char *speaker = g_strconcat(prefix, message->role, NULL);
        append_part(out, speaker, " thinks", message->reasoning);
        append_part(out, speaker, "", message->content);
        append_part(out, speaker, " error", message->error);
        for (size_t c = 0; c < message->call_count; c++) {
            const struct tool_call *call = &conversation->calls[message->first_call + c];
            g_autofree char *text = g_strjoin(" ", call->name, call->arguments, NULL);
            append_part(out, speaker, " calls", text);
        }
    }
}

static void append_texts(const json_t *value, GString *out)
{
    const char *key;
    const json_t *member;

    if (json_is_string(value))
        g_string_append_c(g_string_append(out, json_string_value(value)), '\n');
    for (size_t i = 0; i < json_array_size(value); i++)
        append_texts(json_array_get(value, i), out);
    json_object_foreach ((json_t *)value, key, member)
        append_texts(member, out);
}

void tool_call_append_texts(const struct tool_call *call, GString *out)
{
    json_auto_t *arguments = json_loads(call->arguments, JSON_DECODE_ANY, NULL);

    if (arguments)
        append_texts(arguments, out);
    else
        g_string_append_c(g_string_append(out, call->arguments), '\n');
}

char *text_excerpt(const char *text, size_t place, size_t bytes)
{
    const char *start = text + place - MIN(place, bytes / 4);
    const char *end = start + strnlen(start, bytes);

    while ((*start & 0xc0) == 0x80)
        start--;
    while ((*end & 0xc0) == 0x80)
        end++;
    return g_strstrip(g_strdelimit(g_strndup(start, end - start), "\r\n\t", ' '));
}
