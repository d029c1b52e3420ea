/* A model's reply on its way to the agent: what it says is gathered, and the arguments of its tool
 * calls can be changed. Bytes that need no change are passed on as they came. */
#ifndef RUNNER_PROTOCOLS_REPLY_H
#define RUNNER_PROTOCOLS_REPLY_H
#include "daemon/runner/protocols/protocol.h"

struct reply_call {
    size_t choice, position;
    char *id, *name;
    GString *arguments; /* as the agent gets them, once the reply has finished */
    bool in_fragments, edited;
};

/* Returns other arguments for a call of this tool, which the caller frees, or NULL to keep them. */
typedef char *arguments_editor(const char *tool, const char *arguments, void *context);

struct reply {
    const struct protocol *protocol;
    bool streamed;
    arguments_editor *edit;
    void *context;

    GString *text, *reasoning; /* of the first choice */
    GPtrArray *calls;          /* of struct reply_call */
    size_t input_tokens, output_tokens;
    bool understood; /* it was JSON, or had an event that was */
    bool failed;     /* it reports an error, though its status did not */

    GString *unread; /* an unfinished line, or the whole of a reply that is not streamed */
    GPtrArray *held; /* the lines from the first tool call on, which wait to be edited */
};

/* `edit` may be NULL. */
struct reply *reply_new(const struct protocol *protocol, bool streamed, arguments_editor *edit,
                        void *context);
void reply_free(struct reply *reply);

/* Each appends to `out` what can be passed on by then. */
void reply_feed(struct reply *reply, const char *bytes, size_t size, GString *out);
void reply_finish(struct reply *reply, GString *out);
#endif
