/* A run's conversation, pieced together from its model calls, each of which repeats the earlier
 * turns. Prompts and tool results are as the model got them, and calls as the agent did. */
#ifndef RUNNER_PROXY_RECORDING_H
#define RUNNER_PROXY_RECORDING_H
#include "daemon/runner/protocols/reply.h"

struct recording {
    json_t *messages, *tools, *actions; /* arrays, as in a run record */
    size_t replies;
    GHashTable *seen; /* the digests of the messages that came in requests */
};

struct recording *recording_new(void);
void recording_free(struct recording *recording);

/* Adds the messages that no earlier request held. */
void recording_add_request(struct recording *recording, const struct payload *request);
void recording_add_reply(struct recording *recording, const struct reply *reply);
#endif
