#include "daemon/runner/protocols/protocol.h"

#include <string.h>

static const struct protocol *const protocols[] = {&protocol_chat, &protocol_responses,
                                                   &protocol_messages};

const struct protocol *protocol_find(const char *method, const char *target)
{
    g_autofree char *path = g_strndup(target, strcspn(target, "?"));

    /* OpenAI's threads have messages too, which are only stored. */
    if (strcmp(method, "POST") != 0 || strstr(path, "/threads/"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(protocols); i++) {
        if (g_str_has_suffix(path, protocols[i]->path))
            return protocols[i];
    }
    return NULL;
}

char *protocol_error_body(unsigned status, const char *message)
{
    const char *type = status == 429  ? "rate_limit_error"
                       : status < 500 ? "invalid_request_error"
                                      : "api_error";
    json_auto_t *body =
        json_pack("{ss s{ss ss}}", "type", "error", "error", "type", type, "message", message);
    return json_to_text(body);
}
