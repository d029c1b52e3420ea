/* JSON that is read, changed and written again with every number spelled as it was. jansson alone
 * would round 19.99 and refuse a long integer. Safe on any thread. */
#ifndef RUNNER_PROTOCOLS_EXACT_JSON_H
#define RUNNER_PROTOCOLS_EXACT_JSON_H
#include "daemon/base/json.h"

/* A new object or array, or NULL for any other text and for one with a repeated key. Numbers other
 * than plain integers are held as marked strings. */
json_t *exact_json_read(const char *text, size_t size);

/* Compact text, which the caller frees. */
char *exact_json_write(const json_t *value);
/* The same, but text has no quotes or escapes. */
char *exact_json_plain(const json_t *value);
#endif
