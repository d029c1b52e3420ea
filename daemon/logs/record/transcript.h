/* A transcript as it is stored: messages in OpenAI's chat shape with text for content, secrets
 * redacted, media replaced by a placeholder, and the middle cut out of what is too long. Safe on
 * any thread. */
#ifndef LOGS_RECORD_TRANSCRIPT_H
#define LOGS_RECORD_TRANSCRIPT_H
#include "daemon/base/error.h"
#include "daemon/base/json.h"

/* Whether it is an array of objects that have a role. */
bool transcript_check_messages(const json_t *messages, struct error *err) MUST_CHECK;

/* The JSON of struct run's transcript, for the caller to free, or NULL if it would be empty. Each
 * value may be NULL. The messages must have passed the check. Notes are text or an array of lines,
 * and tools an array of names or of definitions. */
char *transcript_text(const json_t *messages, const json_t *notes, const json_t *tools);

/* A text without its middle, for the caller to free, or NULL if it is short enough to keep. */
char *transcript_cut_text(const char *text);
#endif
