/* Inspect's messages are nearly OpenAI's, but long texts may lie in the sample's attachments. */
#include <string.h>

#include "daemon/logs/formats/transcripts/messages.h"
#include "daemon/logs/formats/transcripts/transcripts.h"

#define ATTACHMENT "attachment://"

enum { MOST_ATTACHED_BYTES = 64 << 20 }; /* one attachment can be named any number of times */

const char *const inspect_transcript_lines[] = {
    "messages@",          "attachments@",           "scores@.*.explanation",
    "score@.explanation", "events[].tools@[].name", NULL,
};

struct attachments {
    const json_t *by_hash;
    size_t used_bytes;
};

/* A new value in which the attachments stand where they were named. */
static json_t *resolved(json_t *value, struct attachments *attachments)
{
    const char *text = json_string_value(value), *key;
    json_t *part;
    size_t index;

    if (text && g_str_has_prefix(text, ATTACHMENT)) {
        json_t *attached = json_object_get(attachments->by_hash, text + strlen(ATTACHMENT));
        bool is_media = g_str_has_prefix(json_string_value(attached) ?: "", "data:");
        attachments->used_bytes += is_media ? 0 : json_string_length(attached);
        if (is_media)
            return json_string("[media]");
        return json_incref(json_is_string(attached) && attachments->used_bytes < MOST_ATTACHED_BYTES
                               ? attached
                               : value);
    }
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object();
    json_array_foreach (value, index, part)
        json_array_append_new(copy, resolved(part, attachments));
    json_object_foreach (value, key, part)
        json_object_set_new_nocheck(copy, key, resolved(part, attachments));
    return copy;
}

static void add_tools(json_t *run, const json_t *events)
{
    size_t index;
    json_t *event;

    json_array_foreach (events, index, event) {
        if (json_array_size(pick(event, "tools@")))
            json_array_extend(json_array_at(run, "tools"), pick(event, "tools@"));
        add_tools(run, pick(event, "events"));
    }
}

void inspect_put_transcript(json_t *run, const json_t *sample, const char *scorer)
{
    const json_t *score = scorer ? json_object_get(pick(sample, "scores@"), scorer) : NULL;
    struct attachments attachments = {pick(sample, "attachments@")};
    json_auto_t *messages = resolved(pick(sample, "messages@"), &attachments);
    json_auto_t *notes =
        resolved(pick(score, "explanation") ?: pick(sample, "score@.explanation"), &attachments);
    size_t index;
    json_t *message;

    json_array_foreach (messages, index, message)
        put(message, "name", pick(message, "function"));
    put(run, "messages", messages);
    notes_add(run, NULL, notes);
    if (messages)
        add_tools(run, pick_first(sample, LIST("events", "transcript.events")));
}
