/* What tau-bench says only in the text of its messages. */
#ifndef LOGS_FORMATS_TAU_TAU_TEXT_H
#define LOGS_FORMATS_TAU_TAU_TEXT_H
#include "daemon/base/json.h"

/* The text of a tool's result, or NULL for any other message. */
const char *tau_bench_tool_result(const json_t *message);
bool tau_bench_is_error(const char *result);

/* A new reference to the JSON after the last "Action:", or NULL. */
json_t *tau_bench_action_in(const char *text);
#endif
