#include "daemon/runner/protocols/reply.h"

#include <string.h>

#include "daemon/runner/protocols/exact_json.h"

#define DATA_FIELD "data:"

/* One line of a stream, or the whole of a reply that is not streamed. */
struct line {
    GString *bytes;
    struct payload *payload; /* NULL when it holds no JSON */
    GPtrArray *call_of;      /* for each part of the payload, its struct reply_call or NULL */
};

static void line_free(void *data)
{
    struct line *line = data;
    g_string_free(line->bytes, TRUE);
    payload_free(line->payload);
    g_ptr_array_unref(line->call_of);
    g_free(line);
}

static void call_free(void *data)
{
    struct reply_call *call = data;
    g_free(call->id);
    g_free(call->name);
    g_string_free(call->arguments, TRUE);
    g_free(call);
}

struct reply *reply_new(const struct protocol *protocol, bool streamed, arguments_editor *edit,
                        void *context)
{
    struct reply *reply = g_new(struct reply, 1);
    *reply = (struct reply){protocol,
                            streamed,
                            edit,
                            context,
                            .text = g_string_new(NULL),
                            .reasoning = g_string_new(NULL),
                            .calls = g_ptr_array_new_with_free_func(call_free),
                            .unread = g_string_new(NULL),
                            .held = g_ptr_array_new_with_free_func(line_free)};
    return reply;
}

void reply_free(struct reply *reply)
{
    if (!reply)
        return;
    g_string_free(reply->text, TRUE);
    g_string_free(reply->reasoning, TRUE);
    g_string_free(reply->unread, TRUE);
    g_ptr_array_unref(reply->calls);
    g_ptr_array_unref(reply->held);
    g_free(reply);
}

/* Some servers give every call the same position, and some give them all the same id. */
static struct reply_call *find_call(const struct reply *reply, const struct part *part)
{
    struct reply_call *by_id = NULL;
    bool has_id = part->id && *part->id;

    for (guint i = reply->calls->len; i-- > 0;) {
        struct reply_call *call = reply->calls->pdata[i];
        if (call->choice != part->choice || (has_id && g_strcmp0(call->id, part->id) != 0))
            continue;
        if (call->position == part->position)
            return call;
        by_id = call;
    }
    /* A stream's last event repeats its calls, not always at the same positions. */
    return has_id && reply->streamed && !part->is_fragment ? by_id : NULL;
}

static struct reply_call *gather_call(struct reply *reply, const struct part *part)
{
    struct reply_call *call = find_call(reply, part);
    g_autofree char *text = part_text(part);

    if (!call && !part->name)
        return NULL;
    if (!call) {
        call = g_new(struct reply_call, 1);
        *call = (struct reply_call){part->choice, part->position, g_strdup(part->id),
                                    g_strdup(part->name), g_string_new(NULL)};
        g_ptr_array_add(reply->calls, call);
    }
    if (!*text)
        return call;
    if (!part->is_fragment || !call->in_fragments)
        g_string_truncate(call->arguments, 0);
    g_string_append(call->arguments, text);
    call->in_fragments |= part->is_fragment;
    return call;
}

static void gather(struct reply *reply, struct line *line)
{
    const struct payload *payload = line->payload;

    PAYLOAD_EACH_PART (payload, part) {
        g_ptr_array_add(line->call_of, part->kind == PART_CALL ? gather_call(reply, part) : NULL);
        if (part->kind != PART_CALL && part->choice == 0) {
            g_autofree char *text = part_text(part);
            g_string_append(part->kind == PART_REASONING ? reply->reasoning : reply->text, text);
        }
    }
    reply->input_tokens = MAX(reply->input_tokens, payload->input_tokens);
    reply->output_tokens = MAX(reply->output_tokens, payload->output_tokens);
    reply->understood = true;
    reply->failed |= payload->failed;
}

static void take_line(struct reply *reply, const char *bytes, size_t size, GString *out)
{
    struct line *line = g_new(struct line, 1);
    size_t skipped = reply->streamed ? strlen(DATA_FIELD) : 0;

    *line = (struct line){g_string_new_len(bytes, (gssize)size), NULL, g_ptr_array_new()};
    if (!reply->streamed || g_str_has_prefix(line->bytes->str, DATA_FIELD))
        line->payload = payload_read(bytes + skipped, size - skipped, reply->protocol->read_reply);
    if (line->payload)
        gather(reply, line);
    if (reply->edit && reply->calls->len > 0) {
        g_ptr_array_add(reply->held, line);
        return;
    }
    if (reply->edit)
        g_string_append_len(out, bytes, (gssize)size);
    line_free(line);
}

void reply_feed(struct reply *reply, const char *bytes, size_t size, GString *out)
{
    GString *unread = reply->unread;
    size_t taken = 0, searched = unread->len;

    if (!reply->edit)
        g_string_append_len(out, bytes, (gssize)size);
    g_string_append_len(unread, bytes, (gssize)size);
    while (reply->streamed) {
        const char *end = memchr(unread->str + searched, '\n', unread->len - searched);
        if (!end)
            break;
        searched = (size_t)(end + 1 - unread->str);
        take_line(reply, unread->str + taken, searched - taken, out);
        taken = searched;
    }
    g_string_erase(unread, 0, (gssize)taken);
}

/* The first fragment of an edited call carries all its arguments, and the others none. */
static bool edit_part(const struct part *part, struct reply_call *call)
{
    g_autofree char *text = part_text(part);

    if (!call || !call->edited || !*text || (!part->is_fragment && strcmp(text, "{}") == 0))
        return false;
    part_set_text(part, !part->is_fragment || call->in_fragments ? call->arguments->str : "");
    call->in_fragments &= !part->is_fragment;
    return true;
}

static void release_line(const struct reply *reply, const struct line *line, GString *out)
{
    bool edited = false;

    for (guint i = 0; i < line->call_of->len; i++)
        edited |= edit_part(&g_array_index(line->payload->parts, struct part, i),
                            line->call_of->pdata[i]);
    if (!edited) {
        g_string_append_len(out, line->bytes->str, (gssize)line->bytes->len);
        return;
    }
    g_autofree char *json = exact_json_write(line->payload->json);
    const char *ending = g_str_has_suffix(line->bytes->str, "\r\n") ? "\r\n" : "\n";
    if (reply->streamed)
        g_string_append_printf(out, DATA_FIELD " %s%s", json, ending);
    else
        g_string_append(out, json);
}

void reply_finish(struct reply *reply, GString *out)
{
    take_line(reply, reply->unread->str, reply->unread->len, out);
    for (guint i = 0; reply->edit && i < reply->calls->len; i++) {
        struct reply_call *call = reply->calls->pdata[i];
        g_autofree char *edited = reply->edit(call->name, call->arguments->str, reply->context);
        call->edited = edited != NULL;
        if (edited)
            g_string_assign(call->arguments, edited);
    }
    for (guint i = 0; i < reply->held->len; i++)
        release_line(reply, reply->held->pdata[i], out);
}
