#include "daemon/logs/formats/tau/tau_text.h"

#include <glib.h>
#include <string.h>

const char *tau_bench_tool_result(const json_t *message)
{
    const char *text = json_text_at(message, "content");

    if (text && json_says(message, "role", "user") && g_str_has_prefix(text, "API output: "))
        return text + strlen("API output: ");
    return json_says(message, "role", "tool") ? text : NULL;
}

bool tau_bench_is_error(const char *result)
{
    return result &&
           (g_str_has_prefix(result, "Error:") || g_str_has_prefix(result, "Unknown action"));
}

json_t *tau_bench_action_in(const char *text)
{
    const char *marker = text ? strstr(text, "Action:") : NULL;

    if (!marker)
        return NULL;
    const char *action = g_strrstr(marker, "Action:") + strlen("Action:");
    return json_loads(action, 0, NULL) ?: json_loads(action, JSON_DECODE_INT_AS_REAL, NULL);
}
