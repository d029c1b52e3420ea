/* Writing JSON straight into text. That is several times as fast as building a value and having
 * jansson dump it, which matters for what is written for every run. */
#ifndef LOGS_JSON_WRITE_H
#define LOGS_JSON_WRITE_H
#include <glib.h>
#include <stdint.h>

/* Appends the text in quotes. Bad UTF-8 is mended. */
void json_write_string(GString *out, const char *text);

void json_write_count(GString *out, uint64_t count);

/* Starts the next member of the object that is open at the end of `out`, and returns `out`. The key
 * must need no escapes. */
GString *json_write_key(GString *out, const char *key);
#endif
