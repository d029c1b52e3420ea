/* The APIs through which an agent calls its model. Each is one file and one row of protocol.c. */
#ifndef RUNNER_PROTOCOLS_PROTOCOL_H
#define RUNNER_PROTOCOLS_PROTOCOL_H
#include "daemon/runner/protocols/payload.h"

struct protocol {
    const char *path; /* how the path of a call ends */
    void (*read_request)(struct payload *request);
    /* A whole reply, or one event of a streamed one. */
    void (*read_reply)(struct payload *reply);
    const char *failure_flag; /* the member that marks a tool result as an error, or NULL */
};

extern const struct protocol protocol_chat, protocol_responses, protocol_messages;

/* NULL when the request is no call of a model. The target may have a query. */
const struct protocol *protocol_find(const char *method, const char *target);

/* An error in a shape that the clients of all the protocols read. The caller frees it. */
char *protocol_error_body(unsigned status, const char *message);
#endif
