#include "daemon/runner/proxy/recording.h"

struct recording *recording_new(void)
{
    struct recording *recording = g_new(struct recording, 1);
    *recording = (struct recording){json_array(), json_array(), json_array(),
                                    .seen = g_hash_table_new(NULL, NULL)};
    return recording;
}

void recording_free(struct recording *recording)
{
    if (!recording)
        return;
    json_decref(recording->messages);
    json_decref(recording->tools);
    json_decref(recording->actions);
    g_hash_table_unref(recording->seen);
    g_free(recording);
}

/* Replies are taken as they come, so only the examples before the first one are taken here. */
static const char *role_of(const struct recording *recording, const struct part *part)
{
    static const char *const roles[PART_TOOL + 1] = {[PART_SYSTEM] = "system",
                                                     [PART_USER] = "user",
                                                     [PART_ASSISTANT] = "assistant",
                                                     [PART_RESULT] = "tool"};
    return part->kind == PART_ASSISTANT && recording->replies > 0 ? NULL : roles[part->kind];
}

void recording_add_request(struct recording *recording, const struct payload *request)
{
    g_autoptr(GHashTable) in_request = g_hash_table_new(NULL, NULL);

    PAYLOAD_EACH_PART (request, part) {
        const char *role = role_of(recording, part);
        if (part->kind == PART_TOOL && part->name)
            json_array_add_text(recording->tools, part->name);
        if (!role)
            continue;
        g_autofree char *text = part_text(part);
        /* A request that holds only what is new may say what an earlier one said. */
        bool is_news = request->continues && part->kind != PART_SYSTEM;
        void *digest = part_digest(part, text, is_news ? recording->replies : 0, in_request);
        if ((*text || part->kind == PART_RESULT) && g_hash_table_add(recording->seen, digest))
            json_array_append_new(recording->messages,
                                  json_pack("{ss ss ss* ss*}", "role", role, "content", text,
                                            "tool_call_id", part->id, "error",
                                            part->failed ? text : NULL));
    }
}

void recording_add_reply(struct recording *recording, const struct reply *reply)
{
    json_t *message = json_pack("{ss ss ss*}", "role", "assistant", "content", reply->text->str,
                                "reasoning", reply->reasoning->len ? reply->reasoning->str : NULL);

    for (guint i = 0; i < reply->calls->len; i++) {
        const struct reply_call *call = reply->calls->pdata[i];
        if (call->choice > 0)
            continue;
        json_array_append_new(json_array_at(message, "tool_calls"),
                              json_pack("{ss* ss s{ss ss}}", "id", call->id, "type", "function",
                                        "function", "name", call->name, "arguments",
                                        call->arguments->str));
        json_array_append_new(recording->actions, json_string(call->name));
    }
    json_array_append_new(recording->messages, message);
    recording->replies++;
}
