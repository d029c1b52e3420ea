/* Keeps credentials out of what is stored. Safe on any thread. */
#ifndef LOGS_RECORD_SECRETS_H
#define LOGS_RECORD_SECRETS_H
#include <stdbool.h>

#define SECRETS_REDACTED "[redacted]"

enum { SECRETS_SHORTEST = 12 }; /* no shorter text is redacted */

/* Whether a setting, tag or header of this name holds a credential. */
bool secrets_in_name(const char *name);

/* A copy with API keys, tokens and passwords replaced, or NULL when the text has none. With
 * keep_distinct, texts that differed still do. The caller frees it. */
char *secrets_redact(const char *text, bool keep_distinct);
#endif
