/* How the site writes values as plain text. Templates name a format after a bar: {{value|share}}.
 *
 *   text      as it is; lists joined by commas     count    12,345
 *   share     0.420                                percent  4.2%
 *   signed    +0.031                               amount   0.0123, 45.6, 12,345
 *   position  a chart coordinate, 41.7             at       a share as a position
 *   plural    "s" unless the number is 1           slug     a name as slug.h spells it
 *   date      2025-01-31                           time     2025-01-31 14:05 UTC
 *   sentence  with a capital and a full stop       short    the start of a digest
 *   capital   with a capital                       shell    one word of a shell command
 *   operand   the same, which no command takes for an option
 *
 * No share or percentage is rounded to none or to all: "<0.001" is not "0.000". */
#ifndef PUBLISH_TEMPLATE_FORMAT_H
#define PUBLISH_TEMPLATE_FORMAT_H
#include <glib.h>

#include "daemon/base/json.h"

typedef void formatter(GString *out, const json_t *value);

/* NULL when there is none of that name. */
formatter *format_find(const char *name);
#endif
