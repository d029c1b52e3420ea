/* The proxy takes any request and any reply. A request that it rewrites is still JSON, and a reply
 * that it does not edit reaches the agent as it came. An input is a request, a NUL and a reply. */
#include <string.h>

#include "daemon/runner/perturb/parameters.h"
#include "daemon/runner/perturb/perturber.h"
#include "daemon/runner/protocols/exact_json.h"
#include "daemon/runner/protocols/reply.h"
#include "tests/fuzz/fuzz.h"

/* Returns the way back from the renamed parameters, or NULL. */
static json_t *perturb(const struct protocol *protocol, enum condition condition, const char *text,
                       size_t size)
{
    g_autoptr(payload_t) request = payload_read(text, size, protocol->read_request);
    if (!request)
        return NULL;

    struct perturber *perturber = perturber_new(&(struct perturbation){condition, size, 0.5});
    struct treatment treatment = perturber_apply(perturber, protocol, request);
    g_autofree char *written = exact_json_write(request->json);
    json_auto_t *again = exact_json_read(written, strlen(written));

    g_assert(again);
    ASSERT_UTF8(perturber->log->str);
    perturber_free(perturber);
    return treatment.old_names;
}

static GString *pass_on(const struct protocol *protocol, json_t *old_names, const char *bytes,
                        size_t size)
{
    struct reply *reply = reply_new(protocol, size > 0 && *bytes != '{',
                                    old_names ? parameters_restore : NULL, old_names);
    GString *out = g_string_new(NULL);
    size_t piece = 1 + size % 97;

    for (size_t at = 0; at < size; at += piece)
        reply_feed(reply, bytes + at, MIN(piece, size - at), out);
    reply_finish(reply, out);
    reply_free(reply);
    return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct protocol *protocols[] = {&protocol_chat, &protocol_responses, &protocol_messages};
    const char *text = (const char *)data;
    size_t request_size = strnlen(text, size), reply_at = MIN(request_size + 1, size);

    for (size_t i = 0; i < G_N_ELEMENTS(protocols); i++) {
        json_auto_t *old_names = perturb(protocols[i], size % CONDITION_COUNT, text, request_size);
        g_autoptr(GString) out = pass_on(protocols[i], old_names, text + reply_at, size - reply_at);
        if (!old_names)
            g_assert_cmpmem(out->str, out->len, text + reply_at, size - reply_at);
    }
    return 0;
}
