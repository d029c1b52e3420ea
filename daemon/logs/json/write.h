/* Writing JSON straight into text. For a transcript that is several times as fast as building a
 * value and having jansson dump it. */
#ifndef LOGS_JSON_WRITE_H
#define LOGS_JSON_WRITE_H
#include <glib.h>

/* Appends the text in quotes. Bad UTF-8 is mended. */
void json_write_string(GString *out, const char *text);

/* Starts the next member of the object that is open at the end of `out`, and returns `out`. The key
 * must need no escapes. */
GString *json_write_key(GString *out, const char *key);
#endif
