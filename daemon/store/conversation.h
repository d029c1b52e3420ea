/* A stored transcript, read into structs. Text is never NULL. Safe on any thread. */
#ifndef STORE_CONVERSATION_H
#define STORE_CONVERSATION_H
#include <glib.h>

#include "daemon/base/json.h"

struct message {
    const char *role, *content, *reasoning, *error;
    const char *tool; /* that a tool's message comes from, as it or the call names it */
    size_t first_call, call_count;
};

struct tool_call {
    const char *name, *arguments, *id;
    size_t message;
    const struct message *result; /* NULL when none is logged */
};

struct conversation {
    struct message *messages;
    size_t message_count;
    struct tool_call *calls;
    size_t call_count;
    const json_t *tools; /* the names of those offered; NULL when they are not logged */
    const char *grader_notes;
    bool is_cut; /* messages were left out when it was stored */
    json_t *document;
};

/* From the JSON of struct run's transcript, which may be NULL. Says whether it has a message; one
 * without may still have notes. Clear it either way. */
bool conversation_read(struct conversation *conversation, const char *json);
void conversation_clear(struct conversation *conversation);

static inline bool message_is_from(const struct message *message, const char *role)
{
    return g_str_equal(message->role, role);
}

/* Appends the messages as plain text. Each part has a heading such as "[PREFIXassistant calls]". */
void conversation_append_messages(const struct conversation *conversation, const char *prefix,
                                  GString *out);

/* Appends each text among a call's arguments as the tool got it, without JSON's escapes, and a
 * newline after each. */
void tool_call_append_texts(const struct tool_call *call, GString *out);

/* One line of about this many bytes from around a place in the text. The caller frees it. */
char *text_excerpt(const char *text, size_t place, size_t bytes);
#endif
