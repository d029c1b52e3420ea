/* A transcript as it is stored: messages in OpenAI's chat shape with text for content, secrets
 * redacted, media replaced by a placeholder, and the middle cut out of what is too long. Safe on
 * any thread. */
#ifndef LOGS_RECORD_TRANSCRIPT_H
#define LOGS_RECORD_TRANSCRIPT_H
#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* Each returns a new value. */

/* NULL unless it is an array of objects that have a role. */
json_t *transcript_messages(const json_t *messages, struct error *err);

/* Text, or an array of lines; any other value is written as JSON. NULL for what is absent. */
json_t *transcript_notes(const json_t *notes);

/* The names in an array of names or of tool definitions, each once; NULL for anything else. */
json_t *transcript_tools(const json_t *tools);
#endif
