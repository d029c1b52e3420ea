/* A request, a reply or one event of a streamed reply, seen as a list of parts that is the same for
 * every protocol. A part points into the JSON, so changing a part changes the payload. */
#ifndef RUNNER_PROTOCOLS_PAYLOAD_H
#define RUNNER_PROTOCOLS_PAYLOAD_H
#include <glib.h>

#include "daemon/base/json.h"

enum part_kind {
    PART_SYSTEM,
    PART_USER,
    PART_ASSISTANT,
    PART_REASONING,
    PART_CALL,   /* its value is the arguments, as an object or as JSON text */
    PART_RESULT, /* of a tool */
    PART_TOOL,   /* one that is offered; its value is the schema of its parameters */
};

struct part {
    enum part_kind kind;
    json_t *holder; /* the part's value is this object's member `key`, which may be absent */
    const char *key;
    const char *id, *name; /* of the call and its tool; either may be NULL */
    bool failed;           /* a result that is marked as an error */

    /* In replies only. */
    size_t choice, position; /* which of several answers, and which call in it */
    bool is_fragment;        /* the value continues that of earlier events */
};

struct payload {
    json_t *json;
    GArray *parts;
    bool continues; /* a request whose earlier turns the upstream keeps */
    bool failed;    /* a reply that reports an error */
    size_t input_tokens, output_tokens;
};

/* NULL unless the text is a JSON object. `find_parts` is one of a protocol's readers. */
struct payload *payload_read(const char *text, size_t size, void (*find_parts)(struct payload *));
void payload_free(struct payload *payload);
typedef struct payload payload_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(payload_t, payload_free)

#define PAYLOAD_EACH_PART(payload, part)                               \
    for (struct part * (part) = (struct part *)(payload)->parts->data; \
         (part) < (struct part *)(payload)->parts->data + (payload)->parts->len; (part)++)

void payload_add(struct payload *payload, struct part part);
/* Adds holder[key] as a part if it is text or a list of content blocks. */
void payload_add_content(struct payload *payload, enum part_kind kind, json_t *holder,
                         const char *key);
/* The kind of a message, by its role. */
enum part_kind part_kind_of(const json_t *message);

json_t *part_value(const struct part *part);
/* The JSON strings that hold the part's text, which json_string_set changes in place. */
GPtrArray *part_strings(const struct part *part);
/* All its text, with a placeholder for each medium. The caller frees it. */
char *part_text(const struct part *part);
/* What a request's part is known by in every turn, as a key for a GHashTable. Some servers give all
 * calls one id, so it covers the text too, and the number of equal parts in the set `earlier`. */
void *part_digest(const struct part *part, const char *text, size_t salt, GHashTable *earlier);
/* Replaces the whole value with text; one that was an object is parsed. */
void part_set_text(const struct part *part, const char *text);
#endif
